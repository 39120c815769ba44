# The passwords and the keyfile come from the environment, which keeps them out of saved plans:
# MONGODB_PASSWORD, MONGODB_SHARD_PASSWORD, MONGODB_KEYFILE and APP_PASSWORD.
provider "mongoshard" {
  uri        = "mongodb://${join(",", var.routers)}"
  username   = "terraform"
  shard_auth = { username = "terraform" }
  tls        = var.tls == null ? null : { ca_pem = file(var.tls.ca_file), cert_pem = file(var.tls.client_file) }
}

resource "mongoshard_replica_set" "config" {
  name    = "config"
  members = { for host in var.config_servers : host => {} }
}

resource "mongoshard_replica_set" "shard" {
  for_each = var.shards
  name     = each.key
  members  = { for host in each.value.members : host => {} }
}

# mongos is up only once the config servers are. All else follows this resource, or the shards.
resource "mongoshard_read_write_defaults" "this" {
  write_concern = "majority"
  depends_on    = [mongoshard_replica_set.config]
}

resource "mongoshard_shard" "this" {
  for_each   = var.shards
  name       = each.key
  hosts      = mongoshard_replica_set.shard[each.key].hosts
  depends_on = [mongoshard_read_write_defaults.this]
}

resource "mongoshard_reporting_member" "this" {
  for_each = { for name, shard in var.shards : name => shard.reporting_host if shard.reporting_host != null }
  shard    = mongoshard_shard.this[each.key].name
  host     = each.value
  tags     = { use = "reporting" }
  add      = true
}

resource "mongoshard_user" "app" {
  name         = "app"
  password_env = "APP_PASSWORD"
  roles        = [{ role = "readWrite", database = mongoshard_database.shop.name }]
}
