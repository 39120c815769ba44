routers        = ["mongos1.example.com:27017", "mongos2.example.com:27017"]
config_servers = ["config-a.example.com:27019", "config-b.example.com:27019", "config-c.example.com:27019"]
shards = {
  eu1 = {
    zone           = "EU"
    members        = ["eu1-a.example.com:27018", "eu1-b.example.com:27018", "eu1-c.example.com:27018"]
    reporting_host = "eu1-reports.example.com:27018"
  }
  eu2 = {
    zone           = "EU"
    members        = ["eu2-a.example.com:27018", "eu2-b.example.com:27018", "eu2-c.example.com:27018"]
    reporting_host = "eu2-reports.example.com:27018"
  }
  us1 = {
    zone           = "US"
    members        = ["us1-a.example.com:27018", "us1-b.example.com:27018", "us1-c.example.com:27018"]
    reporting_host = "us1-reports.example.com:27018"
  }
}
tls               = { ca_file = "ca.pem", client_file = "client.pem" }
primary_shard     = "eu1"
chunks_per_region = 8
balancer_window   = { start = "23:00", stop = "6:00" }
