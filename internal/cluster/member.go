package cluster

import (
	"context"
	"errors"
	"maps"
	"slices"
	"sync"

	"go.mongodb.org/mongo-driver/v2/bson"
	"go.mongodb.org/mongo-driver/v2/mongo"

	"github.com/mongoshard/terraform-provider-mongoshard/internal/change"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/keyspace"
)

// memberGoals lets the resources of one run see each other's plans, since
// changes that are each safe can together cost a set its majority.
type memberGoals struct {
	mutex sync.Mutex
	byID  map[string]change.MemberGoal
}

func (g *memberGoals) announce(goal change.MemberGoal) {
	g.mutex.Lock()
	defer g.mutex.Unlock()
	if g.byID == nil {
		g.byID = make(map[string]change.MemberGoal)
	}
	g.byID[goal.ImportID()] = goal
}

func (g *memberGoals) besides(goal change.MemberGoal) (others []change.MemberGoal) {
	g.mutex.Lock()
	defer g.mutex.Unlock()
	for _, id := range slices.Sorted(maps.Keys(g.byID)) {
		if id != goal.ImportID() {
			others = append(others, g.byID[id])
		}
	}
	return others
}

// MemberSet reads the replica set that a member belongs to, as its primary sees
// it. Set is nil if the cluster has no such shard.
func (c *Client) MemberSet(ctx context.Context, shard string) (change.MemberState, error) {
	var state change.MemberState
	set, committed, err := c.primaryView(ctx, shard)
	if err == nil {
		state.Set, state.Committed = &set, committed
	} else if !errors.Is(err, errNoShard) {
		return state, err
	}
	if shard == "" {
		return state, nil
	}
	state.Topology, err = c.Topology(ctx)
	return state, err
}

// Member reads all that it takes to plan the way to a goal, and makes the goal
// known to the run's other resources. With join, it also asks a host that is no member.
func (c *Client) Member(ctx context.Context, goal change.MemberGoal, join bool) (change.MemberState, error) {
	c.goals.announce(goal)
	state, err := c.MemberSet(ctx, goal.Shard)
	if err != nil || state.Set == nil || state.Set.Meets(goal) {
		return state, err
	}
	if _, isMember := state.Set.Member(goal.Host); join && !isMember {
		state.Newcomer = c.greet(ctx, goal.Host)
	}
	if goal.Discoverable() && goal.Priority == 0 && !goal.Leaves {
		state.OtherShards = c.shardsBesides(ctx, goal.Shard, state.Topology)
	}
	state.DefaultConcern, err = c.defaultWriteConcern(ctx, goal.Shard)
	// This comes last, so that it has the resources that are being planned side by side.
	state.Siblings = c.goals.besides(goal)
	return state, err
}

// greet does not log in: a server has no users until it has joined its set.
func (c *Client) greet(ctx context.Context, host string) (newcomer change.Newcomer) {
	ctx, cancel := Within(ctx, readLimit)
	defer cancel()
	err := c.onHost(ctx, host, nil, func(admin *mongo.Database) error { return admin.RunCommand(ctx, command("hello")).Decode(&newcomer) })
	newcomer.Err = err
	return newcomer
}

func (c *Client) shardsBesides(ctx context.Context, shard string, topology change.Topology) []change.ShardReplicas {
	names := slices.DeleteFunc(topology.Names(), func(name string) bool { return name == shard })
	return allAtOnce(names, func(name string) change.ShardReplicas { return c.shardReplicas(ctx, name) })
}

func (c *Client) shardReplicas(ctx context.Context, shard string) change.ShardReplicas {
	set, err := c.ReplicaSet(ctx, shard)
	return change.ShardReplicas{Shard: shard, ReplicaSet: set, Err: err}
}

func (c *Client) defaultWriteConcern(ctx context.Context, shard string) (change.DefaultWriteConcern, error) {
	type defaults struct {
		Concern struct{ W bson.RawValue } `bson:"defaultWriteConcern"`
		Source  string                    `bson:"defaultWriteConcernSource"`
	}
	var (
		reply defaults
		err   error
	)
	// A shard does not know the cluster's default.
	if request := command("getDefaultRWConcern"); shard == "" {
		reply, err = askSet[defaults](ctx, c, shard, request)
	} else {
		reply, err = ask[defaults](ctx, c, "admin", request)
	}
	if hasCode(err, codeNoDefaultsOnShard) {
		// The URI leads straight to a shard, so the server is left to judge.
		return change.DefaultWriteConcern{Explicit: true}, nil
	}
	members, _ := keyspace.WholeNumber(reply.Concern.W)
	return change.DefaultWriteConcern{Explicit: reply.Source == "global", Members: members}, err
}

// Entrance is how other clients reach what the URI leads to.
func (c *Client) Entrance(ctx context.Context) (change.Entrance, error) {
	if _, err := c.open(ctx); err != nil {
		return change.Entrance{}, err
	}
	// Hosts from an SRV record come in any order.
	return change.Entrance{Hosts: slices.Sorted(slices.Values(c.options.Hosts)), TLS: c.options.TLSConfig != nil}, nil
}
