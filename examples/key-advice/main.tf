terraform {
  required_providers {
    mongoshard = { source = "mongoshard/mongoshard" }
  }
}

data "mongoshard_key_advice" "invoices" {
  namespace = "shop.invoices"
  queries   = [["customer_id"], ["customer_id", "issued_at"]]
}

output "advice" {
  value = "${data.mongoshard_key_advice.invoices.summary}\n\n${data.mongoshard_key_advice.invoices.chart}"
}
