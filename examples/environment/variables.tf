variable "routers" {
  description = "The mongos routers, as host:port."
  type        = list(string)
}

variable "config_servers" {
  description = "The servers that run with --configsvr --replSet config."
  type        = set(string)
}

variable "shards" {
  description = "The servers that run with --shardsvr, by the name in their --replSet."
  type        = map(object({ zone = string, members = set(string), reporting_host = optional(string) }))
}

variable "tls" {
  description = "The authority's certificate, and the client's with its key. Null means no TLS."
  type        = object({ ca_file = string, client_file = string })
}

variable "primary_shard" {
  description = "The shard that holds the unsharded collections."
  type        = string
}

variable "regions" {
  description = "The zone that holds each region's orders."
  type        = map(string)
  default     = { DE = "EU", FR = "EU", US = "US" }
}

variable "chunks_per_region" {
  description = "How many chunks each region starts with."
  type        = number
}

variable "chunk_size_mb" {
  description = "The chunk size of the orders."
  type        = number
  default     = 128
}

variable "balancer_window" {
  description = "When the balancer may run. Null means always."
  type        = object({ start = string, stop = string })
  default     = null
}
