# Twenty kinds of collection, as one application has them. It applies to an empty cluster.

locals {
  case_blind = { locale = "en", strength = 2 }
  day        = 24 * 60 * 60

  collections = {
    # Sharded
    orders   = { key = [{ field = "customer_id" }, { field = "order_id" }] }
    carts    = { key = [{ field = "_id", hashed = true }] }
    invoices = { key = [{ field = "tenant_id" }, { field = "invoice_id" }], unique = true }
    messages = { key = [{ field = "region" }, { field = "thread_id", hashed = true }] }
    sessions = { key = [{ field = "token", hashed = true }] }
    articles = { key = [{ field = "_id", hashed = true }] }
    stores   = { key = [{ field = "chain_id" }, { field = "store_id" }] }
    products = { key = [{ field = "sku", hashed = true }] }
    contacts = { key = [{ field = "owner_id" }, { field = "contact_id" }], collation = local.case_blind }
    archive  = { key = [{ field = "_id", hashed = true }], balancing = false }
    payments = {
      key                  = [{ field = "account_id", hashed = true }]
      validator            = { "$jsonSchema" = { required = ["account_id", "amount"], properties = { amount = { bsonType = "decimal" } } } }
      change_stream_images = true
    }

    # GridFS
    "fs.files"  = {}
    "fs.chunks" = { key = [{ field = "files_id", hashed = true }] }

    # Time series
    readings = {
      key                  = [{ field = "source.sensor_id" }, { field = "at" }]
      timeseries           = { time_field = "at", meta_field = "source", granularity = "minutes" }
      expire_after_seconds = 90 * local.day
    }
    uptime = { timeseries = { time_field = "at" } }

    # Not sharded
    settings = {}
    users    = { collation = local.case_blind }
    plans    = { validator = { price = { "$gte" = 0 } }, validation_level = "moderate", validation_action = "warn" }
    ticks    = { clustered = true, expire_after_seconds = local.day }
    tiles    = {}
  }

  indexes = {
    "orders/recent"     = { key = [{ field = "customer_id" }, { field = "created", descending = true }] }
    "orders/open"       = { key = [{ field = "due" }], partial_filter = { state = "open" } }
    "sessions/expiry"   = { key = [{ field = "seen" }], expire_after_seconds = 7 * local.day }
    "articles/search"   = { key = [{ field = "body", type = "text" }, { field = "title", type = "text" }], weights = { title = 5 } }
    "stores/near"       = { key = [{ field = "location", type = "2dsphere" }] }
    "products/attrs"    = { key = [{ field = "attrs.$**" }] }
    "contacts/by_name"  = { key = [{ field = "owner_id" }, { field = "name" }] }
    "readings/by_site"  = { key = [{ field = "source.site" }, { field = "at", descending = true }] }
    "users/by_email"    = { key = [{ field = "email" }], unique = true }
    "users/by_nickname" = { key = [{ field = "nickname" }], unique = true, sparse = true }
    "tiles/by_position" = { key = [{ field = "xy", type = "2d" }] }

    # The two that a GridFS driver would build
    "fs.files/filename_1_uploadDate_1" = { key = [{ field = "filename" }, { field = "uploadDate" }] }
    "fs.chunks/files_id_1_n_1"         = { key = [{ field = "files_id" }, { field = "n" }], unique = true }
  }
}

resource "mongoshard_collection" "this" {
  for_each = local.collections

  namespace            = "app.${each.key}"
  key                  = try(each.value.key, null)
  unique               = try(each.value.unique, null)
  balancing            = try(each.value.balancing, null)
  timeseries           = try(each.value.timeseries, null)
  clustered            = try(each.value.clustered, null)
  expire_after_seconds = try(each.value.expire_after_seconds, null)
  collation            = try(each.value.collation, null)
  validator            = try(jsonencode(each.value.validator), null)
  validation_level     = try(each.value.validation_level, null)
  validation_action    = try(each.value.validation_action, null)
  change_stream_images = try(each.value.change_stream_images, null)
}

resource "mongoshard_index" "this" {
  for_each = local.indexes

  namespace            = mongoshard_collection.this[split("/", each.key)[0]].namespace
  name                 = split("/", each.key)[1]
  key                  = each.value.key
  unique               = try(each.value.unique, null)
  sparse               = try(each.value.sparse, null)
  partial_filter       = try(jsonencode(each.value.partial_filter), null)
  expire_after_seconds = try(each.value.expire_after_seconds, null)
  weights              = try(each.value.weights, null)
}
