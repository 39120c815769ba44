package insight

import (
	"context"
	"sync"

	"github.com/mongoshard/terraform-provider-mongoshard/internal/catalog"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/health"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/keyspace"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/mongo"
)

// surveyor fills in a survey. Each of its reads notes its own failure.
type surveyor struct {
	*health.Survey
	client *mongo.Client
	// outage is nil unless some shard is down.
	outage error
}

// observeSurvey reads what the health rules need. Only the catalog must be readable.
func observeSurvey(ctx context.Context, c *mongo.Client) (survey health.Survey, err error) {
	if survey.Inventory, err = c.Catalog(ctx); err != nil {
		return survey, err
	}
	if survey.Primaries, err = primaries(ctx, c); err != nil {
		return survey, err
	}
	s := surveyor{Survey: &survey, client: c}
	sets := sync.OnceFunc(func() {
		ctx, cancel := mongo.CancelAfter(ctx, setsLimit)
		defer cancel()
		survey.Sets = c.Sets(ctx, survey.Topology)
	})
	chunks := sync.OnceFunc(reading(ctx, &survey.Chunks, s.chunks))
	mongo.FinishAll(sets, chunks,
		reading(ctx, &survey.Routers, s.routers),
		reading(ctx, &survey.FCV, s.fcv),
		reading(ctx, &survey.Misplaced, s.misplaced),
		func() { survey.Applying = s.applying(ctx) },
		func() {
			s.findOutage(ctx, sets)
			chunks()
			s.readShards(ctx)
		},
	)
	return survey, nil
}

// readShards does the reads that need the shards, as far as they are up.
func (s *surveyor) readShards(ctx context.Context) {
	ctx, cancel := limitedInOutage(ctx, s.Survey)
	defer cancel()
	mongo.FinishAll(
		reading(ctx, &s.Activity, unlessOutage(s, s.activity)),
		reading(ctx, &s.Storage, unlessOutage(s, s.storage)),
		reading(ctx, &s.Inconsistencies, unlessOutage(s, s.inconsistencies)),
		reading(ctx, &s.ShardIndexes, s.shardIndexes),
		func() {
			mongo.FinishAll(reading(ctx, &s.Sizes, unlessOutage(s, s.shardedSizes)), func() {
				s.Indexes, s.IndexesErr = s.client.AllIndexes(ctx, s.reachableDatabases(), s.Sharded(), s.isReachable)
			})
			reading(ctx, &s.Sizes, s.allSizes)()
			mongo.FinishAll(reading(ctx, &s.Unzoned, s.unzoned), reading(ctx, &s.Keys, s.keys))
		},
	)
	for _, err := range []*error{&s.IndexesErr, &s.ShardIndexes.Err, &s.Sizes.Err, &s.Unzoned.Err, &s.Keys.Err} {
		if s.outage != nil {
			*err = s.outage // These have passed over what is on that shard.
		} else if mongo.HasCode(*err, mongo.CodeNoPrimary) {
			s.Outage = *err // A shard has failed after it was found to be up.
		}
	}
}

func reading[T any](ctx context.Context, into *health.Reading[T], read func(context.Context) (T, error)) func() {
	return func() { into.Value, into.Err = read(ctx) }
}

// eachSharded reads something of the sharded collections that are wanted.
func eachSharded[T any](ctx context.Context, s *surveyor, wanted func(catalog.CollectionState) bool,
	read func(context.Context, catalog.CollectionState) (T, error),
) (health.ByCollection[T], error) {
	var namespaces []keyspace.Namespace
	states := make(health.ByCollection[catalog.CollectionState])
	for _, state := range s.Sharded() {
		if wanted(state) {
			namespaces, states[state.Namespace] = append(namespaces, state.Namespace), state
		}
	}
	return mongo.EachOf(ctx, namespaces, func(ctx context.Context, namespace keyspace.Namespace) (T, error) {
		return read(ctx, states[namespace])
	})
}
