package mongo

import (
	"context"
	"fmt"
	"slices"
	"time"

	"go.mongodb.org/mongo-driver/v2/bson"
	"go.mongodb.org/mongo-driver/v2/mongo/options"

	"github.com/mongoshard/terraform-provider-mongoshard/internal/catalog"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/plan"
)

// ShardReplicas is ReplicaSet with its error kept beside it.
func (c *Client) ShardReplicas(ctx context.Context, shard string) catalog.ShardReplicas {
	set, err := c.ReplicaSet(ctx, shard)
	return catalog.ShardReplicas{Shard: shard, ReplicaSet: set, Err: err}
}

// Endpoint is how other clients reach what the URI leads to.
func (c *Client) Endpoint(ctx context.Context) (catalog.Endpoint, error) {
	if _, err := c.open(ctx); err != nil {
		return catalog.Endpoint{}, err
	}
	// Hosts from an SRV record come in any order.
	return catalog.Endpoint{Hosts: slices.Sorted(slices.Values(c.options.Hosts)), TLS: c.options.TLSConfig != nil}, nil
}

// ReplicaSet reads the configuration and status of a shard, of
// catalog.ConfigServers or, for "", of the set that the URI leads to. It asks
// the primary or, if there is none, another member.
func (c *Client) ReplicaSet(ctx context.Context, shard string) (catalog.ReplicaSet, error) {
	config, err := AskSet[configReply](ctx, c, shard, Command("replSetGetConfig"), anyMember)
	if err != nil {
		return catalog.ReplicaSet{}, err
	}
	return c.withStatus(ctx, shard, config.Config)
}

// PrimaryView is ReplicaSet for planning a change: it waits out an election.
func (c *Client) PrimaryView(ctx context.Context, shard string) (set catalog.ReplicaSet, committed bool, err error) {
	config, err := AskSet[configReply](ctx, c, shard, Command("replSetGetConfig", bson.E{Key: "commitmentStatus", Value: true}))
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
	Term    int64 `bson:"term"`
	Members []struct {
		ID    int    `bson:"_id"`
		State string `bson:"stateStr"`
		// Health is -1 until the first heartbeat has been answered or has failed.
		Health  float64   `bson:"health"`
		Applied time.Time `bson:"optimeDate"`
		Message string    `bson:"lastHeartbeatMessage"`
	} `bson:"members"`
}

func (c *Client) withStatus(ctx context.Context, shard string, config bson.Raw) (catalog.ReplicaSet, error) {
	reply, err := AskSet[statusReply](ctx, c, shard, Command("replSetGetStatus"), anyMember)
	if err != nil {
		return catalog.ReplicaSet{}, err
	}
	return reply.joinedTo(config)
}

func (reply statusReply) joinedTo(config bson.Raw) (catalog.ReplicaSet, error) {
	var newest time.Time
	for _, member := range reply.Members {
		if member.Applied.After(newest) {
			newest = member.Applied
		}
	}
	statuses := make(map[int]catalog.MemberStatus, len(reply.Members))
	for _, member := range reply.Members {
		status := catalog.MemberStatus{State: member.State, Down: member.Health == 0, Message: member.Message}
		// Arbiters, and members that are down or have yet to sync, report no position.
		if member.Applied.Unix() > 0 {
			status.Lag = newest.Sub(member.Applied)
		}
		statuses[member.ID] = status
	}
	return catalog.ParseReplicaSet(config, statuses)
}

// AskSet is ask for the admin database of one replica set.
func AskSet[T any](ctx context.Context, c *Client, shard string, request bson.D, how ...options.Lister[options.RunCmdOptions]) (T, error) {
	return askSet[T](ctx, c, shard, "admin", request, how...)
}

func askSet[T any](ctx context.Context, c *Client, shard, database string, request bson.D, how ...options.Lister[options.RunCmdOptions]) (reply T, err error) {
	driver, err := c.setClient(ctx, shard)
	if err != nil {
		return reply, err
	}
	reply, err = retryRead(ctx, func(ctx context.Context) (reply T, err error) {
		err = driver.Database(database).RunCommand(ctx, request, how...).Decode(&reply)
		return reply, err
	})
	if err != nil {
		return reply, fmt.Errorf("%s: %w", request[0].Key, c.explainDenial(err, &plan.Target{Shard: shard}, database, request))
	}
	return reply, nil
}
