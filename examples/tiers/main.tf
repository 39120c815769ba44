variable "archive_before" {
  description = "Invoices older than this go to the cold shards."
  default     = "2026-01-01T00:00:00Z"
}

locals {
  boundary = jsonencode({ issued_at = { "$date" = var.archive_before } })
}

resource "mongoshard_zone" "hot" {
  name   = "hot"
  shards = ["shard0"]
}

resource "mongoshard_zone" "cold" {
  name   = "cold"
  shards = ["shard1", "shard2"]
}

resource "mongoshard_collection" "invoices" {
  namespace = "billing.invoices"
  key       = [{ field = "issued_at" }]
  key_check = { accept = { monotonic = "tiered by age; the hot shard takes every insert" } }
}

resource "mongoshard_zone_ranges" "invoices" {
  namespace = mongoshard_collection.invoices.namespace
  key       = mongoshard_collection.invoices.key
  ranges = {
    archive = { zone = mongoshard_zone.cold.name, max = local.boundary }
    recent  = { zone = mongoshard_zone.hot.name, min = local.boundary }
  }
}
