// Package mongo is the provider's only contact with MongoDB: it connects, reads what
// a cluster holds, and runs planned steps.
package mongo

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"sync"
	"time"

	"go.mongodb.org/mongo-driver/v2/bson"
	"go.mongodb.org/mongo-driver/v2/mongo"
	"go.mongodb.org/mongo-driver/v2/mongo/options"
	"go.mongodb.org/mongo-driver/v2/mongo/readpref"
	"golang.org/x/sync/semaphore"
)

const (
	// startLimit is how long mongos may take to come up once its config servers have a primary.
	startLimit = 2 * time.Minute
	startPause = 100 * time.Millisecond
)

// Client serves one Terraform run. It connects when it is first used.
type Client struct {
	settings Settings
	// name marks the connections, so that other runs can tell whether this one is alive.
	name       string
	sets       setClients
	resharding sync.Mutex
	reading    *semaphore.Weighted
	servers    sync.Map // of *mongo.Client, by serverKey

	configuring sync.Once
	options     *options.ClientOptions
	optionsErr  error

	opening *semaphore.Weighted
	driver  *mongo.Client
	server  serverInfo
	openErr error
	// starting means that what the URI leads to may not be up yet.
	starting bool

	identifying sync.Mutex
	id          string
}

type serverInfo struct {
	Msg     string   `bson:"msg"`
	SetName string   `bson:"setName"`
	Hosts   []string `bson:"hosts"`
	Version Version  `bson:"-"`
}

// routerMsg is how mongos tells itself apart in hello.
const routerMsg = "isdbgrid"

func (s serverInfo) isRouter() bool { return s.Msg == routerMsg }

// anyMember lets a command through while a replica set is between primaries.
var anyMember = options.RunCmd().SetReadPreference(readpref.PrimaryPreferred())

// New makes a client without connecting.
func New(settings Settings) *Client {
	return &Client{settings: settings, name: rand.Text()[:10], reading: semaphore.NewWeighted(readsAtOnce), opening: semaphore.NewWeighted(1)}
}

// configure reads the settings, which takes a look-up for an SRV URI.
func (c *Client) configure() error {
	c.configuring.Do(func() {
		if c.options, c.optionsErr = c.settings.clientOptions(); c.optionsErr == nil {
			c.options.SetDriverInfo(&options.DriverInfo{Name: c.name})
		}
	})
	return c.optionsErr
}

// open connects once. A failure is kept, so that many resources do not each wait for it.
func (c *Client) open(ctx context.Context) (*mongo.Client, error) {
	if err := c.opening.Acquire(ctx, 1); err != nil {
		return nil, err
	}
	defer c.opening.Release(1)
	if c.driver != nil || c.openErr != nil {
		return c.driver, c.openErr
	}
	err := c.connect(ctx)
	for limit := time.Now().Add(startLimit); c.starting && IsTransient(err) && time.Now().Before(limit) && Sleep(ctx, startPause) == nil; {
		err = c.connect(ctx)
	}
	if ctx.Err() == nil {
		c.openErr = err
	}
	return c.driver, err
}

// ExpectStart says that the cluster has just got what it lacked to serve the
// provider. An earlier failure is forgotten, and the next use waits for mongos.
func (c *Client) ExpectStart(ctx context.Context) {
	if c.opening.Acquire(ctx, 1) == nil {
		defer c.opening.Release(1)
		c.openErr, c.starting = nil, true
	}
}

func (c *Client) connect(ctx context.Context) (err error) {
	if err := c.configure(); err != nil {
		return err
	}
	driver, err := mongo.Connect(c.options)
	if err != nil {
		return fmt.Errorf("the provider's uri cannot be used: %w", err)
	}
	if err = c.greet(ctx, driver.Database("admin")); err != nil {
		_ = driver.Disconnect(ctx) // It was of no use.
		return err
	}
	c.driver = driver
	return nil
}

// greet learns what the URI leads to.
func (c *Client) greet(ctx context.Context, admin *mongo.Database) (err error) {
	ctx, cancel := CancelAfter(ctx, readLimit)
	defer cancel()
	var build struct {
		Version []int `bson:"versionArray"`
	}
	err = admin.RunCommand(ctx, Command("hello"), anyMember).Decode(&c.server)
	// A secondary can answer before the primary is found, and before it has a login that was just created.
	if isFailedLogin(err) && c.options.ReplicaSet != nil && admin.RunCommand(ctx, Command("hello")).Decode(&c.server) == nil {
		err = nil
	}
	if err == nil {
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
