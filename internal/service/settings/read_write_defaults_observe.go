package settings

import (
	"context"
	"errors"
	"slices"

	"github.com/mongoshard/terraform-provider-mongoshard/internal/catalog"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/mongo"
)

// observe reads the replica sets only for a write concern that one of them might not meet.
func (s defaultsSpec) observe(ctx context.Context, c *mongo.Client) (now defaultsState, err error) {
	if now.Target, err = c.TargetOf(ctx, ""); err != nil {
		return now, err
	}
	stored, err := c.ConcernDefaults(ctx)
	if now.Stored = defaultsOf(stored); err != nil || slices.Contains([]string{"", "1", majority, now.Stored.Write.W}, s.Write.W) {
		return now, err
	}
	now.Sets, err = readSets(ctx, c, true, true)
	return now, err
}

// readSets reads the shards, the config servers or both. If the URI leads to a replica set, it reads that.
func readSets(ctx context.Context, c *mongo.Client, shards, configServers bool) ([]catalog.ShardReplicas, error) {
	target, err := c.TargetOf(ctx, "")
	var names []string
	switch {
	case err != nil:
		return nil, err
	case target != nil:
		names, configServers = []string{""}, false
	case shards:
		topology, err := c.Topology(ctx)
		if err != nil {
			return nil, err
		}
		names = topology.Names()
	}
	if configServers && !slices.Contains(names, catalog.ConfigServers) {
		names = append(names, catalog.ConfigServers)
	}
	sets := mongo.AllAtOnce(names, func(name string) catalog.ShardReplicas { return c.ShardReplicas(ctx, name) })
	for _, set := range sets {
		err = errors.Join(err, set.Err)
	}
	return sets, err
}
