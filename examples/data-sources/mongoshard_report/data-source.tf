data "mongoshard_report" "this" {}

# terraform output -raw comment | gh pr comment --body-file -
output "comment" {
  value = data.mongoshard_report.this.markdown
}

# terraform output -raw page > report.html
output "page" {
  value = data.mongoshard_report.this.html
  # It holds no secret. This keeps a long text out of every plan.
  sensitive = true
}
