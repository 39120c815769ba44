# A set that the provider's cluster has, by its name:
terraform import mongoshard_replica_set.eu1 eu1

# Any other, with one of its members:
terraform import mongoshard_replica_set.eu1 eu1/db1.example.com:27018
