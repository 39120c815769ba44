resource "mongoshard_chunk_size" "default" {
  size_mb = 256
}

resource "mongoshard_collection" "orders" {
  namespace = "shop.orders"
  key       = [{ field = "customer_id", hashed = true }]
}

resource "mongoshard_chunk_size" "orders" {
  namespace = mongoshard_collection.orders.namespace
  size_mb   = 64
}
