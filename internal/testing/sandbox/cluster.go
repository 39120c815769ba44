// Package sandbox runs real MongoDB clusters and Terraform CLIs on loopback,
// for the demo, the tests and the benchmarks.
package sandbox

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"time"

	"go.mongodb.org/mongo-driver/v2/bson"
	"go.mongodb.org/mongo-driver/v2/mongo"
	"golang.org/x/sync/errgroup"
)

// Options describe a cluster. Its shards are named shard0, shard1 and so on.
type Options struct {
	// Shards are added to the cluster.
	Shards int
	// Spares are more replica sets, ready to be added.
	Spares int
	// Members is the size of every replica set. Zero means one.
	Members int
	// ShardMembers are the sizes of the first shards, in place of Members.
	ShardMembers []int
	// Secured makes every server demand TLS, a client certificate and a login.
	Secured bool
	// Unencrypted leaves TLS out of Secured, so that a Tap can read the traffic.
	Unencrypted bool
	// LocalhostException leaves that way in open. Without it, a test's client stands for another machine.
	LocalhostException bool
	// Booted only starts the processes: no set is initiated, and mongos waits for its config servers.
	Booted bool
	// ConfigShard has the config servers, as the shard "config", take the place of shard0 (8.0+).
	ConfigShard bool
	// ShortTimers makes reshards and drains take seconds, not minutes.
	ShortTimers bool
}

// Cluster is a running cluster.
type Cluster struct {
	Config *ReplicaSet
	// Shards has the added shards, then the spares.
	Shards []*ReplicaSet
	Router *Process
	// Client is connected to the router.
	Client *mongo.Client
	// Security is nil unless the cluster is secured.
	Security *Security

	dir     string
	routers []*Process
}

// Start runs a cluster whose files are in a new folder under parent.
func Start(ctx context.Context, parent string, wanted Options) (*Cluster, error) {
	dir, err := prepare(ctx, parent)
	if err != nil {
		return nil, err
	}
	c := &Cluster{Config: &ReplicaSet{Name: "config"}, dir: dir}
	if err := c.start(ctx, wanted); err != nil {
		c.kill() // The logs stay, since the error names them.
		return nil, err
	}
	return c, nil
}

// prepare makes a folder for servers. Any install happens here, before they start side by side.
func prepare(ctx context.Context, parent string) (dir string, err error) {
	if _, err := Server(ctx, "mongod"); err != nil {
		return "", err
	}
	return os.MkdirTemp(parent, "cluster-")
}

// URI reaches the router.
func (c *Cluster) URI() string { return "mongodb://" + c.Router.Host }

func (c *Cluster) start(ctx context.Context, wanted Options) (err error) {
	if c.Security, err = newSecurity(c.dir, wanted); err != nil {
		return err
	}
	size := max(wanted.Members, 1)
	group, starting := errgroup.WithContext(ctx)
	group.Go(func() error {
		if err := c.Config.start(starting, c.dir, size, wanted.Booted, c.Security, "--configsvr"); err != nil {
			return err
		}
		if wanted.ShortTimers && !wanted.Booted {
			if err := c.shortenTimers(starting); err != nil {
				return err
			}
		}
		return c.startRouter(starting, wanted.Booted)
	})
	for i := range wanted.Shards + wanted.Spares {
		if i == 0 && wanted.ConfigShard {
			c.Shards = append(c.Shards, c.Config)
			continue
		}
		shard := &ReplicaSet{Name: "shard" + strconv.Itoa(i)}
		c.Shards = append(c.Shards, shard)
		members := size
		if i < len(wanted.ShardMembers) {
			members = wanted.ShardMembers[i]
		}
		group.Go(func() error { return shard.start(starting, c.dir, members, wanted.Booted, c.Security, "--shardsvr") })
	}
	if err := group.Wait(); err != nil || wanted.Booted {
		return err
	}

	for _, shard := range c.Shards[:wanted.Shards] {
		command := bson.D{{Key: "addShard", Value: shard.Seed()}, {Key: "name", Value: shard.Name}}
		if shard == c.Config {
			command = bson.D{{Key: "transitionFromDedicatedConfigServer", Value: 1}}
		}
		if err := c.Client.Database("admin").RunCommand(ctx, command).Err(); err != nil {
			return err
		}
	}
	return nil
}

// SpareRouter is one more mongos, which is yet to be started, and is stopped with the cluster.
func (c *Cluster) SpareRouter(ctx context.Context) (*Process, error) {
	dir := filepath.Join(c.dir, "router-"+strconv.Itoa(len(c.routers)))
	router, err := newProcess(ctx, "mongos", dir, append(c.Security.serverArgs(), "--configdb", c.Config.Seed())...)
	c.routers = append(c.routers, router)
	return router, err
}

func (c *Cluster) startRouter(ctx context.Context, booted bool) (err error) {
	if c.Router, err = c.SpareRouter(ctx); err != nil {
		return err
	}
	start := c.Router.Start
	if booted {
		start = c.Router.launch
	}
	if err = start(ctx); err != nil {
		return err
	}
	c.Client, err = c.Security.connect(c.URI())
	return err
}

// Rebuild starts every server again with no data, as Booted has them.
func (c *Cluster) Rebuild(ctx context.Context) error {
	c.Router.Kill()
	members := slices.Clone(c.Config.Members)
	for _, shard := range c.Shards {
		members = append(members, shard.Members...)
	}
	for _, member := range members {
		member.Kill()
	}
	var group errgroup.Group
	for _, member := range members {
		group.Go(func() error {
			data := filepath.Dir(member.log)
			return cmp.Or(os.RemoveAll(data), os.MkdirAll(data, 0o750), member.Start(ctx))
		})
	}
	return cmp.Or(group.Wait(), c.Router.launch(ctx))
}

// Stop ends every process and deletes the data.
func (c *Cluster) Stop() error {
	if c == nil {
		return nil
	}
	c.kill()
	return os.RemoveAll(c.dir)
}

func (c *Cluster) kill() {
	disconnect(c.Client)
	for _, router := range c.routers {
		router.Kill()
	}
	for _, shard := range c.Shards {
		shard.Stop()
	}
	c.Config.Stop()
}

func disconnect(client *mongo.Client) {
	if client != nil {
		ctx, cancel := context.WithTimeout(context.Background(), time.Second)
		defer cancel()
		_ = client.Disconnect(ctx) // Its server is about to be killed.
	}
}
