shards = {
  eu1 = { zone = "EU", hosts = "eu1/eu1-a.example.com:27018,eu1-b.example.com:27018" }
  eu2 = { zone = "EU", hosts = "eu2/eu2-a.example.com:27018,eu2-b.example.com:27018" }
  us1 = { zone = "US", hosts = "us1/us1-a.example.com:27018,us1-b.example.com:27018" }
}
primary_shard     = "eu1"
chunks_per_region = 8
balancer_window   = { start = "23:00", stop = "6:00" }
