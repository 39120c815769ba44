terraform {
  required_providers {
    mongoshard = { source = "mongoshard/mongoshard" }
  }
}

# The provider reads the cluster's address from MONGODB_URI.

resource "mongoshard_zone" "eu" {
  name   = "EU"
  shards = ["shard0", "shard1"]
}

resource "mongoshard_zone" "us" {
  name   = "US"
  shards = ["shard2"]
}

resource "mongoshard_collection" "orders" {
  namespace = "shop.orders"
  key       = [{ field = "region" }, { field = "customer_id", hashed = true }]
}

resource "mongoshard_zone_ranges" "orders" {
  namespace = mongoshard_collection.orders.namespace
  key       = mongoshard_collection.orders.key
  ranges = {
    germany = { zone = mongoshard_zone.eu.name, prefix = jsonencode({ region = "DE" }) }
    france  = { zone = mongoshard_zone.eu.name, prefix = jsonencode({ region = "FR" }) }
    usa     = { zone = mongoshard_zone.us.name, prefix = jsonencode({ region = "US" }) }
  }
}

resource "mongoshard_chunk_size" "orders" {
  namespace = mongoshard_collection.orders.namespace
  size_mb   = 64
}

resource "mongoshard_balancer" "this" {
  window = { start = "23:00", stop = "6:00" }
}

resource "mongoshard_presplit" "orders" {
  namespace = mongoshard_zone_ranges.orders.namespace
  key       = mongoshard_zone_ranges.orders.key
  spread = {
    chunks   = 4
    over     = "hash"
    prefixes = [for region in ["DE", "FR", "US"] : jsonencode({ region = region })]
  }
}

data "mongoshard_distribution" "orders" {
  namespace = mongoshard_presplit.orders.namespace
}

output "chart" {
  value = data.mongoshard_distribution.orders.chart
}

data "mongoshard_report" "this" {
  depends_on = [mongoshard_presplit.orders, mongoshard_balancer.this]
}

output "report" {
  value = data.mongoshard_report.this.html
  # It holds no secret. This keeps a long text out of every plan.
  sensitive = true
}
