resource "mongoshard_zone" "eu" {
  name   = "EU"
  shards = ["shard0", "shard1"]
}

resource "mongoshard_collection" "orders" {
  namespace = "shop.orders"
  key       = [{ field = "region" }, { field = "customer_id", hashed = true }]
}

resource "mongoshard_zone_ranges" "orders" {
  namespace = mongoshard_collection.orders.namespace
  key       = mongoshard_collection.orders.key
  ranges = {
    germany = { zone = mongoshard_zone.eu.name, prefix = jsonencode({ region = "DE" }) }
    spain_to_france = {
      zone = mongoshard_zone.eu.name
      min  = jsonencode({ region = "ES" })
      max  = jsonencode({ region = "FS" })
    }
  }
}
