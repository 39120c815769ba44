package placement

import (
	"context"
	"slices"

	"github.com/mongoshard/terraform-provider-mongoshard/internal/catalog"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/keyspace"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/mongo"
)

// observeZone reads a zone's shards and the collections that use it.
func observeZone(ctx context.Context, c *mongo.Client, name string) (zoneState, error) {
	var state zoneState
	err := mongo.Together(ctx, mongo.Into(&state.Topology, c.Topology), func(ctx context.Context) (err error) {
		state.UsedBy, err = c.DistinctConfig(ctx, "tags", "ns", mongo.Doc("tag", name))
		return err
	})
	for i, stored := range state.UsedBy {
		state.UsedBy[i] = keyspace.UserNamespace(stored).String()
	}
	return state, err
}

// observe also reads the collections whose empty ranges are on a shard that leaves the zone.
func (s zoneSpec) observe(ctx context.Context, c *mongo.Client) (zoneState, error) {
	state, err := observeZone(ctx, c, s.Name)
	if err != nil || !s.MoveEmpty || len(catalog.Without(state.Topology.InZone(s.Name).Names(), s.Shards)) == 0 {
		return state, err
	}
	state.Collections, err = mongo.InParallel(ctx, state.UsedBy, func(ctx context.Context, name string) (catalog.CollectionState, error) {
		now, err := c.Collection(ctx, keyspace.UserNamespace(name), mongo.Contents, mongo.ZoneRanges, mongo.Chunks, mongo.BalancerSettings)
		if err != nil || now.Sharding == nil {
			return now, err
		}
		now.Topology = s.appliedTo(state.Topology)
		err = c.Probe(ctx, &now, now.Sharding.Key, RangeDiff{result: s.rangesIn(now)}.arriving(now))
		return now, err
	})
	state.Collections = slices.DeleteFunc(state.Collections, func(now catalog.CollectionState) bool { return now.Sharding == nil })
	return state, err
}
