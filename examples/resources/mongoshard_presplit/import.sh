terraform import mongoshard_presplit.files media.files
