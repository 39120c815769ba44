resource "mongoshard_collection" "orders" {
  namespace = "shop.orders"
  key       = [{ field = "customer_id" }]
}

resource "mongoshard_rebalance" "orders" {
  namespace = mongoshard_collection.orders.namespace
  triggers  = { shards = 3 }
}
