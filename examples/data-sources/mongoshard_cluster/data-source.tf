data "mongoshard_cluster" "this" {}

output "findings" {
  value = [for f in data.mongoshard_cluster.this.findings : "${f.severity}: ${f.message}"]
}
