variable "maintenance" {
  description = "True while a backup or an upgrade runs."
  default     = false
}

resource "mongoshard_balancer" "this" {
  enabled = !var.maintenance
  window  = { start = "23:00", stop = "6:00" }
}
