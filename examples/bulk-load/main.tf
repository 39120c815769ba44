resource "mongoshard_collection" "events" {
  namespace = "tracking.events"
  key       = [{ field = "_id", hashed = true }]
}

resource "mongoshard_presplit" "events" {
  namespace = mongoshard_collection.events.namespace
  key       = mongoshard_collection.events.key
  spread    = { chunks = 12, over = "hash" }
}
