resource "mongoshard_collection" "orders" {
  namespace = "shop.orders"
  key       = [{ field = "customer_id" }]
}

resource "mongoshard_await_balance" "orders" {
  namespace = mongoshard_collection.orders.namespace
  triggers  = { loaded = "2027-01" }
}
