resource "mongoshard_database" "shop" {
  name          = "shop"
  primary_shard = "shard1"
}
