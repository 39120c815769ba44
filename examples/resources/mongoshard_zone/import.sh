terraform import mongoshard_zone.eu EU
