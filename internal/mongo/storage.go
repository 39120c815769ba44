package mongo

import (
	"context"
	"fmt"

	"go.mongodb.org/mongo-driver/v2/mongo"

	"github.com/mongoshard/terraform-provider-mongoshard/internal/catalog"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/keyspace"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/plan"
)

// Storage is the size of one member's files for a collection and its indexes. It is zero if the member has none.
func (c *Client) Storage(ctx context.Context, shard, host string, namespace keyspace.Namespace) (storage catalog.Storage, err error) {
	request := Doc("collStats", namespace.Collection)
	var reply struct {
		Total        int64 `bson:"totalSize,truncate"`
		Free         int64 `bson:"freeStorageSize,truncate"`
		IndexDetails map[string]struct {
			Blocks struct {
				Free int64 `bson:"file bytes available for reuse,truncate"`
			} `bson:"block-manager"`
		} `bson:"indexDetails"`
	}
	_, err = retryRead(ctx, func(ctx context.Context) (struct{}, error) {
		return struct{}{}, c.onHost(ctx, host, AccessTo(shard), func(driver *mongo.Client) error {
			return driver.Database(namespace.Database).RunCommand(ctx, request).Decode(&reply)
		})
	})
	if err != nil && !HasCode(err, CodeNamespaceNotFound) {
		return storage, fmt.Errorf("collStats on %s: %w", host, c.explainDenial(err, &plan.Target{Shard: shard}, namespace.Database, request))
	}
	storage = catalog.Storage{Bytes: reply.Total, Free: reply.Free}
	for _, index := range reply.IndexDetails {
		storage.Free += index.Blocks.Free
	}
	return storage, nil
}
