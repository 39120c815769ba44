package placement

import (
	"context"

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
