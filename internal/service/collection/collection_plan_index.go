package collection

import (
	"fmt"
	"strings"

	"go.mongodb.org/mongo-driver/v2/bson"

	"github.com/mongoshard/terraform-provider-mongoshard/internal/catalog"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/keyspace"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/plan"
)

var simpleCollation = plan.Field("collation", bson.D{plan.Field("locale", "simple")})

// supportKey is the step, if any, that gives the collection an index on its key.
func supportKey(wanted collectionSpec, now catalog.CollectionState) []plan.Step {
	serves := func(i catalog.Index) bool {
		return i.Covers(wanted.Key) && (!wanted.Unique || i.Key.Equal(wanted.Key) && (i.Unique || i.IsID()))
	}
	if _, ok := now.Contents.FindIndex(func(i catalog.Index) bool { return serves(i) && !i.Hidden }); ok {
		return nil
	}
	if hidden, ok := now.Contents.FindIndex(serves); ok {
		return []plan.Step{modifyIndex(now.Namespace, hidden.Name, "unhide the shard key's index", plan.Field("hidden", false))}
	}
	index := catalog.Index{Name: unusedIndexName(wanted.Key, now.Contents), Key: wanted.Key, Unique: wanted.Unique}
	return []plan.Step{createIndex(index, now, simpleCollation)}
}

// unusedIndexName is the server's usual name, unless an index of another kind has it.
func unusedIndexName(key keyspace.Key, contents catalog.Contents) string {
	parts := make([]string, len(key))
	for i, element := range key.BSON() {
		parts[i] = fmt.Sprintf("%s_%v", element.Key, element.Value)
	}
	name := strings.Join(parts, "_")
	if _, taken := contents.FindIndex(func(i catalog.Index) bool { return i.Name == name }); taken {
		return name + "_shard_key"
	}
	return name
}
