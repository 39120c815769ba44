package plan

import (
	"go.mongodb.org/mongo-driver/v2/bson"
)

var majority = Field("writeConcern", bson.D{Field("w", "majority")})

// UpdateConfig edits one document of the config database.
func UpdateConfig(reason, collection, id string, update bson.D, options ...bson.E) Step {
	statement := append(bson.D{Field("q", bson.D{Field("_id", id)}), Field("u", update)}, options...)
	return Step{Database: "config", Reason: reason, Command: bson.D{Field("update", collection), Field("updates", []bson.D{statement}), majority}}
}

// UpdateSetting edits or makes a document of config.settings.
func UpdateSetting(reason, id string, update ...bson.E) Step {
	return UpdateConfig(reason, "settings", id, update, Field("upsert", true))
}

// DeleteSetting returns a document of config.settings to its default.
func DeleteSetting(reason, id string) Step {
	statement := bson.D{Field("q", bson.D{Field("_id", id)}), Field("limit", 1)}
	return Step{Database: "config", Reason: reason, Command: bson.D{Field("delete", "settings"), Field("deletes", []bson.D{statement}), majority}}
}
