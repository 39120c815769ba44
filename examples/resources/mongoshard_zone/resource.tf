resource "mongoshard_zone" "eu" {
  name   = "EU"
  shards = ["shard0", "shard1"]
}
