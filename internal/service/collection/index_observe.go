package collection

import (
	"cmp"
	"context"
	"slices"

	"github.com/mongoshard/terraform-provider-mongoshard/internal/catalog"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/keyspace"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/mongo"
)

// observeIndexCopies asks each shard that holds the collection about one index. listIndexes asks only one.
func observeIndexCopies(ctx context.Context, c *mongo.Client, namespace keyspace.Namespace, name string) (state indexState, err error) {
	type row struct {
		Shard    string
		Building bool
		Spec     mongo.IndexSpec
	}
	rows, err := mongo.Aggregate[row](ctx, c, namespace, mongo.Doc("$indexStats", struct{}{}), mongo.Doc("$sort", mongo.Doc("shard", 1)))
	if mongo.HasCode(err, mongo.CodeNamespaceNotFound) {
		return state, nil
	}
	having := make(map[string]bool)
	for _, row := range rows {
		if row.Spec.Name == name && !row.Building {
			having[row.Shard] = true
			state.Copies = append(state.Copies, row.Spec.Index())
		}
	}
	for _, row := range rows {
		if !having[row.Shard] {
			state.Lacking = append(state.Lacking, row.Shard)
		}
	}
	state.Lacking = slices.Compact(state.Lacking)
	return state, err
}

// observeIndex reads one index and its collection.
func observeIndex(ctx context.Context, c *mongo.Client, namespace keyspace.Namespace, name string) (state indexState, err error) {
	var copiesErr error
	copies := func(ctx context.Context, c *mongo.Client, _ *catalog.CollectionState) error {
		state, copiesErr = observeIndexCopies(ctx, c, namespace, name)
		return nil
	}
	collection, err := c.Collection(ctx, namespace, mongo.Contents, copies)
	// A view answers with an error, or with the indexes of its source.
	if collection.Contents.View {
		return indexState{CollectionState: collection}, err
	}
	state.CollectionState = collection
	return state, cmp.Or(err, copiesErr)
}
