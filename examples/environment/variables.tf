variable "shards" {
  description = "The empty replica sets, started with --shardsvr, by shard name."
  type        = map(object({ hosts = string, zone = string }))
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
