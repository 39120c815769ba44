package bench

import (
	"fmt"
	"maps"
	"slices"
	"testing"
	"time"

	"go.mongodb.org/mongo-driver/v2/bson"

	"github.com/mongoshard/terraform-provider-mongoshard/internal/testing/acctest"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/testing/fixture"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/testing/sandbox"
)

// The two sides of each ratio get the same data on a cluster of their own, under the balancer's default throttle.

func zonedCluster(b *testing.B) *acctest.Cluster {
	b.Helper()
	c := acctest.Start(b, sandbox.Options{Shards: 3})
	if c.AtLeast(7, 0) {
		c.SetOnConfigServers("balancerMigrationsThrottlingMs", 1000)
	}
	c.Admin(`{"balancerStop":1}`, `{"enableSharding":"TESTDB","primaryShard":"shard0"}`,
		`{"addShardToZone":"shard1","zone":"TESTDB-0"}`, `{"addShardToZone":"shard2","zone":"TESTDB-1"}`)
	return c
}

func shardByTenant(c *acctest.Cluster, collection string, tenants, each int) {
	c.Admin(`{"shardCollection":"TESTDB.` + collection + `","key":{"tenant":1,"_id":1}}`)
	c.Insert("TESTDB."+collection, tenants*each, func(i int) bson.D { return append(scattered(i), bson.E{Key: "tenant", Value: i % tenants}) })
}

// until is how long it takes from the start of work until done holds.
func until(work func(), done func() bool) time.Duration {
	return timed(func() {
		for work(); !done(); {
			time.Sleep(100 * time.Millisecond)
		}
	})
}

// compareWithBalancer times the same change with and without the provider's own moves. The balancer runs in both.
func compareWithBalancer(b *testing.B, what, target string, prepare func(*acctest.Cluster), config func(c *acctest.Cluster, own bool) string, done func(*acctest.Cluster) bool) {
	b.Helper()
	times := make(map[bool]time.Duration)
	for _, own := range []bool{true, false} {
		b.Run(fmt.Sprint("own=", own), func(b *testing.B) {
			c := zonedCluster(b)
			prepare(c)
			w := direct(c).Write(config(c, own))
			times[own] = until(func() {
				c.Admin(`{"balancerStart":1}`)
				w.Run("apply", "-auto-approve")
			}, func() bool { return done(c) })
			if owned := c.Owned(fixture.Coll, `{}`); len(owned) > 0 {
				figure(fmt.Sprintf("documents on each shard afterwards (the provider's moves: %t)", own), fmt.Sprint(slices.Sorted(maps.Values(owned))), "")
			}
		})
	}
	ratio(what+": the balancer / the provider", times[false], times[true], target)
}

func tenantRanges(collections, tenants int, own bool) string {
	return fmt.Sprintf(`resource "mongoshard_zone_ranges" "it" {
  count          = %d
  namespace      = "TESTDB.c${count.index}"
  key            = [{ field = "tenant" }, { field = "_id" }]
  ranges         = { for i in range(%d) : i => { zone = "TESTDB-${i %% 2}", min = jsonencode({ tenant = i }), max = jsonencode({ tenant = i + 1 }) } }
  move_documents = %t
}`, collections, tenants, own)
}

func BenchmarkMovesToZones(b *testing.B) {
	moved := func(n int) func(*acctest.Cluster) bool {
		return func(c *acctest.Cluster) bool {
			return c.Count("config.chunks", `{"shard":{"$ne":"shard0"},"min.tenant":{"$exists":true}}`) >= n
		}
	}
	compareWithBalancer(b, "60 filled ranges reach their zones", "at least 5",
		func(c *acctest.Cluster) { shardByTenant(c, "c0", 60, 200) },
		func(_ *acctest.Cluster, own bool) string { return tenantRanges(1, 60, own) }, moved(60))
	compareWithBalancer(b, "one tenant moves in 15 collections", "at least 3",
		func(c *acctest.Cluster) {
			for i := range 15 {
				shardByTenant(c, fmt.Sprint("c", i), 10, 200)
			}
		},
		func(_ *acctest.Cluster, own bool) string { return tenantRanges(15, 1, own) }, moved(15))
}

func BenchmarkMovesOffAShard(b *testing.B) {
	compareWithBalancer(b, "a shard with 100 small collections drains", "at least 3",
		func(c *acctest.Cluster) {
			for i := range 100 {
				shardByTenant(c, fmt.Sprint("c", i), 10, 20)
			}
		},
		func(c *acctest.Cluster, own bool) string {
			config := fixture.Shard("shard0", c.Shards[0].Seed(), "draining = true")
			if own {
				config += fixture.Block("rebalance", "depends_on = [mongoshard_shard.shard0]")
			}
			return config
		},
		func(c *acctest.Cluster) bool {
			return c.Count("config.chunks", `{"shard":"shard0","min.tenant":{"$exists":true}}`) == 0
		})
}

const spreadDocuments = 600_000

// lopsided is about 130 MB on one shard, with three more indexes, in chunks of 8 MB.
func lopsided(c *acctest.Cluster) {
	c.Admin(`{"shardCollection":"TESTDB.c","key":{"a":1}}`, `{"configureCollectionBalancing":"TESTDB.c","chunkSize":8}`)
	c.Insert(fixture.Coll, spreadDocuments, func(i int) bson.D {
		return append(scattered(i), bson.E{Key: "n", Value: i % 1000}, bson.E{Key: "text", Value: fmt.Sprintf("%0160d", i)})
	})
	c.Run("TESTDB", `{"createIndexes":"c","indexes":[{"key":{"b":1},"name":"b"},{"key":{"n":1},"name":"n"},{"key":{"n":1,"b":1},"name":"nb"}]}`)
}

func BenchmarkMovesToEven(b *testing.B) {
	compareWithBalancer(b, "600,000 documents spread over 3 shards", "at least 1", lopsided,
		func(_ *acctest.Cluster, own bool) string {
			if own {
				return fixture.Rebalance(`method = "move"`)
			}
			return ""
		},
		func(c *acctest.Cluster) bool {
			return c.Admin(`{"balancerCollectionStatus":"TESTDB.c"}`).Lookup("balancerCompliant").Boolean()
		})
}

// BenchmarkRebalanceMethods gives the rates that method = "auto" decides by. It needs MongoDB 8.0.
func BenchmarkRebalanceMethods(b *testing.B) {
	for _, method := range []string{"move", "reshard"} {
		b.Run(method, func(b *testing.B) {
			// The sandbox's short timers take the five idle minutes out of a reshard.
			c := acctest.Start(b, sandbox.Options{Shards: 3})
			if !c.AtLeast(8, 0) {
				figure("documents a second by "+method, "not measured before 8.0", "")
				return
			}
			c.Admin(`{"balancerStop":1}`, `{"enableSharding":"TESTDB","primaryShard":"shard0"}`)
			lopsided(c)
			w := direct(c).Write(fixture.Rebalance(`method = "` + method + `"`))
			took, handled := timed(func() { w.Run("apply", "-auto-approve") }), spreadDocuments
			if method == "move" {
				handled -= c.Owned(fixture.Coll, `{}`)["shard0"]
			}
			figure("documents a second by "+method, fmt.Sprintf("%.0f (%.1f s)", float64(handled)/took.Seconds(), took.Seconds()), "")
		})
	}
}
