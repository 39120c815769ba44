terraform import mongoshard_user.app admin.app

# A shard-local user:
terraform import mongoshard_user.monitor shard0/admin.monitor
