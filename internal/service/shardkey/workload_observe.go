package shardkey

import (
	"context"

	"go.mongodb.org/mongo-driver/v2/bson"

	"github.com/mongoshard/terraform-provider-mongoshard/internal/keycheck"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/keyspace"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/mongo"
)

// maxSampledQueries bounds what is read of the query analyzer's store.
const maxSampledQueries = 2000

// observeWorkload goes without whatever the server or the user's roles do not offer.
func observeWorkload(ctx context.Context, client *mongo.Client, subject *keycheck.Subject) error {
	now, observed := &subject.Now, &subject.Observed
	if !now.Contents.Exists || now.Contents.View {
		return nil
	}
	namespace, collated := now.Namespace, now.Contents.Collated()
	optional := func(err error) error {
		if mongo.HasCode(err, mongo.CodeUnauthorized) {
			return nil
		}
		return err
	}
	return mongo.Together(ctx,
		func(ctx context.Context) (err error) {
			observed.IndexUses, err = indexUses(ctx, client, namespace)
			return optional(err)
		},
		func(ctx context.Context) (err error) {
			observed.Sampled, err = sampledQueries(ctx, client, namespace, collated)
			return optional(err)
		},
	)
}

// indexUses takes each index's count from its busiest shard, since a query that went to all is counted on each.
func indexUses(ctx context.Context, client *mongo.Client, namespace keyspace.Namespace) (map[string]int64, error) {
	stats, err := mongo.Aggregate[struct {
		Name     string
		Accesses struct{ Ops int64 }
	}](ctx, client, namespace, mongo.Doc("$indexStats", bson.D{}))
	uses := make(map[string]int64)
	for _, index := range stats {
		uses[index.Name] = max(uses[index.Name], index.Accesses.Ops)
	}
	return uses, err
}

func sampledQueries(ctx context.Context, client *mongo.Client, namespace keyspace.Namespace, collated bool) ([]keycheck.Query, error) {
	if client.Require(ctx, mongo.QueryAnalyzer, "") != nil {
		return nil, nil //nolint:nilerr // Such a server samples no queries.
	}
	first := func(statements, field string) bson.D { return mongo.Doc("$first", "$cmd."+statements+"."+field) }
	filter := mongo.Doc("$ifNull", bson.A{"$cmd.filter", "$cmd.query", first("updates", "q"), first("deletes", "q"), bson.D{}})
	stored, err := mongo.AggregateAdmin[keycheck.StoredQuery](ctx, client,
		mongo.Doc("$listSampledQueries", mongo.Doc("namespace", namespace.String())),
		mongo.Doc("$project", bson.D{
			{Key: "filter", Value: filter},
			{Key: "locale", Value: mongo.Doc("$ifNull", bson.A{"$cmd.collation.locale", first("updates", "collation.locale"), first("deletes", "collation.locale"), ""})},
		}),
		// The bound on memory must not depend on the length of a user's $in.
		mongo.Doc("$match", mongo.Doc("$expr", mongo.Doc("$lt", bson.A{mongo.Doc("$bsonSize", "$filter"), 4096}))),
		// Their ids are random, so these are a fair part of them, and the same part each time.
		mongo.Doc("$sort", mongo.Doc("_id", 1)),
		mongo.Doc("$limit", maxSampledQueries),
	)
	return keycheck.ShapesOf(stored, collated), err
}
