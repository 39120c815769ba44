package cluster

import (
	"context"
	"fmt"
	"time"

	"go.mongodb.org/mongo-driver/v2/bson"
	"go.mongodb.org/mongo-driver/v2/mongo/options"

	"github.com/mongoshard/terraform-provider-mongoshard/internal/change"
)

// ReplicaSet reads the configuration and status of a shard, of
// change.ConfigServers or, for "", of the set that the URI leads to. It asks
// the primary or, if there is none, another member.
func (c *Client) ReplicaSet(ctx context.Context, shard string) (change.ReplicaSet, error) {
	config, err := askSet[configReply](ctx, c, shard, command("replSetGetConfig"), anyMember)
	if err != nil {
		return change.ReplicaSet{}, err
	}
	return c.withStatus(ctx, shard, config.Config)
}

// primaryView is ReplicaSet for planning a change: it waits out an election.
func (c *Client) primaryView(ctx context.Context, shard string) (set change.ReplicaSet, committed bool, err error) {
	config, err := askSet[configReply](ctx, c, shard, command("replSetGetConfig", bson.E{Key: "commitmentStatus", Value: true}))
	if err == nil {
		set, err = c.withStatus(ctx, shard, config.Config)
	}
	return set, config.Committed, err
}

type configReply struct {
	Config    bson.Raw `bson:"config"`
	Committed bool     `bson:"commitmentStatus"`
}

type statusReply struct {
	Members []struct {
		ID    int    `bson:"_id"`
		State string `bson:"stateStr"`
		// Health is -1 until the first heartbeat has been answered or has failed.
		Health  float64   `bson:"health"`
		Applied time.Time `bson:"optimeDate"`
		Message string    `bson:"lastHeartbeatMessage"`
	} `bson:"members"`
}

func (c *Client) withStatus(ctx context.Context, shard string, config bson.Raw) (change.ReplicaSet, error) {
	reply, err := askSet[statusReply](ctx, c, shard, command("replSetGetStatus"), anyMember)
	if err != nil {
		return change.ReplicaSet{}, err
	}
	var newest time.Time
	for _, member := range reply.Members {
		if member.Applied.After(newest) {
			newest = member.Applied
		}
	}
	statuses := make(map[int]change.MemberStatus, len(reply.Members))
	for _, member := range reply.Members {
		status := change.MemberStatus{State: member.State, Down: member.Health == 0, Message: member.Message}
		// Arbiters, and members that are down or have yet to sync, report no position.
		if member.Applied.Unix() > 0 {
			status.Lag = newest.Sub(member.Applied)
		}
		statuses[member.ID] = status
	}
	return change.ParseReplicaSet(config, statuses)
}

// askSet is ask for the admin database of one replica set.
func askSet[T any](ctx context.Context, c *Client, shard string, request bson.D, how ...options.Lister[options.RunCmdOptions]) (reply T, err error) {
	driver, err := c.setClient(ctx, shard)
	if err != nil {
		return reply, err
	}
	reply, err = persist(ctx, func(ctx context.Context) (reply T, err error) {
		err = driver.Database("admin").RunCommand(ctx, request, how...).Decode(&reply)
		return reply, err
	})
	if err != nil {
		return reply, fmt.Errorf("%s: %w", request[0].Key, c.explainDenial(err, &change.Target{Shard: shard}, "admin", request))
	}
	return reply, nil
}
