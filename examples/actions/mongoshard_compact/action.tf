resource "mongoshard_collection" "orders" {
  namespace = "shop.orders"
  key       = [{ field = "customer_id" }]
}

# Run it with: terraform apply -invoke=action.mongoshard_compact.orders
action "mongoshard_compact" "orders" {
  config {
    namespace = mongoshard_collection.orders.namespace
    step_down = true
  }
}
