resource "mongoshard_user" "app" {
  name         = "app"
  password_env = "APP_PASSWORD"
  roles        = [{ role = "readWrite", database = "shop" }]
}

# An X.509 user of one shard.
resource "mongoshard_user" "monitor" {
  shard    = "shard0"
  database = "$external"
  name     = "CN=monitor,OU=tools,O=example"
  roles    = [{ role = "clusterMonitor", database = "admin" }]
}
