package mongo

import (
	"context"
	"slices"

	"go.mongodb.org/mongo-driver/v2/bson"

	"github.com/mongoshard/terraform-provider-mongoshard/internal/catalog"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/keyspace"
)

// Probe finds which of the sorted, disjoint ranges on key hold documents.
// Where no index can tell, it takes them all to be occupied.
func (c *Client) Probe(ctx context.Context, state *catalog.CollectionState, key keyspace.Key, ranges []keyspace.Range) error {
	if len(ranges) == 0 || !state.Contents.HasDocuments() {
		return nil
	}
	indexes, err := c.storedIndexes(ctx, *state)
	if err != nil {
		return err
	}
	occupied := ranges
	storedKey := state.TimeSeries.BucketKey(key)
	misfit := func(r keyspace.Range) bool { return len(r.Min) != len(key) }
	if index, ok := (catalog.Contents{Indexes: indexes}).KeyIndex(storedKey); ok && !slices.ContainsFunc(ranges, misfit) {
		search := prober{client: c, state: *state, index: index, fields: len(key)}
		if occupied, err = search.occupied(ctx, ranges); err != nil {
			return err
		}
	}
	state.Occupied = append(state.Occupied, occupied...)
	slices.SortFunc(state.Occupied, keyspace.Range.CompareMeaning)
	for _, r := range ranges {
		if _, found := keyspace.FindRange(state.Occupied, r); !found {
			state.Vacant = append(state.Vacant, r)
		}
	}
	slices.SortFunc(state.Vacant, keyspace.Range.CompareMeaning)
	return nil
}

type prober struct {
	client *Client
	state  catalog.CollectionState
	index  catalog.Index
	fields int
}

// occupied asks for any one key in the span of many ranges, then looks on either
// side of it. Empty stretches cost one read, however many ranges they have.
func (p prober) occupied(ctx context.Context, ranges []keyspace.Range) ([]keyspace.Range, error) {
	var found []keyspace.Range
	for spans := [][]keyspace.Range{ranges}; len(spans) > 0; {
		keys, err := InParallel(ctx, spans, func(ctx context.Context, span []keyspace.Range) (keyspace.Bound, error) {
			return p.anyKey(ctx, keyspace.Range{Min: span[0].Min, Max: span[len(span)-1].Max})
		})
		if err != nil {
			return nil, err
		}
		var next [][]keyspace.Range
		for n, span := range spans {
			if keys[n] == nil {
				continue
			}
			i, inside := 0, true
			if len(span) > 1 && len(keys[n]) == 0 {
				next = append(next, span[:len(span)/2], span[len(span)/2:])
				continue
			} else if len(span) > 1 {
				i, inside = keyspace.Containing(span, keys[n])
			}
			below, above := span[:i], span[i:]
			if inside {
				found, above = append(found, span[i]), span[i+1:]
			}
			// A shard answers with its lowest key, so halving what is above keeps the search parallel.
			next = append(next, below, above[:len(above)/2], above[len(above)/2:])
		}
		spans = slices.DeleteFunc(next, func(span []keyspace.Range) bool { return len(span) == 0 })
	}
	return found, nil
}

// anyKey is nil for an empty range. A clustered collection gives a key with no values.
func (p prober) anyKey(ctx context.Context, r keyspace.Range) (keyspace.Bound, error) {
	keys, err := AskAll[bson.Raw](ctx, p.client, p.state.Namespace.Database, p.state.OnStored(bson.D{
		{Key: "find", Value: p.state.Stored().Collection},
		{Key: "hint", Value: p.index.Name},
		{Key: "min", Value: p.indexBound(r.Min)},
		{Key: "max", Value: p.indexBound(r.Max)},
		{Key: "collation", Value: Doc("locale", "simple")},
		{Key: "returnKey", Value: true},
		{Key: "limit", Value: 1},
	}))
	if len(keys) == 0 {
		return nil, err
	}
	key := keyspace.BoundFromBSON(keys[0])
	return append(keyspace.Bound{}, key[:min(len(key), p.fields)]...), nil
}

// indexBound extends a bound to an index that is longer than the key.
func (p prober) indexBound(bound keyspace.Bound) bson.D {
	full := bound.Pad(p.index.Key, keyspace.MinKey)
	for i, field := range p.index.Key {
		if field.Descending {
			full[i] = keyspace.MaxKey
		}
	}
	return full.BSON(p.index.Key)
}

// RangeSize estimates what a range of a sharded collection holds, orphans included.
// It counts index keys, and stops at limit documents on each shard unless that is 0.
func (c *Client) RangeSize(ctx context.Context, state catalog.CollectionState, r keyspace.Range, limit int64) (catalog.Size, error) {
	key := state.TimeSeries.BucketKey(state.Sharding.Key)
	reply, err := Ask[struct {
		Documents int64 `bson:"numObjects,truncate"`
		Bytes     int64 `bson:"size,truncate"`
	}](ctx, c, state.Namespace.Database, bson.D{
		{Key: "dataSize", Value: state.Stored().String()},
		{Key: "keyPattern", Value: key.BSON()},
		{Key: "min", Value: r.Min.BSON(key)},
		{Key: "max", Value: r.Max.BSON(key)},
		{Key: "estimate", Value: true},
		{Key: "maxObjects", Value: limit},
	})
	return catalog.Size{Documents: reply.Documents, Bytes: reply.Bytes}, err
}
