package topology

import (
	"context"
	"errors"
	"slices"

	"github.com/mongoshard/terraform-provider-mongoshard/internal/catalog"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/keyspace"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/mongo"
)

// observeMemberSet reads the replica set that a member belongs to, as its primary sees
// it. Set is nil if the cluster has no such shard.
func observeMemberSet(ctx context.Context, c *mongo.Client, shard string) (memberState, error) {
	var state memberState
	set, committed, err := c.PrimaryView(ctx, shard)
	if err == nil {
		state.Set, state.Committed = &set, committed
	} else if !errors.Is(err, mongo.ErrNoShard) {
		return state, err
	}
	if shard == "" {
		return state, nil
	}
	state.Topology, err = c.Topology(ctx)
	return state, err
}

// observeMember reads all that it takes to plan the way to a goal. With join, it also asks a host that is no member.
func observeMember(ctx context.Context, c *mongo.Client, goal memberGoal, join bool) (memberState, error) {
	state, err := observeMemberSet(ctx, c, goal.Shard)
	if err != nil || state.Set == nil || meetsGoal(*state.Set, goal) {
		return state, err
	}
	if _, isMember := state.Set.Member(goal.Host); join && !isMember {
		if state.Newcomer, err = c.Outsider(ctx, goal.Host); err != nil {
			return state, err
		}
	}
	if goal.Discoverable() && goal.Priority == 0 && !goal.Leaves {
		state.OtherShards = shardsBesides(ctx, c, goal.Shard, state.Topology)
	}
	state.DefaultConcern, err = defaultWriteConcern(ctx, c)
	return state, err
}

func shardsBesides(ctx context.Context, c *mongo.Client, shard string, topology catalog.Topology) []catalog.ShardReplicas {
	names := slices.DeleteFunc(topology.Names(), func(name string) bool { return name == shard })
	return mongo.AllAtOnce(names, func(name string) catalog.ShardReplicas { return c.ShardReplicas(ctx, name) })
}

func defaultWriteConcern(ctx context.Context, c *mongo.Client) (DefaultWriteConcern, error) {
	defaults, err := c.ConcernDefaults(ctx)
	if mongo.HasCode(err, mongo.CodeNoDefaultsOnShard) {
		// The URI leads straight to a shard, so the server is left to judge.
		return DefaultWriteConcern{Explicit: true}, nil
	}
	members, _ := keyspace.WholeNumber(defaults.Write.W)
	name, _ := defaults.Write.W.StringValueOK()
	return DefaultWriteConcern{Explicit: defaults.WriteIsSet(), Members: members, Name: name}, err
}
