data "mongoshard_cluster" "this" {
  # A failed postcondition ends the plan with an error, which stops the pipeline.
  lifecycle {
    postcondition {
      condition     = !contains(self.findings[*].severity, "error")
      error_message = join("\n", [for f in self.findings : f.message if f.severity == "error"])
    }
  }
}

# A failed check is a warning in the plan, for the reviewer to weigh.
check "no_warnings" {
  assert {
    condition     = !contains(data.mongoshard_cluster.this.findings[*].severity, "warning")
    error_message = join("\n", [for f in data.mongoshard_cluster.this.findings : f.message if f.severity == "warning"])
  }
}

check "everything_was_checked" {
  assert {
    condition     = !contains(data.mongoshard_cluster.this.findings[*].severity, "unchecked")
    error_message = join("\n", [for f in data.mongoshard_cluster.this.findings : f.message if f.severity == "unchecked"])
  }
}
