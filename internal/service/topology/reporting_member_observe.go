package topology

import (
	"context"
	"errors"
	"slices"

	"go.mongodb.org/mongo-driver/v2/bson"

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
		state.Candidate = c.Hello(ctx, goal.Host)
	}
	if goal.Discoverable() && goal.Priority == 0 && !goal.Leaves {
		state.OtherShards = shardsBesides(ctx, c, goal.Shard, state.Topology)
	}
	state.DefaultConcern, err = defaultWriteConcern(ctx, c, goal.Shard)
	return state, err
}

func shardsBesides(ctx context.Context, c *mongo.Client, shard string, topology catalog.Topology) []catalog.ShardReplicas {
	names := slices.DeleteFunc(topology.Names(), func(name string) bool { return name == shard })
	return mongo.AllAtOnce(names, func(name string) catalog.ShardReplicas { return c.ShardReplicas(ctx, name) })
}

func defaultWriteConcern(ctx context.Context, c *mongo.Client, shard string) (DefaultWriteConcern, error) {
	type defaults struct {
		Concern struct{ W bson.RawValue } `bson:"defaultWriteConcern"`
		Source  string                    `bson:"defaultWriteConcernSource"`
	}
	var (
		reply defaults
		err   error
	)
	// A shard does not know the cluster's default.
	if request := mongo.Command("getDefaultRWConcern"); shard == "" {
		reply, err = mongo.AskSet[defaults](ctx, c, shard, request)
	} else {
		reply, err = mongo.Ask[defaults](ctx, c, "admin", request)
	}
	if mongo.HasCode(err, mongo.CodeNoDefaultsOnShard) {
		// The URI leads straight to a shard, so the server is left to judge.
		return DefaultWriteConcern{Explicit: true}, nil
	}
	members, _ := keyspace.WholeNumber(reply.Concern.W)
	return DefaultWriteConcern{Explicit: reply.Source == "global", Members: members}, err
}
