resource "mongoshard_parameter" "orphans" {
  name  = "orphanCleanupDelaySecs"
  value = jsonencode(60)
  on    = "shards"
}

resource "mongoshard_parameter" "cursors" {
  name  = "cursorTimeoutMillis"
  value = jsonencode(1800000)
  on    = "routers"
}
