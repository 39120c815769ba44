# A member of a shard
terraform import mongoshard_reporting_member.bi shard0/db3.example.com:27017

# A member of the replica set that the provider's uri leads to
terraform import mongoshard_reporting_member.bi db3.example.com:27017
