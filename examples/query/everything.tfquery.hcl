list "mongoshard_balancer" "all" {
  provider = mongoshard
  limit    = 10000
}

list "mongoshard_chunk_size" "all" {
  provider = mongoshard
  limit    = 10000
}

list "mongoshard_collection" "all" {
  provider = mongoshard
  limit    = 10000
}

list "mongoshard_database" "all" {
  provider = mongoshard
  limit    = 10000
}

list "mongoshard_feature_compatibility" "all" {
  provider = mongoshard
  limit    = 10000
}

list "mongoshard_index" "all" {
  provider = mongoshard
  limit    = 10000
}

list "mongoshard_parameter" "all" {
  provider = mongoshard
  limit    = 10000
}

list "mongoshard_presplit" "all" {
  provider = mongoshard
  limit    = 10000
}

list "mongoshard_read_write_defaults" "all" {
  provider = mongoshard
  limit    = 10000
}

list "mongoshard_replica_set" "all" {
  provider = mongoshard
  limit    = 10000
}

list "mongoshard_reporting_member" "all" {
  provider = mongoshard
  limit    = 10000
}

list "mongoshard_role" "all" {
  provider = mongoshard
  limit    = 10000
}

list "mongoshard_shard" "all" {
  provider = mongoshard
  limit    = 10000
}

list "mongoshard_user" "all" {
  provider = mongoshard
  limit    = 10000
}

list "mongoshard_zone" "all" {
  provider = mongoshard
  limit    = 10000
}

list "mongoshard_zone_ranges" "all" {
  provider = mongoshard
  limit    = 10000
}
