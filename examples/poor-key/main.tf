terraform {
  required_providers {
    mongoshard = { source = "mongoshard/mongoshard" }
  }
}

# The plan rejects this key: every new order would go to the same shard.
resource "mongoshard_collection" "orders" {
  namespace = "shop.orders"
  key       = [{ field = "created_at" }]
}
