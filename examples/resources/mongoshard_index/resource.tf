resource "mongoshard_collection" "orders" {
  namespace = "shop.orders"
  key       = [{ field = "customer_id", hashed = true }]
}

resource "mongoshard_index" "by_email" {
  namespace      = mongoshard_collection.orders.namespace
  name           = "by_email"
  key            = [{ field = "email" }, { field = "created", descending = true }]
  partial_filter = jsonencode({ email = { "$exists" = true } })
}

resource "mongoshard_index" "search" {
  namespace = mongoshard_collection.orders.namespace
  name      = "search"
  key       = [{ field = "note", type = "text" }, { field = "title", type = "text" }]
  weights   = { title = 5 }
}
