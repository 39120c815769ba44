package topology

import (
	"context"
	"time"

	"go.mongodb.org/mongo-driver/v2/bson"

	"github.com/mongoshard/terraform-provider-mongoshard/internal/catalog"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/keyspace"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/mongo"
)

// observeDrain reads what is on a shard, and what could keep it there.
func observeDrain(ctx context.Context, c *mongo.Client, name string) (state drainState, err error) {
	if state.Topology, err = c.Topology(ctx); err != nil {
		return state, err
	}
	if state.Balancer, err = c.Balancer(ctx); err != nil {
		return state, err
	}
	if state.Holdings, err = observeHoldings(ctx, c, name); err != nil {
		return state, err
	}
	if state.UsedZones, err = c.DistinctConfig(ctx, "tags", "tag", bson.D{}); err != nil {
		return state, err
	}
	if state.Databases, err = c.DistinctConfig(ctx, "databases", "_id", mongo.Doc("primary", name)); err != nil {
		return state, err
	}
	observeDelays(ctx, c, name, &state)
	if shard, exists := state.Topology.Shard(name); exists && !shard.Draining {
		state.Bytes, err = bytesOn(ctx, c, name)
	}
	return state, err
}

func observeHoldings(ctx context.Context, c *mongo.Client, shard string) ([]Holding, error) {
	rows, err := c.TallyChunks(ctx, mongo.Doc("shard", shard))
	holdings := make([]Holding, len(rows))
	for i, row := range rows {
		holdings[i] = Holding{
			Namespace: keyspace.UserNamespace(row.Collection.ID).String(),
			Chunks:    row.Chunks, Jumbo: row.Jumbo, Paused: row.Collection.NoBalance, Unsharded: row.Collection.Unsplittable,
		}
	}
	return holdings, err
}

func bytesOn(ctx context.Context, c *mongo.Client, shard string) (total int64, err error) {
	listed, err := mongo.Ask[struct {
		Databases []struct{ Shards map[string]int64 }
	}](ctx, c, "admin", mongo.Command("listDatabases"))
	for _, database := range listed.Databases {
		total += database.Shards[shard]
	}
	return total, err
}

// greet waits only briefly, as the provider often has no route to a shard's members.
func greet(ctx context.Context, c *mongo.Client, host string) catalog.Candidate {
	ctx, cancel := mongo.CancelAfter(ctx, 500*time.Millisecond)
	defer cancel()
	return c.Hello(ctx, host)
}

// observeDelays reads what could hold up a drain. It only explains, so what cannot be read is left out.
func observeDelays(ctx context.Context, c *mongo.Client, name string, state *drainState) {
	if len(state.Balancer.Windows()) > 0 {
		ctx, cancel := mongo.CancelAfter(ctx, time.Second)
		defer cancel()
		if zone, err := c.ServerZone(ctx); err == nil {
			state.Clock = time.Now().In(zone)
		}
	}
	state.AwaitingCleanup, _ = c.RefusedForCleanup(ctx, name)
}
