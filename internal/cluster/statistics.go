package cluster

import (
	"context"

	"go.mongodb.org/mongo-driver/v2/bson"

	"github.com/mongoshard/terraform-provider-mongoshard/internal/keyspace"
)

// chunkTally counts the chunks of one collection on one shard.
type chunkTally struct {
	Shard         string
	Chunks, Jumbo int
	Collection    collectionEntry
}

func (c *Client) tallyChunks(ctx context.Context, filter bson.D) ([]chunkTally, error) {
	return aggregate[chunkTally](ctx, c, keyspace.Namespace{Database: "config", Collection: "chunks"},
		doc("$match", filter),
		doc("$group", bson.D{
			{Key: "_id", Value: bson.D{{Key: "uuid", Value: "$uuid"}, {Key: "shard", Value: "$shard"}}},
			{Key: "chunks", Value: doc("$sum", 1)},
			{Key: "jumbo", Value: doc("$sum", doc("$cond", bson.A{"$jumbo", 1, 0}))},
		}),
		doc("$lookup", bson.D{{Key: "from", Value: "collections"}, {Key: "localField", Value: "_id.uuid"}, {Key: "foreignField", Value: "uuid"}, {Key: "as", Value: "collection"}}),
		doc("$unwind", "$collection"),
		doc("$set", doc("shard", "$_id.shard")),
		doc("$sort", doc("collection._id", 1)),
	)
}

// shardStats is one shard's own figures for a collection. A time series is counted in buckets.
type shardStats struct {
	Shard      string   `bson:"shard"`
	Count      int64    `bson:"count"`
	Orphans    int64    `bson:"orphans"`
	Bytes      int64    `bson:"bytes"`
	IndexBytes int64    `bson:"indexBytes"`
	FreeBytes  int64    `bson:"freeBytes"`
	Building   []string `bson:"building"`
}

func (c *Client) collectionStats(ctx context.Context, namespace keyspace.Namespace) ([]shardStats, error) {
	return aggregate[shardStats](ctx, c, namespace, doc("$collStats", doc("storageStats", bson.D{})), doc("$project", bson.D{
		{Key: "shard", Value: 1},
		{Key: "count", Value: doc("$max", []string{"$storageStats.count", "$storageStats.timeseries.bucketCount"})},
		{Key: "orphans", Value: "$storageStats.numOrphanDocs"},
		{Key: "bytes", Value: "$storageStats.size"},
		{Key: "indexBytes", Value: "$storageStats.totalIndexSize"},
		{Key: "freeBytes", Value: "$storageStats.freeStorageSize"},
		{Key: "building", Value: "$storageStats.indexBuilds"},
	}))
}
