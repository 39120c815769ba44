resource "mongoshard_collection" "orders" {
  namespace = "shop.orders"
  key       = [{ field = "customer_id" }]
}

resource "mongoshard_compact" "orders" {
  namespace = mongoshard_collection.orders.namespace
  triggers  = { purged = "2027-01" }
}
