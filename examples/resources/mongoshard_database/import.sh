terraform import mongoshard_database.shop shop
