package mongo

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"sync"

	"go.mongodb.org/mongo-driver/v2/bson"
	"go.mongodb.org/mongo-driver/v2/mongo"
	"go.mongodb.org/mongo-driver/v2/mongo/options"

	"github.com/mongoshard/terraform-provider-mongoshard/internal/catalog"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/plan"
)

// ErrNoShard is the answer for a name that is no shard's.
var ErrNoShard = errors.New("the cluster has no such shard")

// setClients holds one connection for each replica set, by shard name.
type setClients struct {
	mutex   sync.Mutex
	byShard map[string]func() (*mongo.Client, error)
}

func (s *setClients) find(shard string) func() (*mongo.Client, error) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	return s.byShard[shard]
}

// keep has connect run at most once for a shard. A failure is kept, as it is for mongos.
func (s *setClients) keep(shard string, connect func() (*mongo.Client, error)) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if s.byShard == nil {
		s.byShard = make(map[string]func() (*mongo.Client, error))
	}
	if s.byShard[shard] == nil {
		s.byShard[shard] = sync.OnceValues(connect)
	}
}

// setClient is the connection to a shard, to the config servers or, for "", to the URI's own set.
func (c *Client) setClient(ctx context.Context, shard string) (*mongo.Client, error) {
	if c.sets.find(shard) == nil {
		seed, err := c.seedOf(ctx, shard)
		if err != nil {
			return nil, err
		}
		// The connection serves other resources too, so this one's time limit must not end it.
		c.sets.keep(shard, func() (*mongo.Client, error) { return c.connectToSet(context.WithoutCancel(ctx), shard, seed) })
	}
	return c.sets.find(shard)()
}

// seedOf is "set/host:port,host:port". It may lack hidden members.
func (c *Client) seedOf(ctx context.Context, shard string) (string, error) {
	if _, err := c.open(ctx); err != nil {
		return "", err
	}
	switch {
	case !c.server.isRouter() && c.server.SetName == "":
		return "", errors.New("the provider's uri leads to a server that is in no replica set. Point it at mongos or at an initiated replica set")
	case c.server.isRouter() && shard == "":
		return "", plan.Refuse("shard", "Missing shard", "The provider's uri leads to mongos, so name the member's shard. Its import ID is shard/host.")
	case !c.server.isRouter() && shard != "":
		return "", plan.Refuse("shard", "No shard named "+shard, "The provider's uri leads to the replica set %s, not to mongos. Omit shard.", c.server.SetName)
	case shard == "":
		return c.server.SetName + "/" + strings.Join(c.server.Hosts, ","), nil
	}
	topology, err := c.Topology(ctx)
	if entry, found := topology.Shard(shard); found || err != nil {
		return entry.Host, err
	}
	if shard != catalog.ConfigServers {
		return "", ErrNoShard
	}
	shardMap, err := Ask[struct{ Map map[string]string }](ctx, c, "admin", Command("getShardMap"))
	return shardMap.Map[shard], err
}

func (c *Client) connectToSet(ctx context.Context, shard, seed string) (*mongo.Client, error) {
	name, hosts, _ := strings.Cut(seed, "/")
	setOptions := optionsFor(c.options, strings.Split(hosts, ",")...).SetReplicaSet(name)
	setOptions.Auth = c.credentialFor(shard)
	driver, err := mongo.Connect(setOptions)
	if err == nil {
		ctx, cancel := CancelAfter(ctx, readLimit)
		defer cancel()
		err = driver.Database("admin").RunCommand(ctx, Command("ping"), anyMember).Err()
	}
	switch {
	case err == nil:
		return driver, nil
	case isFailedLogin(err) && hasOwnUsers(shard):
		return nil, fmt.Errorf("cannot log in to shard %s. Users that are made through mongos do not exist on shards: create a shard-local user with the role clusterManager on this shard's primary, and give it as the provider's shard_auth. On a shard that has no user yet, applying its mongoshard_replica_set does that: %w", shard, err)
	}
	return nil, fmt.Errorf("cannot reach or log in to the replica set %s. Its members must be reachable under their own names, directly or through proxy_url: %w", seed, err)
}

// hasOwnUsers is false for the config servers, which hold the users of mongos.
func hasOwnUsers(shard string) bool { return shard != "" && shard != catalog.ConfigServers }

func (c *Client) credentialFor(shard string) *options.Credential {
	return c.credential(AccessTo(shard))
}

// AccessTo is the login for a shard, for the config servers or, for "", for what the URI leads to.
func AccessTo(shard string) catalog.Access {
	if hasOwnUsers(shard) {
		return catalog.ShardLogin
	}
	return catalog.MainLogin
}

func (c *Client) sendToSet(ctx context.Context, step plan.Step) error {
	target := step.Target
	send := func(driver *mongo.Client) error {
		return driver.Database(step.Database).RunCommand(ctx, step.Command).Err()
	}
	if target.Access != 0 {
		err := c.onServer(ctx, target.Host, target.Access, send)
		if step.Name() == "replSetStepUp" && HasCode(err, codeElectionFailed) {
			return nil // The others were not ready to vote. The next round calls another.
		}
		return err
	}
	driver, err := c.setClient(ctx, target.Shard)
	if err != nil {
		return err
	}
	if target.Host != "" {
		return c.onHost(ctx, target.Host, AccessTo(target.Shard), send)
	}
	return send(driver)
}

// TargetOf is where commands go that a shard's primary is to take or, for "",
// that mongos and a plain replica set both understand. It is nil for mongos.
func (c *Client) TargetOf(ctx context.Context, shard string) (*plan.Target, error) {
	if _, err := c.open(ctx); err != nil || shard == "" && c.server.isRouter() {
		return nil, err
	}
	_, err := c.setClient(ctx, shard)
	return &plan.Target{Shard: shard}, err
}

// AskAt is Ask for what TargetOf gave.
func AskAt[T any](ctx context.Context, c *Client, target *plan.Target, database string, request bson.D) (T, error) {
	if target == nil {
		return Ask[T](ctx, c, database, request)
	}
	return askSet[T](ctx, c, target.Shard, database, request)
}
