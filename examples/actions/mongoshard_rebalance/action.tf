resource "mongoshard_collection" "orders" {
  namespace = "shop.orders"
  key       = [{ field = "customer_id" }]
}

# Run it with: terraform apply -invoke=action.mongoshard_rebalance.orders
action "mongoshard_rebalance" "orders" {
  config {
    namespace = mongoshard_collection.orders.namespace
  }
}
