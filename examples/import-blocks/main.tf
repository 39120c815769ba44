data "mongoshard_cluster" "this" {}

locals {
  # Each ID under the resource name that it would like, which two may share.
  wishes = {
    for type, ids in data.mongoshard_cluster.this.import_ids :
    type => { for id in ids : replace(replace(id, "/[^A-Za-z0-9]+/", "_"), "/^([0-9])/", "_$1") => id... }
  }
  omissions = [for line in data.mongoshard_cluster.this.import_omissions : "# ${line}"]
}

output "import_blocks" {
  value = join("\n", flatten([local.omissions, [
    for type, names in local.wishes : [
      for name, ids in names : [
        for i, id in ids : <<-EOT
          import {
            to = ${type}.${name}${i == 0 ? "" : "-${i + 1}"}
            id = ${replace(jsonencode(id), "/([$%])\\{/", "$1$1{")}
          }
        EOT
      ]
    ]
  ]]))
}
