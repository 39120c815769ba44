resource "mongoshard_collection" "orders" {
  namespace = "shop.orders"
  key       = [{ field = "region" }, { field = "customer_id", hashed = true }]
}

resource "mongoshard_collection" "readings" {
  namespace  = "plant.readings"
  key        = [{ field = "source.sensor_id" }, { field = "at" }]
  timeseries = { time_field = "at", meta_field = "source", granularity = "minutes" }
}
