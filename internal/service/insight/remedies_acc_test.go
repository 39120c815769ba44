//go:build !unit

package insight_test

import (
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"go.mongodb.org/mongo-driver/v2/bson"

	"github.com/mongoshard/terraform-provider-mongoshard/internal/testing/acctest"
	. "github.com/mongoshard/terraform-provider-mongoshard/internal/testing/fixture"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/testing/sandbox"
)

// fault is something that can go wrong with a cluster, and the remedy that its finding names.
type fault struct {
	// since is the first major release that can have it.
	since   int32
	provoke func(c *acctest.Cluster, w *acctest.Workspace)
	// findings maps each "severity rule" to part of its message.
	findings map[string]string
	cure     func(c *acctest.Cluster, w *acctest.Workspace)
}

func applying(config string) func(*acctest.Cluster, *acctest.Workspace) {
	return func(_ *acctest.Cluster, w *acctest.Workspace) { w.Apply(config) }
}

// onTwoShards shards Coll on region and customer, with DE on shard0 and US on shard1.
func onTwoShards(c *acctest.Cluster) {
	c.Admin(`{"shardCollection":"TESTDB.c","key":{"region":1,"customer":1}}`,
		`{"moveRange":"TESTDB.c","min":{"region":"M","customer":0},"max":{"region":{"$maxKey":1},"customer":{"$maxKey":1}},"toShard":"shard1","waitForDelete":true}`)
	c.Insert(Coll, 100, Order)
}

func closeWindow(c *acctest.Cluster) {
	later := time.Now().Add(6 * time.Hour)
	StoreSetting(c, "balancer", fmt.Sprintf(`{"activeWindow":{"start":"%d:00","stop":"%[1]d:30"}}`, later.Hour()))
}

func directly(t *testing.T, c *acctest.Cluster, shard int, command string) {
	t.Helper()
	acctest.Must(t, c.Shards[shard].Client.Database(c.DB).RunCommand(t.Context(), c.Document(command)).Err())
}

var (
	byRegion  = Collection(Key("region", "customer"))
	regions   = Zone("EU", "shard0") + Zone("US", "shard1") + byRegion
	rebalance = Block("rebalance", `namespace = "TESTDB.c"`)
)

func faults(t *testing.T) map[string]fault {
	t.Helper()
	misplace := func(c *acctest.Cluster, _ *acctest.Workspace) {
		onTwoShards(c)
		c.Admin(`{"addShardToZone":"shard1","zone":"TESTDB"}`,
			`{"updateZoneKeyRange":"TESTDB.c","min":{"region":{"$minKey":1}},"max":{"region":{"$maxKey":1},"customer":{"$maxKey":1}},"zone":"TESTDB"}`)
	}
	return map[string]fault{
		"a large unsharded collection": {
			provoke: func(c *acctest.Cluster, _ *acctest.Workspace) {
				StoreSetting(c, "chunksize", `{"value":1}`)
				c.Insert(Coll, 3500, bulky)
			},
			findings: map[string]string{"warning large_unsharded_collection": "mongoshard_key_advice"},
			cure: func(_ *acctest.Cluster, w *acctest.Workspace) {
				w.Apply(`data "mongoshard_key_advice" "it" { namespace = "TESTDB.c" }` + "\n" + Collection("data.mongoshard_key_advice.it.best", NoZones) +
					Block("rebalance", "namespace = mongoshard_collection.it.namespace"))
			},
		},
		"a key that rises": {
			provoke: func(c *acctest.Cluster, _ *acctest.Workspace) {
				c.Admin(`{"shardCollection":"TESTDB.c","key":{"a":1}}`)
				c.Insert(Coll, 4000, bulky)
			},
			findings: map[string]string{"warning hot_shard_key": "change_key_from"},
			cure:     applying(Collection(Key("a:hashed"), "change_key_from = "+Key("a"), NoZones)),
		},
		"a unique index on one shard": {
			provoke: func(c *acctest.Cluster, _ *acctest.Workspace) {
				onTwoShards(c)
				directly(t, c, 1, `{"createIndexes":"c","indexes":[{"key":{"region":1,"customer":1,"ref":1},"name":"i","unique":true}]}`)
			},
			findings: map[string]string{"error inconsistent_index": "is missing on"},
			cure:     applying(byRegion + Index("i", Key("region", "customer", "ref"), "unique = true")),
		},
		"an index that differs": {
			provoke: func(c *acctest.Cluster, _ *acctest.Workspace) {
				onTwoShards(c)
				directly(t, c, 0, `{"createIndexes":"c","indexes":[{"key":{"ref":1},"name":"i"}]}`)
				directly(t, c, 1, `{"createIndexes":"c","indexes":[{"key":{"ref":1},"name":"i","sparse":true}]}`)
			},
			findings: map[string]string{"warning inconsistent_index": "differs between"},
			cure: func(_ *acctest.Cluster, w *acctest.Workspace) {
				config := byRegion + Index("i", Key("ref"))
				w.Write(config).Run("import", "mongoshard_index.it", Coll+"/i")
				w.Apply(config)
			},
		},
		"ranges of no collection": {
			provoke: func(c *acctest.Cluster, _ *acctest.Workspace) {
				c.Admin(`{"addShardToZone":"shard1","zone":"TESTDB"}`, `{"updateZoneKeyRange":"TESTDB.c","min":{"a":1},"max":{"a":2},"zone":"TESTDB"}`)
			},
			findings: map[string]string{"warning unused_ranges": "does not exist"},
			cure: func(_ *acctest.Cluster, w *acctest.Workspace) {
				w.Write(UnshardedRanges(Key("a"))).Run("import", "mongoshard_zone_ranges.it", Coll)
				w.Destroy()
			},
		},
		"documents in no range": {
			provoke: func(c *acctest.Cluster, w *acctest.Workspace) {
				onTwoShards(c)
				w.Apply(regions + ZoneRanges(Germany))
			},
			findings: map[string]string{"warning unzoned_documents": "fallback = true"},
			cure:     applying(regions + ZoneRanges(Germany, "rest US fallback = true") + Block("rebalance", "namespace = mongoshard_zone_ranges.it.namespace")),
		},
		"a zone move that waits for the window": {
			provoke: func(c *acctest.Cluster, w *acctest.Workspace) {
				closeWindow(c)
				misplace(c, w)
			},
			findings: map[string]string{"warning misplaced_chunks": "in the balancer's window"},
			cure:     applying(rebalance),
		},
		"a zone move with the balancer stopped": {
			provoke: func(c *acctest.Cluster, w *acctest.Workspace) {
				c.Admin(`{"balancerStop":1}`)
				misplace(c, w)
			},
			findings: map[string]string{"error misplaced_chunks": "enabled = true", "warning balancer_stopped": "enabled = true"},
			cure: func(c *acctest.Cluster, w *acctest.Workspace) {
				w.Write(Block("balancer", "enabled = true")).Run("import", "mongoshard_balancer.it", "balancer")
				w.Run("apply", "-auto-approve")
				acctest.Eventually(t, "the chunk has moved", func() bool { return !slices.Contains(c.Owners(Coll), "shard0") })
			},
		},
		"lopsided data": {
			provoke: func(c *acctest.Cluster, _ *acctest.Workspace) {
				closeWindow(c)
				Lopsided(c, `{"customer":1}`, 450, func(i int) bson.D { return Padded(Customer(i)...) })
			},
			findings: map[string]string{"warning lopsided_data": "mongoshard_rebalance"},
			cure:     applying(rebalance),
		},
		"a window that the server cannot read": {
			provoke: func(c *acctest.Cluster, _ *acctest.Workspace) {
				StoreSetting(c, "balancer", `{"activeWindow":{"start":"9am","stop":"5:00"}}`)
			},
			findings: map[string]string{"error broken_balancer_settings": "Apply mongoshard_balancer"},
			cure:     applying(Block("balancer")),
		},
		"a jumbo chunk": {
			provoke: func(c *acctest.Cluster, _ *acctest.Workspace) {
				onTwoShards(c)
				c.Run("config", `{"update":"chunks","updates":[{"q":{"min.region":"M"},"u":{"$set":{"jumbo":true}}}]}`)
			},
			findings: map[string]string{"warning jumbo_chunks": "mongoshard_rebalance"},
			cure:     applying(rebalance),
		},
		"a killed swap of ranges": {
			provoke: func(_ *acctest.Cluster, w *acctest.Workspace) {
				w.Apply(regions + ZoneRanges(Germany))
				w.Write(regions+ZoneRanges(strings.Replace(Germany, "EU", "US", 1))).
					Interrupt(syscall.SIGKILL, func(r sandbox.Request) bool { return r.Name == "updateZoneKeyRange" }, "apply", "-auto-approve")
			},
			findings: map[string]string{"error interrupted_apply": "mongoshard_zone_ranges again"},
			cure:     func(_ *acctest.Cluster, w *acctest.Workspace) { w.Run("apply", "-auto-approve") },
		},
		"a killed change of an index": {
			provoke: func(_ *acctest.Cluster, w *acctest.Workspace) {
				w.Apply(byRegion + Index("i", Key("a")))
				w.Write(byRegion+Index("i", Key("b"))).Interrupt(syscall.SIGKILL, acctest.AfterWrites(1), "apply", "-auto-approve")
			},
			findings: map[string]string{"warning interrupted_apply": "mongoshard_index again"},
			cure:     func(_ *acctest.Cluster, w *acctest.Workspace) { w.Run("apply", "-auto-approve") },
		},
		"a paused collection": {
			provoke:  func(_ *acctest.Cluster, w *acctest.Workspace) { w.Apply(Collection(Key("a"), "balancing = false")) },
			findings: map[string]string{"warning paused_collection": "balancing = true"},
			cure:     applying(Collection(Key("a"), "balancing = true")),
		},
		"a locked shard": {
			provoke:  func(c *acctest.Cluster, _ *acctest.Workspace) { c.Set(c.Shards[1]).Admin(`{"fsync":1,"lock":true}`) },
			findings: map[string]string{"warning locked_shard": "shard1"},
			cure:     func(c *acctest.Cluster, _ *acctest.Workspace) { c.Set(c.Shards[1]).Admin(`{"fsyncUnlock":1}`) },
		},
		"a collection on the wrong shard": {
			since:    7,
			provoke:  func(c *acctest.Cluster, _ *acctest.Workspace) { directly(t, c, 1, `{"create":"stray"}`) },
			findings: map[string]string{"error inconsistent_metadata": "MisplacedCollection"},
			cure:     func(c *acctest.Cluster, _ *acctest.Workspace) { directly(t, c, 1, `{"drop":"stray"}`) },
		},
		"a number for a flag, which the server accepts": {
			provoke: func(c *acctest.Cluster, _ *acctest.Workspace) {
				if !c.AtLeast(8, 0) {
					StoreSetting(c, "balancer", `{"_waitForDelete":1}`)
				}
			},
			cure: func(*acctest.Cluster, *acctest.Workspace) {},
		},
	}
}

// curedAsNamed checks that a fault gives its findings and no other, and that they go.
func curedAsNamed(t *testing.T, c *acctest.Cluster, f fault) {
	t.Helper()
	w, reader := c.Workspace(), c.Workspace()
	f.provoke(c, w)
	found := readCluster(reader).unusual()
	takeFindings(t, found, f.findings)
	acctest.Equal(t, found, nil)
	f.cure(c, w)
	acctest.Equal(t, readCluster(reader).unusual(), nil)
}

func TestEachFindingIsCuredByItsRemedy(t *testing.T) {
	for _, name := range slices.Sorted(maps.Keys(faults(t))) {
		t.Run(name, func(t *testing.T) {
			c, f := Alone(t), faults(t)[name]
			if c.AtLeast(f.since, 0) {
				c.Admin(`{"enableSharding":"TESTDB","primaryShard":"shard0"}`)
				curedAsNamed(t, c, f)
			}
		})
	}
}

func TestADrainAndAnUpgradeAreFinishedAsNamed(t *testing.T) {
	t.Parallel()
	c := acctest.Start(t, sandbox.Options{Shards: 2})
	shard := Shard("shard1", c.Shards[1].Seed(), `on_destroy = "drain"`, `drain_to = "shard0"`)
	curedAsNamed(t, c, fault{
		provoke: func(c *acctest.Cluster, w *acctest.Workspace) {
			c.Admin(`{"enableSharding":"TESTDB","primaryShard":"shard0"}`, `{"balancerStop":1}`)
			onTwoShards(c)
			c.Admin(`{"removeShard":"shard1"}`)
			drain := readCluster(w).Operations[0]
			acctest.Equal(t, []string{drain.Kind, drain.Subject, drain.Reason}, []string{"drain", "shard1", "the balancer is stopped"})
		},
		findings: map[string]string{"error unfinished_drain": "enabled = true", "warning balancer_stopped": ""},
		cure: func(c *acctest.Cluster, w *acctest.Workspace) {
			c.Admin(`{"balancerStart":1}`)
			takeFindings(t, readCluster(w).unusual(), map[string]string{"warning unfinished_drain": "its mongoshard_shard"})
			w.Apply(shard)
			w.Destroy()
		},
	})

	present := readCluster(c.Workspace()).FCV
	earlier := map[string]string{"6.0": "5.0", "7.0": "6.0", "8.0": "7.0", "8.3": "8.0"}[present]
	curedAsNamed(t, c, fault{
		provoke: func(c *acctest.Cluster, _ *acctest.Workspace) {
			confirm := map[bool]string{true: `,"confirm":true`}[c.AtLeast(7, 0)]
			c.Admin(fmt.Sprintf(`{"setFeatureCompatibilityVersion":%q%s}`, earlier, confirm))
			// Only the matrix installs a second release.
			if os.Getenv("MIXED_RELEASES") != "" {
				upgradeARouter(t, c, earlier, present)
			}
		},
		findings: map[string]string{"warning fcv_behind": fmt.Sprintf("version = %q and change_from = %q", present, earlier)},
		cure:     applying(Block("feature_compatibility", fmt.Sprintf("version = %q\nchange_from = %q", present, earlier))),
	})
}

// upgradeARouter is the last step of an upgrade.
func upgradeARouter(t *testing.T, c *acctest.Cluster, from, to string) {
	t.Helper()
	router, err := c.SpareRouter(t.Context())
	acctest.Must(t, err)
	reader := c.Workspace()
	for _, release := range []string{from, to} {
		acctest.Must(t, router.RestartAs(t.Context(), release))
		acctest.Eventually(t, "mixed_versions follows the router to "+release, func() bool {
			return (len(FindingsOf(reader)["warning mixed_versions"]) > 0) == (release == from)
		})
	}
}

func TestThePipelineGateLetsARepairThrough(t *testing.T) {
	c := acctest.Shared(t)
	w := c.Workspace().Example("pipeline-gate")
	w.WriteFile("collection.tf", Collection(Key("a:hashed")))
	w.Run("apply", "-auto-approve")
	c.Run("TESTDB", `{"dropIndexes":"c","index":"a_hashed"}`)
	w.Fail("plan", "-var=gate=true").Has("postcondition failed", "No index supports the shard key")
	w.Run("apply", "-auto-approve").Has("No index supports the shard key")
	w.Run("plan", "-var=gate=true")
}
