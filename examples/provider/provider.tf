# The password comes from MONGODB_PASSWORD, which keeps it out of saved plans.
provider "mongoshard" {
  uri           = "mongodb://mongos1.example.com,mongos2.example.com"
  username      = "terraform"
  show_commands = true
}
