package collection

import (
	"cmp"
	"context"
	"regexp"
	"slices"

	"go.mongodb.org/mongo-driver/v2/bson"

	"github.com/mongoshard/terraform-provider-mongoshard/internal/catalog"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/keyspace"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/mongo"
)

// checkNewDatabase refuses a name that the server would take for that of another database.
func checkNewDatabase(ctx context.Context, c *mongo.Client, attribute, name string) error {
	names, err := c.DistinctConfig(ctx, "databases", "_id", bson.D{})
	return cmp.Or(err, checkCase(attribute, name, names...))
}

// observeDatabase reads a database and, unless it is on the shard to, what a move there would carry.
func observeDatabase(ctx context.Context, c *mongo.Client, name, to string) (state databaseState, err error) {
	if state.Primary, err = c.PrimaryShard(ctx, name); err != nil || state.Primary == to {
		return state, err
	}
	if state.Topology, err = c.Topology(ctx); err != nil {
		return state, err
	}
	if state.Primary == "" {
		return state, checkNewDatabase(ctx, c, "name", name)
	}
	state.Carried, err = untracked(ctx, c, name)
	for _, collection := range state.Carried {
		now := catalog.CollectionState{Namespace: collection}
		if err := mongo.Documents(ctx, c, &now); err != nil {
			return state, err
		}
		if now.Contents.HasDocuments() {
			state.Filled = append(state.Filled, collection.Collection)
			state.Size.Documents += now.Contents.Size.Documents
			state.Size.Bytes += now.Contents.Size.Bytes
		}
	}
	return state, err
}

// untracked lists the collections that live wherever the primary shard is.
func untracked(ctx context.Context, c *mongo.Client, database string) ([]keyspace.Namespace, error) {
	tracked, err := c.DistinctConfig(ctx, "collections", "_id", mongo.Doc("_id", mongo.Doc("$regex", "^"+regexp.QuoteMeta(database+"."))))
	if err != nil {
		return nil, err
	}
	collections, err := c.CollectionsOf(ctx, database)
	return slices.DeleteFunc(collections, func(namespace keyspace.Namespace) bool {
		return slices.Contains(tracked, namespace.String()) || slices.Contains(tracked, namespace.Buckets().String())
	}), err
}
