variable "password" {
  type      = string
  sensitive = true
}

provider "mongoshard" {
  uri           = "mongodb://mongos1.example.com,mongos2.example.com"
  username      = "terraform"
  password      = var.password
  show_commands = true
}
