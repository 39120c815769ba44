package cluster

import (
	"cmp"
	"context"
	"slices"

	"github.com/mongoshard/terraform-provider-mongoshard/internal/change"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/keyspace"
)

// IndexCopies asks each shard that holds the collection about one index. listIndexes asks only one.
func (c *Client) IndexCopies(ctx context.Context, namespace keyspace.Namespace, name string) (state change.IndexState, err error) {
	type row struct {
		Shard    string
		Building bool
		Spec     indexSpec
	}
	rows, err := aggregate[row](ctx, c, namespace, doc("$indexStats", struct{}{}), doc("$sort", doc("shard", 1)))
	if hasCode(err, codeNamespaceNotFound) {
		return state, nil
	}
	having := make(map[string]bool)
	for _, row := range rows {
		if row.Spec.Name == name && !row.Building {
			having[row.Shard] = true
			state.Copies = append(state.Copies, row.Spec.index())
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

// Index reads one index and its collection.
func (c *Client) Index(ctx context.Context, namespace keyspace.Namespace, name string) (state change.IndexState, err error) {
	var copiesErr error
	copies := func(ctx context.Context, c *Client, _ *change.CollectionState) error {
		state, copiesErr = c.IndexCopies(ctx, namespace, name)
		return nil
	}
	collection, err := c.Collection(ctx, namespace, Contents, copies)
	// A view answers with an error, or with the indexes of its source.
	if collection.Contents.View {
		return change.IndexState{CollectionState: collection}, err
	}
	state.CollectionState = collection
	return state, cmp.Or(err, copiesErr)
}
