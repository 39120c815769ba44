resource "mongoshard_replica_set" "config" {
  name = "config"
  members = {
    "config1.example.com:27019" = {}
    "config2.example.com:27019" = {}
    "config3.example.com:27019" = {}
  }
}

resource "mongoshard_replica_set" "eu1" {
  name = "eu1"
  members = {
    "db1.example.com:27018" = { priority = 2, tags = { dc = "fra" } }
    "db2.example.com:27018" = { tags = { dc = "fra" } }
    "db3.example.com:27018" = { tags = { dc = "ams" } }
  }
  settings = { write_concern_modes = { two_sites = { dc = 2 } } }
}

resource "mongoshard_shard" "eu1" {
  name       = "eu1"
  hosts      = mongoshard_replica_set.eu1.hosts
  depends_on = [mongoshard_replica_set.config]
}
