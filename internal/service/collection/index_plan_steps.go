package collection

import (
	"fmt"

	"go.mongodb.org/mongo-driver/v2/bson"

	"github.com/mongoshard/terraform-provider-mongoshard/internal/catalog"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/keyspace"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/plan"
)

func createIndex(index catalog.Index, now catalog.CollectionState, options ...bson.E) plan.Step {
	definition := bson.D{plan.Field("key", index.Key.BSON()), plan.Field("name", index.Name)}
	for _, flag := range []bson.E{plan.Field("unique", index.Unique), plan.Field("sparse", index.Sparse), plan.Field("hidden", index.Hidden)} {
		if flag.Value == true {
			definition = append(definition, flag)
		}
	}
	if index.PartialFilter != nil {
		definition = append(definition, plan.Field("partialFilterExpression", index.PartialFilter))
	}
	if index.ExpireAfterSeconds != nil {
		definition = append(definition, plan.Field("expireAfterSeconds", *index.ExpireAfterSeconds))
	}
	step := plan.Step{
		Database: now.Namespace.Database,
		Command:  bson.D{plan.Field("createIndexes", now.Namespace.Collection), plan.Field("indexes", []bson.D{append(definition, options...)})},
		Reason:   "build the index " + index.Name,
	}
	if !now.Contents.HasDocuments() {
		return step
	}
	return step.WithWarning(fmt.Sprintf("Index %s will be built on %s", index.Name, now.Namespace),
		"Building %s reads the whole collection (%s) and loads its shards until it ends. Reads and writes go on.",
		index.Key, now.Contents.Size)
}

func modifyIndex(namespace keyspace.Namespace, name, reason string, option bson.E) plan.Step {
	return plan.Step{
		Database: namespace.Database,
		Command:  bson.D{plan.Field("collMod", namespace.Collection), plan.Field("index", bson.D{plan.Field("name", name), option})},
		Reason:   reason,
	}
}
