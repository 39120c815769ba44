# Write a slash in the index name as %2F.
terraform import mongoshard_index.by_email shop.orders/by_email
