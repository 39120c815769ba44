routers        = ["staging-mongos.example.com:27017"]
config_servers = ["staging-config.example.com:27019"]
shards = {
  eu1 = { zone = "EU", members = ["staging-eu1-a.example.com:27018", "staging-eu1-b.example.com:27018"], reporting_host = "staging-eu1-reports.example.com:27018" }
  us1 = { zone = "US", members = ["staging-us1.example.com:27018"], reporting_host = "staging-us1-reports.example.com:27018" }
}
tls               = { ca_file = "ca.pem", client_file = "client.pem" }
primary_shard     = "eu1"
chunks_per_region = 2
chunk_size_mb     = 16
