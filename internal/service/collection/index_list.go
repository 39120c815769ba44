package collection

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/mongoshard/terraform-provider-mongoshard/internal/catalog"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/keyspace"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/lifecycle"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/mongo"
)

// listIndexes leaves out, and reports, each index that adoption would get wrong or would write to.
func listIndexes(ctx context.Context, client *mongo.Client, inventory catalog.Inventory) (listing lifecycle.Listing) {
	sharded := make(map[keyspace.Namespace]catalog.CollectionState)
	for _, c := range inventory.Sharded() {
		sharded[c.Namespace] = c
	}
	sharded, err := mongo.EachOf(ctx, slices.Collect(maps.Keys(sharded)), func(ctx context.Context, namespace keyspace.Namespace) (catalog.CollectionState, error) {
		c := sharded[namespace]
		err := mongo.IndexesByShard(ctx, client, &c)
		return c, err
	})
	problems := []error{inventory.IndexesErr, err}
	for _, namespace := range slices.SortedFunc(maps.Keys(inventory.Indexes), keyspace.Namespace.Compare) {
		if _, err := keyspace.ParseNamespace(namespace.String()); err != nil {
			continue // The listing of collections reports it.
		}
		c := sharded[namespace]
		uneven := c.Contents.UnevenIndexes()
		for _, name := range uneven {
			problems = append(problems, leftOut(indexID(namespace.String(), name), errors.New("the shards do not all have it alike, and to manage it would build it on all")))
		}
		for _, index := range inventory.Indexes[namespace] {
			isKeyIndex := c.Sharding != nil && index.Key.Equal(c.Sharding.Key) && index.Supports(c.Sharding.Key) && index.Unique == c.Sharding.Unique && index.Expiry() == nil
			if index.IsID() || isKeyIndex || slices.Contains(uneven, index.Name) {
				continue
			}
			id, err := indexID(namespace.String(), index.Name), checkImportable(index)
			listing.Add(err == nil, id)
			problems = append(problems, leftOut(id, err))
		}
	}
	listing.Incomplete = errors.Join(problems...)
	return listing
}

// leftOut is nil if there is no reason.
func leftOut(id string, reason error) error {
	if reason == nil {
		return nil
	}
	return fmt.Errorf("%s is left out, as %w", id, reason)
}
