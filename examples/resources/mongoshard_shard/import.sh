terraform import mongoshard_shard.s3 shard3
