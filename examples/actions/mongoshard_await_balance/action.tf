resource "mongoshard_zone" "eu" {
  name   = "EU"
  shards = ["shard1"]
}

resource "mongoshard_collection" "orders" {
  namespace = "shop.orders"
  key       = [{ field = "region" }, { field = "customer_id", hashed = true }]
}

resource "mongoshard_zone_ranges" "orders" {
  namespace = mongoshard_collection.orders.namespace
  key       = mongoshard_collection.orders.key
  ranges    = { germany = { zone = mongoshard_zone.eu.name, prefix = jsonencode({ region = "DE" }) } }

  lifecycle {
    action_trigger {
      events  = [after_create, after_update]
      actions = [action.mongoshard_await_balance.orders]
    }
  }
}

action "mongoshard_await_balance" "orders" {
  config {
    namespace = mongoshard_collection.orders.namespace
    timeout   = "6h"
  }
}
