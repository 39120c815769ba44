package mongo

import (
	"context"
	"slices"
	"strconv"

	"go.mongodb.org/mongo-driver/v2/bson"

	"github.com/mongoshard/terraform-provider-mongoshard/internal/catalog"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/keyspace"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/plan"
)

// Contents is the part that reads the options, indexes and size.
func Contents(ctx context.Context, c *Client, state *catalog.CollectionState) error {
	parts := []Part{Indexes, Documents}
	if state.Sharding != nil {
		parts = append(parts, Options)
	} else if err := Options(ctx, c, state); err != nil || !state.Contents.Exists || state.Contents.View {
		// To read a view would run its pipeline.
		state.Contents.Empty = err == nil
		return err
	}
	err := c.Fill(ctx, state, parts...)
	// listIndexes also lists unfinished builds. Left out, they are asked for again, which waits for them.
	state.Contents.Indexes = slices.DeleteFunc(state.Contents.Indexes, func(i catalog.Index) bool { return slices.Contains(state.Contents.Building, i.Name) })
	return err
}

// Documents is the part that reads whether there are any, and their size.
func Documents(ctx context.Context, c *Client, state *catalog.CollectionState) error {
	first, err := AskAll[struct{}](ctx, c, state.Namespace.Database, bson.D{
		{Key: "find", Value: state.Namespace.Collection}, {Key: "projection", Value: Doc("_id", 1)}, {Key: "limit", Value: 1},
	})
	state.Contents.Empty = len(first) == 0 && err == nil
	// Without the right to look, there are taken to be documents.
	if len(first) == 0 && !HasCode(err, CodeUnauthorized) {
		return err
	}
	shards, err := c.collectionStats(ctx, state.Namespace)
	// The size is unknown, not an error, for a user who may not see it.
	if HasCode(err, CodeUnauthorized) {
		return nil
	}
	for _, shard := range shards {
		owned := shard.share()
		state.Contents.Size.Documents += owned.Documents
		state.Contents.Size.Bytes += owned.Bytes
		state.Contents.Size.IndexBytes += shard.IndexBytes
		state.Contents.Building = append(state.Contents.Building, shard.Building...)
	}
	return err
}

// listedCollection is an entry of listCollections.
type listedCollection struct {
	Name, Type string
	Options    bson.Raw
	Info       struct{ UUID *bson.Binary }
}

func (l listedCollection) name() string { return l.Name }

// Options is the part that reads what kind of collection it is.
func Options(ctx context.Context, c *Client, state *catalog.CollectionState) error {
	database := state.Namespace.Database
	found, err := lookUp(ctx, "collections of "+database, []string{state.Namespace.Collection}, func(ctx context.Context, names []string) ([]listedCollection, error) {
		return AskAll[listedCollection](ctx, c, database, Command("listCollections", plan.Field("filter", oneOf("name", names)), WholeCursor))
	})
	if err != nil || len(found) == 0 {
		return err
	}
	var options struct {
		Capped                            bool
		ClusteredIndex                    bson.RawValue
		Collation                         catalog.Collation
		Validator                         bson.Raw
		ValidationLevel, ValidationAction string
		Images                            struct{ Enabled bool } `bson:"changeStreamPreAndPostImages"`
		Expiry                            *int64                 `bson:"expireAfterSeconds,truncate"`
		TimeSeries                        *keyspace.TimeSeries
	}
	err = bson.Unmarshal(found[0].Options, &options)
	// The view over system.buckets has no UUID.
	state.TimeSeries, state.SingleNamespace = options.TimeSeries, options.TimeSeries != nil && found[0].Info.UUID != nil
	state.Contents.CollectionKind = catalog.CollectionKind{
		Exists: true, View: found[0].Type == "view", Capped: options.Capped, Clustered: !options.ClusteredIndex.IsZero() && options.TimeSeries == nil,
		Collation: options.Collation.OrSimple(), Validator: options.Validator, ValidationLevel: options.ValidationLevel, ValidationAction: options.ValidationAction,
		ChangeStreamImages: options.Images.Enabled, ExpireAfterSeconds: options.Expiry, Options: found[0].Options,
	}
	return err
}

// KeyValues is the part that reads key's fields from a few documents. It follows Documents.
func KeyValues(key keyspace.Key) Part {
	const sampled = 200
	return func(ctx context.Context, c *Client, state *catalog.CollectionState) error {
		if !state.Contents.HasDocuments() {
			return nil
		}
		projection := Doc("_id", 0)
		for i, field := range key {
			projection = append(projection, bson.E{Key: strconv.Itoa(i), Value: Doc("$ifNull", bson.A{"$" + field.Name, nil})})
		}
		rows, err := Aggregate[bson.Raw](ctx, c, state.Namespace, Doc("$limit", sampled), Doc("$project", projection))
		if HasCode(err, CodeUnauthorized) {
			return nil
		}
		for _, row := range rows {
			state.Contents.KeyValues = append(state.Contents.KeyValues, keyspace.BoundFromBSON(row))
		}
		return err
	}
}
