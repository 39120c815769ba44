resource "mongoshard_role" "reports" {
  name = "reports"
  privileges = [
    { database = "shop", collection = "orders", actions = ["find", "collStats"] },
    { cluster = true, actions = ["listDatabases"] },
  ]
  roles = [{ role = "read", database = "catalog" }]
}
