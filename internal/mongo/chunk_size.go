package mongo

import (
	"cmp"
	"context"

	"github.com/mongoshard/terraform-provider-mongoshard/internal/catalog"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/keyspace"
)

// ChunkSize reads the size that is set for a collection or, with none, for the cluster.
func (c *Client) ChunkSize(ctx context.Context, namespace *keyspace.Namespace, parts ...Part) (catalog.ChunkSizeState, error) {
	if namespace != nil {
		collection, err := c.Collection(ctx, *namespace, parts...)
		state := catalog.ChunkSizeState{Collection: &collection}
		if collection.Sharding != nil {
			state.MB = collection.Sharding.ChunkSizeBytes >> 20
		}
		return state, err
	}
	settings, err := c.storedSettings(ctx)
	if settings["chunksize"] == nil {
		return catalog.ChunkSizeState{}, err
	}
	size, whole := keyspace.WholeNumber(settings.lookup("chunksize", "value"))
	if !whole || size < 1 || size > catalog.MaxChunkSizeMB {
		return catalog.ChunkSizeState{Unreadable: true}, nil
	}
	return catalog.ChunkSizeState{MB: size}, nil
}

// EffectiveChunkSize is the chunk size in bytes that holds for a collection, or will once it is sharded.
func (c *Client) EffectiveChunkSize(ctx context.Context, now catalog.CollectionState) (int64, error) {
	if now.Sharding != nil && now.Sharding.ChunkSizeBytes > 0 {
		return now.Sharding.ChunkSizeBytes, nil
	}
	size, err := c.ChunkSize(ctx, nil)
	return cmp.Or(size.MB, catalog.DefaultChunkSizeMB) << 20, err
}
