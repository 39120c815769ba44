// Package mongo is the provider's only contact with MongoDB: it connects, reads what
// a cluster holds, and runs planned steps.
package mongo

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"sync"

	"go.mongodb.org/mongo-driver/v2/bson"
	"go.mongodb.org/mongo-driver/v2/mongo"
	"go.mongodb.org/mongo-driver/v2/mongo/options"
	"go.mongodb.org/mongo-driver/v2/mongo/readpref"
	"golang.org/x/sync/semaphore"
)

// Client serves one Terraform run. It connects when it is first used.
type Client struct {
	settings Settings
	// name marks the connections, so that other runs can tell whether this one is alive.
	name       string
	sets       setClients
	resharding sync.Mutex
	reading    *semaphore.Weighted

	opening sync.Once
	options *options.ClientOptions
	driver  *mongo.Client
	server  serverInfo
	openErr error

	identifying sync.Mutex
	id          string
}

type serverInfo struct {
	Msg     string   `bson:"msg"`
	SetName string   `bson:"setName"`
	Hosts   []string `bson:"hosts"`
	Version Version  `bson:"-"`
}

func (s serverInfo) isRouter() bool { return s.Msg == "isdbgrid" }

// anyMember lets a command through while a replica set is between primaries.
var anyMember = options.RunCmd().SetReadPreference(readpref.PrimaryPreferred())

// New makes a client without connecting.
func New(settings Settings) *Client {
	return &Client{settings: settings, name: rand.Text()[:10], reading: semaphore.NewWeighted(readsAtOnce)}
}

// open connects once. A failure is kept, so that many resources do not each wait for it.
func (c *Client) open(ctx context.Context) (*mongo.Client, error) {
	c.opening.Do(func() { c.openErr = c.connect(ctx) })
	return c.driver, c.openErr
}

func (c *Client) connect(ctx context.Context) (err error) {
	if c.options, err = c.settings.clientOptions(); err != nil {
		return err
	}
	if c.driver, err = mongo.Connect(c.options.SetDriverInfo(&options.DriverInfo{Name: c.name})); err != nil {
		return fmt.Errorf("the provider's uri cannot be used: %w", err)
	}
	ctx, cancel := CancelAfter(ctx, readLimit)
	defer cancel()
	admin := c.driver.Database("admin")
	var build struct {
		Version []int `bson:"versionArray"`
	}
	if err = admin.RunCommand(ctx, Command("hello"), anyMember).Decode(&c.server); err == nil {
		err = c.explainDenial(admin.RunCommand(ctx, Command("buildInfo"), anyMember).Decode(&build), nil, "admin", Command("buildInfo"))
	}
	if err != nil {
		return fmt.Errorf("cannot reach or log in to the cluster; check the provider's uri, credentials, tls and proxy_url: %w", err)
	}
	c.server.Version = versionOf(build.Version)
	return c.server.Version.require(Sharding)
}

// router is the connection, provided that it is to mongos.
func (c *Client) router(ctx context.Context) (*mongo.Client, error) {
	driver, err := c.open(ctx)
	if err == nil && !c.server.isRouter() {
		return nil, errors.New("mongos is needed: the provider's uri leads to a mongod, such as a replica set or one shard. Point it at the cluster's mongos routers")
	}
	return driver, err
}

// Command starts a command that takes no argument of its own.
func Command(name string, options ...bson.E) bson.D {
	return append(bson.D{{Key: name, Value: 1}}, options...)
}
