package cluster

import (
	"context"

	"go.mongodb.org/mongo-driver/v2/bson"

	"github.com/mongoshard/terraform-provider-mongoshard/internal/change"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/keyspace"
)

// Drain reads what is on a shard, and what could keep it there.
func (c *Client) Drain(ctx context.Context, name string) (state change.DrainState, err error) {
	if state.Topology, err = c.Topology(ctx); err != nil {
		return state, err
	}
	if state.Balancer, err = c.Balancer(ctx); err != nil {
		return state, err
	}
	if state.Holdings, err = c.holdings(ctx, name); err != nil {
		return state, err
	}
	if state.UsedZones, err = c.distinctConfig(ctx, "tags", "tag", bson.D{}); err != nil {
		return state, err
	}
	if state.Databases, err = c.distinctConfig(ctx, "databases", "_id", doc("primary", name)); err != nil {
		return state, err
	}
	if shard, exists := state.Topology.Shard(name); exists && !shard.Draining {
		state.Bytes, err = c.bytesOn(ctx, name)
	}
	return state, err
}

func (c *Client) holdings(ctx context.Context, shard string) ([]change.Holding, error) {
	rows, err := c.tallyChunks(ctx, doc("shard", shard))
	holdings := make([]change.Holding, len(rows))
	for i, row := range rows {
		holdings[i] = change.Holding{
			Namespace: keyspace.UserNamespace(row.Collection.ID).String(),
			Chunks:    row.Chunks, Jumbo: row.Jumbo, Paused: row.Collection.NoBalance, Unsharded: row.Collection.Unsplittable,
		}
	}
	return holdings, err
}

func (c *Client) bytesOn(ctx context.Context, shard string) (total int64, err error) {
	listed, err := ask[struct {
		Databases []struct{ Shards map[string]int64 }
	}](ctx, c, "admin", command("listDatabases"))
	for _, database := range listed.Databases {
		total += database.Shards[shard]
	}
	return total, err
}
