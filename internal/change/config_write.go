package change

import "go.mongodb.org/mongo-driver/v2/bson"

var majority = field("writeConcern", bson.D{field("w", "majority")})

// updateConfig edits one document of the config database.
func updateConfig(reason, collection, id string, update bson.D, options ...bson.E) Step {
	statement := append(bson.D{field("q", bson.D{field("_id", id)}), field("u", update)}, options...)
	return Step{Database: "config", Reason: reason, Command: bson.D{field("update", collection), field("updates", []bson.D{statement}), majority}}
}

func updateSetting(reason, id string, update ...bson.E) Step {
	return updateConfig(reason, "settings", id, update, field("upsert", true))
}

func deleteSetting(reason, id string) Step {
	statement := bson.D{field("q", bson.D{field("_id", id)}), field("limit", 1)}
	return Step{Database: "config", Reason: reason, Command: bson.D{field("delete", "settings"), field("deletes", []bson.D{statement}), majority}}
}
