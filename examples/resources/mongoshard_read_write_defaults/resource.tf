resource "mongoshard_read_write_defaults" "this" {
  write_concern = "majority"
  read_concern  = "majority"
}
