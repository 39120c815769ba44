data "mongoshard_key_advice" "orders" {
  namespace = "shop.orders"
  queries   = [["customer_id"], ["customer_id", "created_at"]]
}

output "advice" {
  value = data.mongoshard_key_advice.orders.summary
}

output "candidates" {
  value = data.mongoshard_key_advice.orders.chart
}
