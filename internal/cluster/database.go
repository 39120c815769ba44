package cluster

import (
	"context"
	"regexp"
	"slices"
	"strings"

	"go.mongodb.org/mongo-driver/v2/bson"

	"github.com/mongoshard/terraform-provider-mongoshard/internal/change"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/keyspace"
)

// PrimaryShard is a database's primary shard, or empty if there is no such database.
func (c *Client) PrimaryShard(ctx context.Context, name string) (string, error) {
	entries, err := findConfig[struct{ Primary string }](ctx, c, "databases", doc("_id", name))
	if len(entries) == 0 {
		return "", err
	}
	return entries[0].Primary, nil
}

// Database reads a database and, unless it is on the shard to, what a move there would carry.
func (c *Client) Database(ctx context.Context, name, to string) (state change.DatabaseState, err error) {
	if state.Primary, err = c.PrimaryShard(ctx, name); err != nil || state.Primary == to {
		return state, err
	}
	if state.Topology, err = c.Topology(ctx); err != nil || state.Primary == "" {
		return state, err
	}
	collections, err := c.untracked(ctx, name)
	for _, collection := range collections {
		now := change.CollectionState{Namespace: collection}
		if err := Documents(ctx, c, &now); err != nil {
			return state, err
		}
		if now.Contents.HasDocuments {
			state.Filled = append(state.Filled, collection.Collection)
			state.Size.Documents += now.Contents.Size.Documents
			state.Size.Bytes += now.Contents.Size.Bytes
		}
	}
	return state, err
}

// untracked lists the collections that live wherever the primary shard is.
func (c *Client) untracked(ctx context.Context, database string) ([]keyspace.Namespace, error) {
	tracked, err := c.distinctConfig(ctx, "collections", "_id", doc("_id", doc("$regex", "^"+regexp.QuoteMeta(database+"."))))
	if err != nil {
		return nil, err
	}
	collections, err := c.collectionsOf(ctx, database)
	return slices.DeleteFunc(collections, func(namespace keyspace.Namespace) bool {
		return slices.Contains(tracked, namespace.String()) || slices.Contains(tracked, namespace.Buckets().String())
	}), err
}

// collectionsOf lists a database's own collections in order, without views.
func (c *Client) collectionsOf(ctx context.Context, database string) ([]keyspace.Namespace, error) {
	listed, err := askAll[struct{ Name, Type string }](ctx, c, database, command("listCollections", bson.E{Key: "nameOnly", Value: true}, wholeCursor))
	var collections []keyspace.Namespace
	for _, entry := range listed {
		if entry.Type != "view" && !strings.HasPrefix(entry.Name, "system.") {
			collections = append(collections, keyspace.Namespace{Database: database, Collection: entry.Name})
		}
	}
	slices.SortFunc(collections, keyspace.Namespace.Compare)
	return collections, err
}
