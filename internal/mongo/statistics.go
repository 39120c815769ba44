package mongo

import (
	"context"

	"go.mongodb.org/mongo-driver/v2/bson"

	"github.com/mongoshard/terraform-provider-mongoshard/internal/catalog"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/keyspace"
)

// ChunkTally counts the chunks of one collection on one shard.
type ChunkTally struct {
	Shard         string
	Chunks, Jumbo int
	Collection    collectionEntry
}

// TallyChunks counts the chunks that match a filter, by collection and shard.
func (c *Client) TallyChunks(ctx context.Context, filter bson.D) ([]ChunkTally, error) {
	return Aggregate[ChunkTally](ctx, c, keyspace.Namespace{Database: "config", Collection: "chunks"},
		Doc("$match", filter),
		Doc("$group", bson.D{
			{Key: "_id", Value: bson.D{{Key: "uuid", Value: "$uuid"}, {Key: "shard", Value: "$shard"}}},
			{Key: "chunks", Value: Doc("$sum", 1)},
			{Key: "jumbo", Value: Doc("$sum", Doc("$cond", bson.A{"$jumbo", 1, 0}))},
		}),
		Doc("$lookup", bson.D{{Key: "from", Value: "collections"}, {Key: "localField", Value: "_id.uuid"}, {Key: "foreignField", Value: "uuid"}, {Key: "as", Value: "collection"}}),
		Doc("$unwind", "$collection"),
		Doc("$set", Doc("shard", "$_id.shard")),
		Doc("$sort", Doc("collection._id", 1)),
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

// share leaves out the orphans, which the server counts until it has deleted them.
func (s shardStats) share() catalog.Share {
	orphans := min(s.Orphans, s.Count)
	return catalog.Share{Documents: s.Count - orphans, Bytes: s.Bytes - s.Bytes/max(s.Count, 1)*orphans, Orphans: s.Orphans, Reclaimable: s.FreeBytes}
}

// AggregateAdmin runs a pipeline whose first stage is about the whole cluster.
func AggregateAdmin[T any](ctx context.Context, c *Client, pipeline ...bson.D) ([]T, error) {
	return AskAll[T](ctx, c, "admin", Command("aggregate", WholeCursor, bson.E{Key: "pipeline", Value: pipeline}))
}

func (c *Client) collectionStats(ctx context.Context, namespace keyspace.Namespace) ([]shardStats, error) {
	return Aggregate[shardStats](ctx, c, namespace, Doc("$collStats", Doc("storageStats", bson.D{})), Doc("$project", bson.D{
		{Key: "shard", Value: 1},
		{Key: "count", Value: Doc("$max", []string{"$storageStats.count", "$storageStats.timeseries.bucketCount"})},
		{Key: "orphans", Value: "$storageStats.numOrphanDocs"},
		{Key: "bytes", Value: "$storageStats.size"},
		{Key: "indexBytes", Value: "$storageStats.totalIndexSize"},
		{Key: "freeBytes", Value: "$storageStats.freeStorageSize"},
		{Key: "building", Value: "$storageStats.indexBuilds"},
	}))
}
