data "mongoshard_key_analysis" "orders" {
  for_each = {
    by_time     = [{ field = "created_at" }]
    by_hash     = [{ field = "_id", hashed = true }]
    by_customer = [{ field = "customer_id" }, { field = "_id" }]
  }

  namespace = "shop.orders"
  key       = each.value
  queries   = [["customer_id"], ["customer_id", "created_at"]]
}

output "candidates" {
  value = {
    for name, analysis in data.mongoshard_key_analysis.orders :
    name => merge(analysis.scorecard, { verdict = analysis.verdict })
  }
}
