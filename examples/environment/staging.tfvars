shards = {
  eu1 = { zone = "EU", hosts = "eu1/staging-eu1.example.com:27018" }
  us1 = { zone = "US", hosts = "us1/staging-us1.example.com:27018" }
}
primary_shard     = "eu1"
chunks_per_region = 2
chunk_size_mb     = 16
