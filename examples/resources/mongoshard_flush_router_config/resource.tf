resource "mongoshard_flush_router_config" "all" {
  triggers = { restored = "2027-01-04" }
}
