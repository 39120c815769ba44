terraform import mongoshard_collection.orders shop.orders
