resource "mongoshard_collection" "users" {
  namespace = "accounts.users"
  key       = [{ field = "email" }]
}

resource "mongoshard_presplit" "users" {
  namespace    = mongoshard_collection.users.namespace
  key          = mongoshard_collection.users.key
  split_points = [for letter in split("", "cegikmoqsuw") : jsonencode({ email = letter })]

  # Some letters are far more common than others, so neighbours go to different shards.
  placement = "round_robin"
}
