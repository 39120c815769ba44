package bench

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"go.mongodb.org/mongo-driver/v2/bson"
	"go.mongodb.org/mongo-driver/v2/mongo"
	"go.mongodb.org/mongo-driver/v2/mongo/options"

	"github.com/mongoshard/terraform-provider-mongoshard/internal/testing/acctest"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/testing/fixture"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/testing/sandbox"
)

// fromBooted times work, and the first write after it, on twelve servers that have only been started.
func fromBooted(b *testing.B, prepare func(*acctest.Cluster) (work func())) time.Duration {
	b.Helper()
	running, err := sandbox.Start(b.Context(), b.TempDir(), sandbox.Options{Shards: 3, Members: 3, Booted: true})
	acctest.Must(b, err)
	defer func() { acctest.Must(b, running.Stop()) }()
	c := acctest.Wrap(b, running)
	work := prepare(c)
	took := timed(func() {
		work()
		// A new client, since one that has long found mongos down is slow to try again.
		client, err := mongo.Connect(options.Client().ApplyURI(c.URI()))
		acctest.Must(b, err)
		_, err = client.Database("shop").Collection("orders").InsertOne(b.Context(), c.Document(`{"n":1}`))
		acctest.Must(b, errors.Join(err, client.Disconnect(b.Context())))
	})
	acctest.Equal(b, c.Count("config.shards", `{}`), 3)
	return took
}

// byTheManual initiates each set and waits for its primary, then adds each shard.
func byTheManual(b *testing.B, c *acctest.Cluster) {
	b.Helper()
	run := func(client *mongo.Client, command string) (bson.Raw, error) {
		return client.Database("admin").RunCommand(b.Context(), c.Document(command)).Raw()
	}
	for _, set := range slices.Concat([]*sandbox.ReplicaSet{c.Config}, c.Shards) {
		var members []string
		for i, member := range set.Members {
			members = append(members, fmt.Sprintf(`{"_id":%d,"host":%q}`, i, member.Host))
		}
		first, err := mongo.Connect(options.Client().ApplyURI(set.Members[0].URI()))
		acctest.Must(b, err)
		_, err = run(first, fmt.Sprintf(`{"replSetInitiate":{"_id":%q,"configsvr":%t,"members":[%s]}}`, set.Name, set == c.Config, strings.Join(members, ",")))
		acctest.Must(b, err)
		acctest.Eventually(b, set.Name+" has a primary", func() bool {
			hello, err := run(first, `{"hello":1}`)
			return err == nil && !hello.Lookup("primary").IsZero()
		})
		acctest.Must(b, first.Disconnect(b.Context()))
	}
	for _, shard := range c.Shards {
		c.Admin(fmt.Sprintf(`{"addShard":%q}`, shard.Seed()))
	}
}

func BenchmarkFromBootedServers(b *testing.B) {
	ours := fromBooted(b, func(c *acctest.Cluster) func() {
		config := fixture.ReplicaSet("config", fixture.HostsOf(c.Config.Members...))
		for _, shard := range c.Shards {
			config += fixture.ReplicaSet(shard.Name, fixture.HostsOf(shard.Members...)) + fixture.Named("shard", shard.Name,
				fmt.Sprintf("name = %q\nhosts = mongoshard_replica_set.%[1]s.hosts\ndepends_on = [mongoshard_replica_set.config]", shard.Name))
		}
		w := direct(c).Write(config)
		return func() { w.Run("apply", "-auto-approve") }
	})
	manual := fromBooted(b, func(c *acctest.Cluster) func() { return func() { byTheManual(b, c) } })
	ratio("4 sets of 3, booted to first write: the manual's steps / apply", manual, ours, "at least 2")
}
