package collection

import (
	"go.mongodb.org/mongo-driver/v2/bson"

	"github.com/mongoshard/terraform-provider-mongoshard/internal/catalog"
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
	index := catalog.Index{Name: wanted.Key.IndexName(), Key: wanted.Key, Unique: wanted.Unique, Collation: catalog.SimpleCollation}
	if _, taken := now.Contents.FindIndex(catalog.Named(index.Name)); taken {
		index.Name += keyIndexSuffix
	}
	return []plan.Step{buildIndex(index, now)}
}

// keyIndexSuffix follows the server's usual name, if an index of another kind has that.
const keyIndexSuffix = "_shard_key"
