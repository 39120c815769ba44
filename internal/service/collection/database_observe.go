package collection

import (
	"context"
	"regexp"
	"slices"

	"github.com/mongoshard/terraform-provider-mongoshard/internal/catalog"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/keyspace"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/mongo"
)

// primaryShard is a database's primary shard, or empty if there is no such database.
func primaryShard(ctx context.Context, c *mongo.Client, name string) (string, error) {
	entries, err := mongo.FindConfig[struct{ Primary string }](ctx, c, "databases", mongo.Doc("_id", name))
	if len(entries) == 0 {
		return "", err
	}
	return entries[0].Primary, nil
}

// observeDatabase reads a database and, unless it is on the shard to, what a move there would carry.
func observeDatabase(ctx context.Context, c *mongo.Client, name, to string) (state databaseState, err error) {
	if state.Primary, err = primaryShard(ctx, c, name); err != nil || state.Primary == to {
		return state, err
	}
	if state.Topology, err = c.Topology(ctx); err != nil || state.Primary == "" {
		return state, err
	}
	collections, err := untracked(ctx, c, name)
	for _, collection := range collections {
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
