package mongo

import (
	"context"
	"slices"

	"go.mongodb.org/mongo-driver/v2/bson"

	"github.com/mongoshard/terraform-provider-mongoshard/internal/catalog"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/keyspace"
)

// Topology reads the shards and their zones.
func (c *Client) Topology(ctx context.Context) (catalog.Topology, error) {
	topology, err := share(ctx, "shards", func(ctx context.Context) (catalog.Topology, error) {
		return FindConfig[catalog.Shard](ctx, c, "shards", nil, sortBy("_id"))
	})
	return slices.Clone(topology), err
}

// DistinctConfig lists, in order, the values of one field in the config database.
func (c *Client) DistinctConfig(ctx context.Context, collection, field string, filter bson.D) ([]string, error) {
	reply, err := Ask[struct{ Values []string }](ctx, c, "config", bson.D{
		{Key: "distinct", Value: collection}, {Key: "key", Value: field}, {Key: "query", Value: filter},
	})
	slices.Sort(reply.Values)
	return reply.Values, err
}

// collectionEntry is an entry of config.collections.
type collectionEntry struct {
	ID           string                 `bson:"_id"`
	UUID         bson.Binary            `bson:"uuid"`
	Key          bson.Raw               `bson:"key"`
	Unique       bool                   `bson:"unique"`
	NoBalance    bool                   `bson:"noBalance"`
	Unsplittable bool                   `bson:"unsplittable"`
	AutoMerge    *bool                  `bson:"enableAutoMerge"`
	ChunkSize    int64                  `bson:"maxChunkSizeBytes"`
	TimeSeries   *keyspace.TimeSeries   `bson:"timeseriesFields"`
	Resharding   struct{ State string } `bson:"reshardingFields"`
}

func (e collectionEntry) name() string { return e.ID }

func (e collectionEntry) state() catalog.CollectionState {
	state := catalog.CollectionState{Namespace: keyspace.UserNamespace(e.ID), TimeSeries: e.TimeSeries}
	state.SingleNamespace = e.TimeSeries != nil && e.ID == state.Namespace.String()
	// From 8.0 the catalog also tracks unsharded collections that were moved.
	if e.Unsplittable {
		state.Moved = &catalog.Moved{UUID: e.UUID, Resharding: e.Resharding.State}
	} else {
		key, _ := keyspace.KeyFromBSON(e.Key)
		state.Sharding = &catalog.Sharding{
			UUID:           e.UUID,
			Key:            e.TimeSeries.UserKey(key),
			Unique:         e.Unique && e.TimeSeries == nil, // The server stores it for a time series too, to no effect.
			Paused:         e.NoBalance,
			AutoMergeOff:   e.AutoMerge != nil && !*e.AutoMerge,
			ChunkSizeBytes: e.ChunkSize,
			Resharding:     e.Resharding.State,
		}
	}
	return state
}

// storedNames are those that the catalog may have for a collection, which may be a time series.
func storedNames(namespace keyspace.Namespace) []string {
	return []string{namespace.String(), namespace.Buckets().String()}
}

// Part fills in one part of a collection's state. Parts may run side by side,
// so each writes only its own fields, and reads only Namespace, Sharding and Moved.
type Part func(context.Context, *Client, *catalog.CollectionState) error

// Collection reads how a collection is sharded, then the parts.
func (c *Client) Collection(ctx context.Context, namespace keyspace.Namespace, parts ...Part) (catalog.CollectionState, error) {
	state := catalog.CollectionState{Namespace: namespace}
	entries, err := lookUp(ctx, "sharded collections", storedNames(namespace), func(ctx context.Context, names []string) ([]collectionEntry, error) {
		return FindConfig[collectionEntry](ctx, c, "collections", oneOf("_id", names))
	})
	if err != nil {
		return state, err
	}
	if len(entries) > 0 {
		state = entries[0].state()
	}
	state.RefinesUserKey = c.server.Version.Has(UserKeyRefine)
	err = c.Fill(ctx, &state, parts...)
	return state, err
}

// Fill adds parts to a state that Collection began.
func (c *Client) Fill(ctx context.Context, state *catalog.CollectionState, parts ...Part) error {
	_, err := InParallel(ctx, parts, func(ctx context.Context, part Part) (struct{}, error) { return struct{}{}, part(ctx, c, state) })
	return err
}

// Shards is the part that reads the topology.
func Shards(ctx context.Context, c *Client, state *catalog.CollectionState) (err error) {
	state.Topology, err = c.Topology(ctx)
	return err
}

// PrimaryShard is a database's primary shard, or empty if there is no such database.
func (c *Client) PrimaryShard(ctx context.Context, database string) (string, error) {
	entries, err := FindConfig[struct{ Primary string }](ctx, c, "databases", Doc("_id", database))
	if len(entries) == 0 {
		return "", err
	}
	return entries[0].Primary, nil
}

// Location is the part that reads the database's primary shard, and where an unsharded collection is.
func Location(ctx context.Context, c *Client, state *catalog.CollectionState) (err error) {
	if state.Primary, err = c.PrimaryShard(ctx, state.Namespace.Database); err != nil || state.Sharding != nil {
		return err
	}
	if state.Shard = state.Primary; state.Moved == nil {
		return nil
	}
	chunks, err := FindConfig[struct{ Shard string }](ctx, c, "chunks", Doc("uuid", state.Moved.UUID))
	if len(chunks) > 0 {
		state.Shard = chunks[0].Shard
	}
	return err
}

// ZoneRanges is the part that reads the zone ranges.
func ZoneRanges(ctx context.Context, c *Client, state *catalog.CollectionState) (err error) {
	state.Ranges, err = c.storedRanges(ctx, oneOf("ns", storedNames(state.Namespace)))
	return err
}

func (c *Client) storedRanges(ctx context.Context, filter bson.D) ([]catalog.StoredRange, error) {
	type tag struct {
		NS, Tag  string
		Min, Max bson.Raw
	}
	tags, err := FindConfig[tag](ctx, c, "tags", filter)
	ranges := make([]catalog.StoredRange, len(tags))
	for i, tag := range tags {
		fields, _ := keyspace.KeyFromBSON(tag.Min)
		ranges[i] = catalog.StoredRange{
			ZoneRange: keyspace.ZoneRange{Range: rangeOf(tag.Min, tag.Max), Zone: tag.Tag},
			Namespace: tag.NS,
			Fields:    fields.Ranged(),
		}
	}
	slices.SortFunc(ranges, func(a, b catalog.StoredRange) int { return a.CompareMeaning(b.Range) })
	return ranges, err
}

// Chunks is the part that reads the chunks of a sharded collection.
func Chunks(ctx context.Context, c *Client, state *catalog.CollectionState) error {
	if state.Sharding == nil {
		return nil
	}
	type chunk struct {
		Min, Max bson.Raw
		Shard    string
	}
	// A snapshot, so that a split or merge during the read leaves no gap or overlap.
	chunks, err := AskAll[chunk](ctx, c, "config", bson.D{
		{Key: "find", Value: "chunks"},
		{Key: "filter", Value: Doc("uuid", state.Sharding.UUID)},
		{Key: "projection", Value: bson.D{{Key: "_id", Value: 0}, {Key: "min", Value: 1}, {Key: "max", Value: 1}, {Key: "shard", Value: 1}}},
		sortBy("min"),
		{Key: "batchSize", Value: OneBatch},
		{Key: "readConcern", Value: Doc("level", "snapshot")},
	})
	state.Chunks = make([]catalog.Chunk, len(chunks))
	for i, chunk := range chunks {
		state.Chunks[i] = catalog.Chunk{Range: rangeOf(chunk.Min, chunk.Max), Shard: chunk.Shard}
	}
	return err
}

func rangeOf(low, high bson.Raw) keyspace.Range {
	return keyspace.Range{Min: keyspace.BoundFromBSON(low), Max: keyspace.BoundFromBSON(high)}
}
