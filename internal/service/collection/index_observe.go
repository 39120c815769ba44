package collection

import (
	"cmp"
	"context"
	"slices"

	"go.mongodb.org/mongo-driver/v2/bson"

	"github.com/mongoshard/terraform-provider-mongoshard/internal/catalog"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/keyspace"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/mongo"
)

// observeIndex reads one index and its collection.
func observeIndex(ctx context.Context, c *mongo.Client, namespace keyspace.Namespace, name string) (now indexState, err error) {
	now.Name = name
	// A view would answer with an error, or with the indexes of its source.
	if now.CollectionState, err = c.Collection(ctx, namespace, mongo.Contents); err != nil || !now.Contents.Exists || now.Contents.View {
		return now, err
	}
	parts := []mongo.Part{mongo.IndexesByShard}
	if now.Sharding != nil {
		parts = append(parts, mongo.Multikey(now.Sharding.Key))
	}
	err = c.Fill(ctx, &now.CollectionState, parts...)
	return now, err
}

// observeIndexChange also asks the server, and the documents, whatever could stop the wanted index.
func observeIndexChange(ctx context.Context, c *mongo.Client, namespace keyspace.Namespace, wanted catalog.Index, siblings declared) (indexState, error) {
	now, err := observeIndex(ctx, c, namespace, wanted.Name)
	if err != nil {
		return now, err
	}
	now.expect(siblings)
	if wanted = now.resolve(wanted); now.has(wanted) {
		return now, nil
	}
	if err := cmp.Or(c.CheckCollation(ctx, wanted.Collation), c.CheckFilter(ctx, "partial_filter", wanted.PartialFilter), requireIndexFeatures(ctx, c, wanted, now)); err != nil {
		return now, err
	}
	if now.Exposure, err = observeExposure(ctx, c, wanted.Expiry(), now.CollectionState, siblings.Expiries); err != nil || !now.Contents.HasDocuments() {
		return now, err
	}
	count := func(into *catalog.Count, stages []bson.D) func(context.Context) error {
		return func(ctx context.Context) (err error) {
			if stages != nil {
				*into, err = countAmongFirst(ctx, c, namespace, wanted.Collation, stages)
			}
			return err
		}
	}
	err = mongo.Together(ctx, count(&now.Duplicates, now.duplicatesQuery(wanted)), count(&now.Arrays, now.arraysQuery(wanted)))
	return now, err
}

// countAmongFirst looks at no more documents than a plan can afford.
func countAmongFirst(ctx context.Context, c *mongo.Client, namespace keyspace.Namespace, collation catalog.Collation, stages []bson.D) (catalog.Count, error) {
	return c.Count(ctx, namespace, collation, slices.Insert(stages, 0, mongo.Doc("$limit", catalog.CountLimit))...)
}

func requireIndexFeatures(ctx context.Context, c *mongo.Client, wanted catalog.Index, now indexState) error {
	switch expires := wanted.ExpireAfterSeconds != nil; {
	case wanted.Key.HasWildcard() && (len(wanted.Key) > 1 || wanted.Key[0].Descending):
		return c.Require(ctx, mongo.CompoundWildcard, "key")
	case expires && now.TimeSeries != nil && wanted.PartialFilter != nil:
		return c.Require(ctx, mongo.TimeSeriesTTLIndex, "expire_after_seconds")
	case expires && now.Contents.Capped:
		return c.Require(ctx, mongo.CappedTTLIndex, "expire_after_seconds")
	}
	return nil
}
