package mongo

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"go.mongodb.org/mongo-driver/v2/bson"

	"github.com/mongoshard/terraform-provider-mongoshard/internal/catalog"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/keyspace"
)

// Indexes is the part that reads the indexes, as one shard has them.
func Indexes(ctx context.Context, c *Client, state *catalog.CollectionState) (err error) {
	state.Contents.Indexes, err = c.listIndexes(ctx, state.Namespace.Database, Doc("listIndexes", state.Namespace.Collection))
	return err
}

// SharedIndexes is Indexes for a sharded collection whose IndexesByShard may be wanted too.
// Where the shards agree, that one read serves for both.
func SharedIndexes(ctx context.Context, c *Client, state *catalog.CollectionState) error {
	if err := IndexesByShard(ctx, c, state); err != nil && !HasCode(err, CodeUnauthorized) {
		return err
	}
	// Only listIndexes shows the index of a clustered collection.
	if contents := state.Contents; len(contents.Copies(catalog.Index.IsID)) > 0 && len(contents.UnevenIndexes()) == 0 {
		state.Contents.Indexes = contents.ByShard[0].Built
		return nil
	}
	return Indexes(ctx, c, state)
}

// storedIndexes has a time series' indexes in its buckets' field names.
func (c *Client) storedIndexes(ctx context.Context, state catalog.CollectionState) ([]catalog.Index, error) {
	return c.listIndexes(ctx, state.Namespace.Database, state.OnStored(Doc("listIndexes", state.Stored().Collection)))
}

func (c *Client) listIndexes(ctx context.Context, database string, request bson.D) ([]catalog.Index, error) {
	specs, err := AskAll[IndexSpec](ctx, c, database, request)
	if HasCode(err, CodeNamespaceNotFound) {
		return nil, nil
	}
	indexes := make([]catalog.Index, len(specs))
	for i, spec := range specs {
		indexes[i] = spec.Index()
	}
	return indexes, err
}

// IndexesByShard is the part that asks each shard for its indexes. It is not for a view, which answers for its source.
func IndexesByShard(ctx context.Context, c *Client, state *catalog.CollectionState) error {
	type row struct {
		Shard    string
		Building bool
		Spec     IndexSpec
	}
	rows, err := share(ctx, "indexes of "+state.Namespace.String(), func(ctx context.Context) ([]row, error) {
		rows, err := Aggregate[row](ctx, c, state.Namespace, Doc("$indexStats", struct{}{}))
		// A $sort stage would make the read a tenth slower.
		slices.SortFunc(rows, func(a, b row) int { return cmp.Compare(a.Spec.Name, b.Spec.Name) })
		return rows, err
	})
	byShard := make(map[string]catalog.ShardIndexes)
	if err == nil && !slices.ContainsFunc(rows, func(r row) bool { return r.Spec.Name == "_id_" }) {
		// With no index on _id, as in a time series, a shard that has no other gives no row.
		var holders []struct{ Shard string }
		holders, err = Aggregate[struct{ Shard string }](ctx, c, state.Namespace, Doc("$collStats", struct{}{}))
		for _, holder := range holders {
			byShard[holder.Shard] = catalog.ShardIndexes{Shard: holder.Shard}
		}
	}
	if HasCode(err, CodeNamespaceNotFound) {
		return nil
	}
	for _, r := range rows {
		shard := byShard[r.Shard]
		if shard.Shard = r.Shard; r.Building {
			shard.Building = append(shard.Building, r.Spec.Index())
		} else {
			shard.Built = append(shard.Built, r.Spec.Index())
		}
		byShard[r.Shard] = shard
	}
	state.Contents.ByShard = slices.SortedFunc(maps.Values(byShard), func(a, b catalog.ShardIndexes) int { return cmp.Compare(a.Shard, b.Shard) })
	return err
}

// Multikey is the part that finds which of the indexes that would support key have met an array. It follows Indexes.
func Multikey(key keyspace.Key) Part {
	return func(ctx context.Context, c *Client, state *catalog.CollectionState) error {
		for n, index := range state.Contents.Indexes {
			if !index.Supports(key) || index.IsID() || state.ShardedOn(key) && index.Key.Equal(key) {
				continue
			}
			explained, err := Ask[bson.Raw](ctx, c, state.Namespace.Database, bson.D{
				{Key: "aggregate", Value: state.Namespace.Collection}, {Key: "pipeline", Value: bson.A{}}, {Key: "hint", Value: index.Name}, {Key: "explain", Value: true},
			})
			switch {
			case err == nil:
				state.Contents.Indexes[n].Multikey = saysMultikey(explained)
			case isRefusal(err):
				// The user may not read, or a shard lacks the index. A new key then gets an index of its own.
				state.Contents.Indexes[n].Multikey = !state.ShardedOn(key) && !index.Key.Equal(key)
			default:
				return err
			}
		}
		return nil
	}
}

// saysMultikey looks through the whole plan, whose shape differs by release and by kind of collection.
func saysMultikey(explained bson.Raw) bool {
	elements, _ := explained.Elements() // The driver has validated the reply.
	return slices.ContainsFunc(elements, func(element bson.RawElement) bool {
		value := element.Value()
		if value.Type == bson.TypeEmbeddedDocument || value.Type == bson.TypeArray {
			return saysMultikey(value.Value)
		}
		isSet, _ := value.BooleanOK()
		return isSet && element.Key() == "isMultiKey"
	})
}
