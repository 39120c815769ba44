resource "mongoshard_collection" "orders" {
  namespace = "shop.orders"
  key       = [{ field = "region" }, { field = "customer_id", hashed = true }]
}

resource "mongoshard_collection" "readings" {
  namespace  = "plant.readings"
  key        = [{ field = "source.sensor_id" }, { field = "at" }]
  timeseries = { time_field = "at", meta_field = "source", granularity = "minutes" }
}

# With no key, a collection is not sharded.
resource "mongoshard_collection" "plans" {
  namespace = "shop.plans"
  collation = { locale = "en", strength = 2 }
  validator = jsonencode({ "$jsonSchema" = { required = ["name"] } })
}
