resource "mongoshard_shard" "s3" {
  name  = "shard3"
  hosts = "shard3/db7.example.com:27017,db8.example.com:27017"
}
