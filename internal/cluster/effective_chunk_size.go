package cluster

import (
	"cmp"
	"context"

	"github.com/mongoshard/terraform-provider-mongoshard/internal/change"
)

// defaultChunkSizeMB is the server's, where none is set.
const defaultChunkSizeMB = 128

// EffectiveChunkSize is the chunk size in bytes that holds for a collection, or will once it is sharded.
func (c *Client) EffectiveChunkSize(ctx context.Context, now change.CollectionState) (int64, error) {
	if now.Sharding != nil && now.Sharding.ChunkSizeBytes > 0 {
		return now.Sharding.ChunkSizeBytes, nil
	}
	size, err := c.ChunkSize(ctx, nil)
	return cmp.Or(size.MB, defaultChunkSizeMB) << 20, err
}
