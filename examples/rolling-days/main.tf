locals {
  days = [for n in range(4) : formatdate("YYYY-MM-DD", timeadd(plantimestamp(), "${n * 24}h"))]
}

resource "mongoshard_collection" "visits" {
  namespace = "tracking.visits"
  key       = [{ field = "day" }, { field = "id", hashed = true }]
}

resource "mongoshard_presplit" "visits" {
  namespace = mongoshard_collection.visits.namespace
  key       = mongoshard_collection.visits.key
  spread = {
    chunks   = 6
    over     = "hash"
    prefixes = [for day in local.days : jsonencode({ day = day })]
  }
  merge_retired = true
}
