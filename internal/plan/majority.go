package plan

import "go.mongodb.org/mongo-driver/v2/bson"

// MajorityWrite is the field that has a command return only once it cannot be rolled back.
func MajorityWrite() bson.E { return majority }
