package collection

import (
	"cmp"
	"context"

	"github.com/mongoshard/terraform-provider-mongoshard/internal/catalog"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/keyspace"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/mongo"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/plan"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/service/placement"
)

// observeCollection reads what the way to wanted depends on, and refuses what the server would not take.
func observeCollection(ctx context.Context, c *mongo.Client, wanted collectionSpec, siblings declared) (now collectionState, err error) {
	parts := []mongo.Part{mongo.Contents, mongo.Shards, mongo.ZoneRanges}
	if wanted.Key == nil {
		parts = append(parts, mongo.Location)
	}
	now.DeclaredIndexes = siblings.Indexes
	if now.CollectionState, err = c.Collection(ctx, wanted.Namespace, parts...); err != nil || now.Contents.View {
		return now, err
	}
	if err := cmp.Or(checkOptionsWithServer(ctx, c, wanted, now.CollectionState), requireMoves(ctx, c, wanted, now.CollectionState)); err != nil {
		return now, err
	}
	if err := observeKeyChange(ctx, c, wanted, &now); err != nil {
		return now, err
	}
	keyIndex := catalog.Index{Key: wanted.Key, Unique: wanted.Unique}
	if query := (indexState{}).duplicatesQuery(keyIndex); query != nil && now.Sharding == nil && now.Contents.HasDocuments() {
		if now.Duplicates, err = countAmongFirst(ctx, c, now.Namespace, catalog.SimpleCollation, query); err != nil {
			return now, err
		}
	}
	now.Exposure, err = observeExposure(ctx, c, now.OwnExpiry(wanted.Options.expiry()), now.CollectionState, siblings.Expiries)
	return now, err
}

func observeKeyChange(ctx context.Context, c *mongo.Client, wanted collectionSpec, now *collectionState) error {
	changes := !now.key().Equal(wanted.Key)
	var parts []mongo.Part
	if wanted.Key != nil && (changes || !hasExactKeyIndex(now.CollectionState)) {
		parts = append(parts, mongo.Multikey(wanted.Key))
	}
	if changes && len(wanted.InitialRanges) > 0 {
		parts = append(parts, mongo.KeyValues(wanted.Key))
	}
	if now.Contents.Exists && now.Resharding() == "" && (changes && (now.Sharding != nil || now.Moved != nil) || wanted.moves(now.CollectionState) || wanted.Options.expiry() != nil) {
		parts = append(parts, mongo.IndexesByShard)
	}
	if changes && now.Moved != nil && now.Resharding() == "" {
		version, err := c.Version(ctx)
		if now.MatchesIndexesByOrder = version.Has(mongo.IndexMatchingByOrder); err != nil {
			return err
		}
		parts = append(parts, mongo.Location)
	}
	switch err := c.Fill(ctx, &now.CollectionState, parts...); {
	case err != nil:
		return err
	case wanted.reshards(now.CollectionState):
		return placement.ObserveFreed(ctx, c, &now.CollectionState, placement.FreedByReshard(wanted.Key, wanted.InitialRanges, now.CollectionState))
	case wanted.unshards(now.CollectionState):
		return placement.ObserveFreed(ctx, c, &now.CollectionState, placement.Zoned(now.CollectionState))
	}
	return nil
}

// checkOptionsWithServer asks about the options that are about to be sent.
func checkOptionsWithServer(ctx context.Context, c *mongo.Client, wanted collectionSpec, now catalog.CollectionState) (err error) {
	want := wanted.Options
	if !now.Contents.Exists {
		err = cmp.Or(checkNewDatabase(ctx, c, "namespace", now.Namespace.Database), c.CheckCollation(ctx, want.Collation))
	}
	if err != nil || want.validationChanges(now.Contents.CollectionKind) == nil {
		return err
	}
	if want.ValidationLevel == constraintLevel {
		err = c.Require(ctx, mongo.ConstraintValidation, "validation_level")
	}
	if want.ValidationAction == errorAndLogAction {
		err = cmp.Or(err, c.Require(ctx, mongo.ErrorAndLogAction, "validation_action"))
	}
	return cmp.Or(err, c.CheckFilter(ctx, "validator", want.Validator))
}

// requireMoves refuses a rewrite that the cluster cannot make. One that has no consent is left for the planner to refuse.
func requireMoves(ctx context.Context, c *mongo.Client, wanted collectionSpec, now catalog.CollectionState) (err error) {
	consented, isSeries := now.ShardedOn(wanted.ChangeKeyFrom), now.TimeSeries != nil || wanted.TimeSeries != nil
	switch {
	case consented && wanted.unshards(now):
		err = c.Require(ctx, mongo.Unsharding, "key")
	case wanted.Shard != "":
		err = c.Require(ctx, mongo.MovingCollections, "shard")
	}
	switch {
	case err != nil || !isSeries:
		return err
	case consented && (wanted.unshards(now) || wanted.reshards(now)):
		return c.Require(ctx, mongo.TimeSeriesReshard, "key")
	case wanted.moves(now):
		return c.Require(ctx, mongo.TimeSeriesReshard, "shard")
	}
	return nil
}

// observeCollectionEnd reads what a destroy depends on.
func observeCollectionEnd(ctx context.Context, c *mongo.Client, namespace keyspace.Namespace, end collectionEnd) (catalog.CollectionState, error) {
	if end.Action == plan.Keep {
		return c.Collection(ctx, namespace, mongo.Options)
	}
	now, err := c.Collection(ctx, namespace, mongo.Contents, mongo.Shards, mongo.ZoneRanges)
	if err != nil || end.Action != plan.Unshard || now.Sharding == nil || now.Resharding() != "" {
		return now, err
	}
	feature := mongo.Unsharding
	if now.TimeSeries != nil {
		feature = mongo.TimeSeriesReshard
	}
	err = cmp.Or(c.Require(ctx, feature, "on_destroy"), mongo.IndexesByShard(ctx, c, &now), placement.ObserveFreed(ctx, c, &now, placement.Zoned(now)))
	return now, err
}

// hasExactKeyIndex spares the question of arrays, which an index on a shard key's own fields cannot have met.
func hasExactKeyIndex(now catalog.CollectionState) bool {
	_, found := now.Contents.FindIndex(func(i catalog.Index) bool { return now.ShardedOn(i.Key) && i.Supports(i.Key) })
	return found
}

// isKeyIndexed is true for a collection that has no key. It follows mongo.Indexes.
func isKeyIndexed(ctx context.Context, c *mongo.Client, now catalog.CollectionState) (bool, error) {
	if now.Sharding == nil || hasExactKeyIndex(now) {
		return true, nil
	}
	err := c.Fill(ctx, &now, mongo.Multikey(now.Sharding.Key))
	_, found := now.Contents.KeyIndex(now.Sharding.Key)
	return found, err
}
