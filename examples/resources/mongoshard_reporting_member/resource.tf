# A member of a shard that mongos reaches by its tag.
resource "mongoshard_reporting_member" "bi" {
  shard = "shard0"
  host  = "db3.example.com:27017"
  tags  = { use = "reporting" }
}

# A new host, joined without a vote, that only a direct connection reaches.
resource "mongoshard_reporting_member" "indexer" {
  shard  = "shard0"
  host   = "db4.example.com:27017"
  hidden = true
  add    = true
}

output "reporting_uri" {
  value = mongoshard_reporting_member.bi.connection_string
}
