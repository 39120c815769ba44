package mongo

import (
	"cmp"
	"context"
	"fmt"
	"net"
	"strings"

	"go.mongodb.org/mongo-driver/v2/bson"
	"go.mongodb.org/mongo-driver/v2/mongo"
	"go.mongodb.org/mongo-driver/v2/mongo/options"

	"github.com/mongoshard/terraform-provider-mongoshard/internal/catalog"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/plan"
)

const (
	codeRemovedMember     = 93
	codeNotYetInitialized = 94
	codeElectionFailed    = 125
)

type serverKey struct {
	host   string
	access catalog.Access
}

// connectDirectly leads to one server, whatever its state.
func (c *Client) connectDirectly(host string, access catalog.Access) (*mongo.Client, error) {
	serverOptions := optionsFor(c.options, host).SetDirect(true)
	serverOptions.Auth = c.credential(access)
	return mongo.Connect(serverOptions)
}

// onHost lends use a connection to one server, and closes it afterwards.
func (c *Client) onHost(ctx context.Context, host string, access catalog.Access, use func(*mongo.Client) error) error {
	driver, err := c.connectDirectly(host, access)
	if err != nil {
		return err
	}
	err = use(driver)
	_ = driver.Disconnect(ctx) // The answer is in, whatever becomes of the connection.
	return err
}

// onServer is onHost for a server that is asked often. The
// connection is kept once it has worked: a refused login may be created later in the run.
func (c *Client) onServer(ctx context.Context, host string, access catalog.Access, use func(*mongo.Client) error) error {
	if err := c.configure(); err != nil {
		return err
	}
	key := serverKey{host, access}
	if kept, found := c.servers.Load(key); found {
		return use(kept.(*mongo.Client))
	}
	driver, err := c.connectDirectly(host, access)
	if err != nil {
		return err
	}
	if err = use(driver); !isFailedLogin(err) && !IsTransient(err) {
		if _, raced := c.servers.LoadOrStore(key, driver); !raced {
			return err
		}
	}
	_ = driver.Disconnect(ctx) // The answer is in, whatever becomes of the connection.
	return err
}

// AskServer is Ask for the admin database of one mongod or mongos. It does not wait for one that is down.
func AskServer[T any](ctx context.Context, c *Client, host string, access catalog.Access, request bson.D) (reply T, err error) {
	ctx, cancel := CancelAfter(ctx, readLimit)
	defer cancel()
	ask := func(driver *mongo.Client) error {
		return driver.Database("admin").RunCommand(ctx, request).Decode(&reply)
	}
	// A kept connection learns of a restart only by failing.
	if err = c.onServer(ctx, host, access, ask); mongo.IsNetworkError(err) {
		err = c.onServer(ctx, host, access, ask)
	}
	return reply, c.explainDenial(err, &plan.Target{Host: host, Access: access}, "admin", request)
}

// Hello does not log in: a server has no users until it has joined its set.
func (c *Client) Hello(ctx context.Context, host string) (answer catalog.Candidate) {
	err := c.dial(ctx, host)
	if err == nil {
		answer, err = AskServer[catalog.Candidate](ctx, c, host, catalog.NoLogin, Command("hello"))
	}
	answer.Err = err
	return answer
}

// Outsider is what can be learnt of a host that is to join a set.
func (c *Client) Outsider(ctx context.Context, host string) (catalog.Server, error) {
	return retryRead(ctx, func(ctx context.Context) (catalog.Server, error) {
		server := catalog.Server{Host: host, Candidate: c.Hello(ctx, host)}
		err := c.enter(ctx, &server)
		return server, err
	})
}

// dial fails at once on a closed port, where the driver would go on trying for seconds.
func (c *Client) dial(ctx context.Context, host string) error {
	if err := c.configure(); err != nil {
		return err
	}
	ctx, cancel := CancelAfter(ctx, cmp.Or(*c.options.ConnectTimeout, reachLimit))
	defer cancel()
	address, _ := catalog.CanonicalHost(host) // What is no address fails below.
	connection, err := cmp.Or[options.ContextDialer](c.options.Dialer, new(net.Dialer)).DialContext(ctx, "tcp", address)
	if err != nil {
		return err
	}
	return connection.Close()
}

// waysInto puts the provider's own login first, so that a server which has it never sees the keyfile.
func (c *Client) waysInto(server catalog.Server) []catalog.Access {
	switch {
	case c.credential(server.Login()) == nil:
		return []catalog.Access{catalog.NoLogin}
	case c.settings.Keyfile == "":
		return []catalog.Access{server.Login(), catalog.NoLogin}
	}
	return []catalog.Access{server.Login(), catalog.Keyfile, catalog.NoLogin}
}

// enter finds a way into a server whose hello shows --replSet, and reads what set it belongs to.
func (c *Client) enter(ctx context.Context, server *catalog.Server) error {
	if !server.AwaitsSet && server.SetName == "" {
		return nil
	}
	for _, access := range c.waysInto(*server) {
		reply, err := AskServer[configReply](ctx, c, server.Host, access, Command("replSetGetConfig"))
		limited := access == catalog.NoLogin && HasCode(err, CodeUnauthorized)
		if limited {
			if server.Denied == nil {
				server.Denied = errNoLogin
				return nil
			}
			if _, err = AskServer[statusReply](ctx, c, server.Host, access, Command("replSetGetStatus")); HasCode(err, CodeUnauthorized) {
				return nil
			}
		}
		if isFailedLogin(err) {
			server.Denied = cmp.Or(server.Denied, err)
			continue
		}
		if err != nil && !HasCode(err, codeNotYetInitialized, codeRemovedMember) {
			return fmt.Errorf("%s: %w", server.Host, err)
		}
		server.Access, server.Limited, server.Blank = access, limited, HasCode(err, codeNotYetInitialized)
		switch {
		case reply.Config != nil:
			config, err := catalog.ParseReplicaSet(reply.Config, nil)
			server.Config = &config
			return err
		case server.Blank && !limited:
			return c.inspectBlank(ctx, server)
		}
		return nil
	}
	return nil
}

// inspectBlank finds what would stop a server from joining, or be lost if it did.
func (c *Client) inspectBlank(ctx context.Context, server *catalog.Server) error {
	started, err := AskServer[struct {
		Parsed struct {
			Replication struct{ ReplSet, ReplSetName string }
		}
	}](ctx, c, server.Host, server.Access, Command("getCmdLineOpts"))
	if err != nil {
		return err
	}
	// --replSet may have seeds after the name.
	server.StartedFor, _, _ = strings.Cut(cmp.Or(started.Parsed.Replication.ReplSetName, started.Parsed.Replication.ReplSet), "/")
	server.Collections, err = c.countCollections(ctx, *server)
	return err
}

// countCollections works in any state, which listDatabases does not.
func (c *Client) countCollections(ctx context.Context, server catalog.Server) (int, error) {
	status, err := AskServer[struct {
		Counts struct{ Collections, Timeseries int } `bson:"catalogStats"`
	}](ctx, c, server.Host, server.Access, Command("serverStatus", plan.Field("metrics", 0), plan.Field("wiredTiger", 0)))
	return status.Counts.Collections + status.Counts.Timeseries, err
}
