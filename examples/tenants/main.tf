resource "mongoshard_zone" "shared" {
  name   = "shared"
  shards = ["shard0", "shard1"]
}

resource "mongoshard_zone" "dedicated" {
  name   = "dedicated"
  shards = ["shard2"]
}

resource "mongoshard_collection" "tickets" {
  namespace = "helpdesk.tickets"
  key       = [{ field = "tenant_id" }, { field = "_id" }]
}

# Keys outside every range may go to any shard, so the other tenants need a range too.
resource "mongoshard_zone_ranges" "tickets" {
  namespace = mongoshard_collection.tickets.namespace
  key       = mongoshard_collection.tickets.key
  ranges = {
    others = { zone = mongoshard_zone.shared.name, fallback = true }
    large  = { zone = mongoshard_zone.dedicated.name, prefix = jsonencode({ tenant_id = 42 }) }
  }
  move_documents = true
}
