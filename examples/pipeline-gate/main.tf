# A pipeline applies first, since the apply may be the repair, and then gates:
#
#   terraform apply
#   terraform plan -var gate=true
variable "gate" {
  description = "Whether a finding of severity error fails the run."
  type        = bool
  default     = false
}

locals {
  messages = {
    for severity in ["error", "warning", "unchecked"] :
    severity => [for f in data.mongoshard_cluster.this.findings : f.message if f.severity == severity]
  }
}

data "mongoshard_cluster" "this" {
  lifecycle {
    postcondition {
      condition     = !var.gate || !contains(self.findings[*].severity, "error")
      error_message = join("\n", [for f in self.findings : f.message if f.severity == "error"])
    }
  }
}

# A failed check is a warning in every plan, for the reviewer to weigh.
check "no_errors" {
  assert {
    condition     = length(local.messages.error) == 0
    error_message = join("\n", local.messages.error)
  }
}

check "no_warnings" {
  assert {
    condition     = length(local.messages.warning) == 0
    error_message = join("\n", local.messages.warning)
  }
}

check "everything_was_checked" {
  assert {
    condition     = length(local.messages.unchecked) == 0
    error_message = join("\n", local.messages.unchecked)
  }
}
