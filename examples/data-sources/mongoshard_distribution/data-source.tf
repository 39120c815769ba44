resource "mongoshard_collection" "orders" {
  namespace = "shop.orders"
  key       = [{ field = "customer_id", hashed = true }]
}

data "mongoshard_distribution" "orders" {
  namespace = mongoshard_collection.orders.namespace
}

output "chart" {
  value = data.mongoshard_distribution.orders.chart
}
