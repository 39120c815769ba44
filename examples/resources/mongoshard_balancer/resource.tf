resource "mongoshard_balancer" "this" {
  window             = { start = "23:00", stop = "6:00", time_zone = "Europe/Berlin" }
  secondary_throttle = "majority"
  wait_for_delete    = true
}
