resource "mongoshard_zone" "this" {
  for_each = { for name, shard in var.shards : shard.zone => name... }
  name     = each.key
  shards   = [for name in each.value : mongoshard_shard.this[name].name]
}

resource "mongoshard_balancer" "this" {
  window             = var.balancer_window
  secondary_throttle = "majority"
  depends_on         = [mongoshard_shard.this]
}

resource "mongoshard_database" "shop" {
  name          = "shop"
  primary_shard = mongoshard_shard.this[var.primary_shard].name
}

resource "mongoshard_collection" "orders" {
  namespace = "${mongoshard_database.shop.name}.orders"
  key       = [{ field = "region" }, { field = "customer_id", hashed = true }]
}

resource "mongoshard_zone_ranges" "orders" {
  namespace = mongoshard_collection.orders.namespace
  key       = mongoshard_collection.orders.key
  ranges = {
    for region, zone in var.regions :
    region => { zone = mongoshard_zone.this[zone].name, prefix = jsonencode({ region = region }) }
  }
}

# Naming the ranges puts this after the zones, so that every chunk moves once.
resource "mongoshard_presplit" "orders" {
  namespace = mongoshard_zone_ranges.orders.namespace
  key       = mongoshard_zone_ranges.orders.key
  spread = {
    chunks   = var.chunks_per_region
    over     = "hash"
    prefixes = [for region in keys(var.regions) : jsonencode({ region = region })]
  }
}

resource "mongoshard_chunk_size" "orders" {
  namespace = mongoshard_collection.orders.namespace
  size_mb   = var.chunk_size_mb
}

resource "mongoshard_index" "by_email" {
  namespace = mongoshard_collection.orders.namespace
  name      = "by_email"
  key       = [{ field = "email" }, { field = "created", descending = true }]
}
