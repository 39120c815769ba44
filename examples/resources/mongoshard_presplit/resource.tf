resource "mongoshard_collection" "files" {
  namespace = "media.files"
  key       = [{ field = "sha256" }]
}

resource "mongoshard_presplit" "files" {
  namespace = mongoshard_collection.files.namespace
  key       = mongoshard_collection.files.key
  spread    = { chunks = 12, over = "hex" }
}
