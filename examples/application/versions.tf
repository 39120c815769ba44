terraform {
  required_providers {
    mongoshard = { source = "mongoshard/mongoshard" }
  }
}
