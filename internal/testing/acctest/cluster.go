package acctest

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"go.mongodb.org/mongo-driver/v2/bson"
	"go.mongodb.org/mongo-driver/v2/mongo"

	"github.com/mongoshard/terraform-provider-mongoshard/internal/testing/sandbox"
)

var databases atomic.Int64

// Cluster is one test's view of a cluster. In every text that its methods take,
// TESTDB stands for a name that no other test uses.
type Cluster struct {
	*sandbox.Cluster
	// DB is what TESTDB stands for.
	DB string
	t  testing.TB
}

// Shared is the three-shard cluster that a package's tests have in common. A
// test that changes cluster-wide settings must not be parallel, and must undo them.
func Shared(t testing.TB) *Cluster {
	t.Helper()
	Must(t, startShared())
	c := Wrap(t, shared)
	t.Cleanup(c.clear)
	return c
}

// Start gives the test a cluster of its own.
func Start(t testing.TB, options sandbox.Options) *Cluster {
	t.Helper()
	own, err := start(t.Context(), options)
	Must(t, err)
	t.Cleanup(func() { Must(t, own.Stop()) })
	return Wrap(t, own)
}

// Wrap is a view of a running cluster. With nil it serves tests that need none.
func Wrap(t testing.TB, running *sandbox.Cluster) *Cluster {
	t.Helper()
	return &Cluster{Cluster: running, DB: fmt.Sprintf("db%04d", databases.Add(1)), t: t}
}

// start shortens the timers that would make a test wait for minutes.
func start(ctx context.Context, options sandbox.Options) (*sandbox.Cluster, error) {
	options.ShortTimers = true
	return sandbox.Start(ctx, scratch, options)
}

// Expand replaces TESTDB and, where a config shard has its place, shard0.
func (c *Cluster) Expand(text string) string {
	return strings.NewReplacer("TESTDB", c.DB, "shard0", c.firstShard()).Replace(text)
}

// contract is the reverse of Expand.
func (c *Cluster) contract(text string) string {
	return strings.NewReplacer(c.DB, "TESTDB", c.firstShard(), "shard0").Replace(text)
}

func (c *Cluster) firstShard() string {
	if c.Cluster == nil {
		return "shard0"
	}
	return c.Shards[0].Name
}

// Document reads Extended JSON.
func (c *Cluster) Document(text string) bson.D {
	c.t.Helper()
	var document bson.D
	Must(c.t, bson.UnmarshalExtJSON([]byte(c.Expand(text)), false, &document))
	return document
}

// Try sends mongos a command, written in Extended JSON.
func (c *Cluster) Try(database, command string) (bson.Raw, error) {
	c.t.Helper()
	return c.Client.Database(c.Expand(database)).RunCommand(context.Background(), c.Document(command)).Raw()
}

// Run sends commands that must succeed, and returns the last reply.
func (c *Cluster) Run(database string, commands ...string) (reply bson.Raw) {
	c.t.Helper()
	for _, command := range commands {
		var err error
		Eventually(c.t, "no other test's operation is in the way", func() bool {
			reply, err = c.Try(database, command)
			refused, _ := errors.AsType[mongo.CommandError](err)
			return !slices.Contains([]string{"ConflictingOperationInProgress", "LockBusy", "ReshardCollectionInProgress"}, refused.Name)
		})
		if err != nil {
			c.t.Fatalf("%s: %v", command, err)
		}
	}
	return reply
}

// Admin is Run on the admin database.
func (c *Cluster) Admin(commands ...string) bson.Raw {
	c.t.Helper()
	return c.Run("admin", commands...)
}

// Collection is a namespace as mongos serves it.
func (c *Cluster) Collection(namespace string) *mongo.Collection {
	return c.collectionOn(c.Client, namespace)
}

func (c *Cluster) collectionOn(client *mongo.Client, namespace string) *mongo.Collection {
	database, collection, _ := strings.Cut(c.Expand(namespace), ".")
	return client.Database(database).Collection(collection)
}

// Insert adds n documents.
func (c *Cluster) Insert(namespace string, n int, document func(i int) bson.D) {
	c.t.Helper()
	const batch = 10000
	for from := 0; from < n; from += batch {
		documents := make([]bson.D, min(batch, n-from))
		for i := range documents {
			documents[i] = document(from + i)
		}
		// A bare command is not a retryable write, which any other test's migration could fail.
		collection := c.Collection(namespace)
		Must(c.t, collection.Database().RunCommand(context.Background(), bson.D{{Key: "insert", Value: collection.Name()}, {Key: "documents", Value: documents}, {Key: "ordered", Value: false}}).Err())
	}
}

// Add inserts documents written in Extended JSON.
func (c *Cluster) Add(namespace string, documents ...string) {
	c.t.Helper()
	c.Insert(namespace, len(documents), func(i int) bson.D { return c.Document(documents[i]) })
}

// AtLeast reports whether the servers are of the given release or later.
func (c *Cluster) AtLeast(major, minor int32) bool {
	c.t.Helper()
	version := c.Admin(`{"buildInfo":1}`).Lookup("versionArray").Array()
	return version.Index(0).Int32()*100+version.Index(1).Int32() >= major*100+minor
}

// StopBalancer stops the balancer for the rest of a test that is not parallel.
func (c *Cluster) StopBalancer() {
	c.t.Helper()
	c.Admin(`{"balancerStop":1}`)
	c.ResetSettingsAfterwards()
}

// ResetSettingsAfterwards empties config.settings when the test ends.
func (c *Cluster) ResetSettingsAfterwards() {
	c.t.Cleanup(func() {
		c.Run("config", `{"delete":"settings","deletes":[{"q":{},"limit":0}]}`)
	})
}

// clear removes the test's database, and the zones that are named after it.
func (c *Cluster) clear() {
	c.Run("TESTDB", `{"dropDatabase":1}`)
	c.Run("config", `{"delete":"tags","deletes":[{"q":{"ns":{"$regex":"^TESTDB"}},"limit":0}]}`)
	for zone, shards := range c.Zones() {
		for _, shard := range shards {
			c.Admin(fmt.Sprintf(`{"removeShardFromZone":%q,"zone":%q}`, shard, zone))
		}
	}
}
