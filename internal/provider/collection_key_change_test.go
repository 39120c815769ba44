package provider_test

import (
	"fmt"
	"sync"
	"syscall"
	"testing"

	"go.mongodb.org/mongo-driver/v2/bson"

	"github.com/mongoshard/terraform-provider-mongoshard/internal/acctest"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/sandbox"
)

func order(i int) bson.D {
	return append(customer(i), bson.E{Key: "ref", Value: fmt.Sprintf("%08x", uint32(i)*2246822519)})
}

var resharding sync.Mutex

// reshardingAlone is parallel for a test that reshards. Two runs can send theirs
// at the same moment, and 6.0 would then refuse the loser for good.
func reshardingAlone(t *testing.T) *acctest.Cluster {
	t.Helper()
	t.Parallel()
	resharding.Lock()
	t.Cleanup(resharding.Unlock)
	return acctest.Shared(t)
}

func staysInItsZones(t *testing.T, c *acctest.Cluster) {
	t.Helper()
	acctest.Equal(t, c.Held(coll, `{"region":"DE"}`), counts{"shard1": c.Count(coll, `{"region":"DE"}`)})
	acctest.Equal(t, c.Held(coll, `{"region":"US"}`), counts{"shard2": c.Count(coll, `{"region":"US"}`)})
}

func TestRefineUnderWrites(t *testing.T) {
	c := parallel(t)
	before, after := key("region", "customer"), key("region", "customer", "ref")
	followers := zoneRanges(germany, `us US min = jsonencode({ region = "US" })`) + block("presplit", ofCollection, `split_points = [jsonencode({ region = "JP" })]`)
	w := c.Workspace()
	w.Apply(twoZones + collection(before) + followers)
	c.Insert(coll, 10, order)
	verify := c.KeepWriting(coll, order)

	w.Write(twoZones+collection(after)+followers).Fail("plan").Has("refine its key", "change_key_from = "+before)
	w.Apply(twoZones+collection(after, "change_key_from = "+before)+followers).Has("will be refined", "cannot be undone")
	acctest.Equal(t, w.Writes(), []string{"createIndexes", "refineCollectionShardKey"})
	verify()
	acctest.Equal(t, c.Key(coll), "{region:1,customer:1,ref:1}")
	staysInItsZones(t, c)

	// The forgotten consent must not undo a later change by hand.
	c.Run("TESTDB", `{"createIndexes":"c","indexes":[{"key":{"region":1,"customer":1,"ref":1,"x":1},"name":"x"}]}`)
	c.Admin(`{"refineCollectionShardKey":"TESTDB.c","key":{"region":1,"customer":1,"ref":1,"x":1}}`)
	w.Fail("plan").Has("The shard key of TESTDB.c would change")
}

func TestReshardUnderWrites(t *testing.T) {
	c := reshardingAlone(t)
	before, after := key("region", "customer"), key("region", "ref:hashed")
	followers := zoneRanges(germany, america) + block("presplit", ofCollection, `split_points = [jsonencode({ region = "JP" })]`)
	w := c.Workspace()
	w.Apply(twoZones + collection(before) + followers)
	c.Insert(coll, 2500, order)
	verify := c.KeepWriting(coll, order)

	w.Write(twoZones + collection(after, "change_key_from = "+before) + followers).Fail("plan").Has("Zones must be decided before resharding")
	w.Apply(twoZones+collection(after, "change_key_from = "+before, "initial_zone_ranges = "+ranges(germany, america))+followers).
		Has("TESTDB.c will be resharded", "documents", "spare disk", "five minutes", "blocks writes")
	verify()
	acctest.Equal(t, c.Key(coll), "{region:1,ref:hashed}")
	acctest.Equal(t, c.Ranges(coll), []string{
		"{region:DE,ref:MinKey} {region:DE,ref:MaxKey} TESTDB-EU", "{region:US,ref:MinKey} {region:UT,ref:MinKey} TESTDB-US",
	})
	staysInItsZones(t, c)
}

func TestSmallAndEmptyCollectionsReshardInTurn(t *testing.T) {
	c := reshardingAlone(t)
	// In one database, the server would have them take turns itself.
	defer c.Run("TESTDB_2", `{"dropDatabase":1}`)
	both := func(attributes ...string) string {
		return named("collection", "empty", append(attributes, `namespace = "TESTDB_2.empty"`)...) + named("collection", "small", append(attributes, `namespace = "TESTDB.c"`)...)
	}
	w := c.Workspace()
	w.Apply(both("key = " + key("customer")))
	c.Insert(coll, 20, order)
	w.Apply(both("key = "+key("ref:hashed"), "change_key_from = "+key("customer")))
	acctest.Equal(t, tally(w.Writes())["reshardCollection"], 2)
	acctest.Equal(t, []string{c.Key(coll), c.Key("TESTDB_2.empty")}, []string{"{ref:hashed}", "{ref:hashed}"})
	acctest.Equal(t, c.Count(coll, `{}`), 20)
}

func TestInterruptedReshardIsJoined(t *testing.T) {
	c := acctest.Shared(t)
	w := c.Workspace()
	w.Apply(collection(key("customer")))
	c.Insert(coll, 20, order)
	w.Writes()
	c.SetOnConfigServers("reshardingMinimumOperationDurationMillis", 8000)
	changed := func(attributes ...string) string {
		return collection(key("ref"), append(attributes, "change_key_from = "+key("customer"))...)
	}

	output, err := w.Write(changed(`timeouts = { update = "1s" }`)).Try("apply", "-auto-approve")
	acctest.Equal(t, err != nil, true)
	output.Has("timed out after 1s", "apply again")

	polls := 0
	w.Write(changed())
	output, _ = w.Interrupt(syscall.SIGINT, func(r sandbox.Request) bool {
		if r.Name == "listCollections" {
			polls++
		}
		return polls > 3
	}, "apply", "-auto-approve")
	output.Has("TESTDB.c is being resharded")

	w.Apply(changed())
	acctest.Equal(t, w.Writes(), []string{"reshardCollection"})
	acctest.Equal(t, c.Key(coll), "{ref:1}")
}

func TestUnshardOnDestroy(t *testing.T) {
	c := parallel(t)
	config := collection(key("customer:hashed"), `on_destroy = "unshard"`, `unshard_to = "shard2"`)
	w := c.Workspace()
	if !c.AtLeast(8, 0) {
		w.Write(config).Fail("plan").Has("unsharding needs MongoDB 8.0.0")
		return
	}
	w.Apply(config + twoZones + block("zone_ranges", ofCollection, "ranges = "+ranges("all EU min = null"), `on_destroy = "remove"`))
	c.Insert(coll, 30, order)
	w.Destroy().Has("TESTDB.c will be unsharded")
	acctest.Equal(t, c.Key(coll), "")
	acctest.Equal(t, c.Held(coll, `{}`), counts{"shard2": 30})
}

func TestKeyChangedAfterThePlanIsLeftAlone(t *testing.T) {
	c := parallel(t)
	forgotten := "change_key_from = " + key("customer")
	w := c.Workspace()
	w.Apply(collection(key("ref"), forgotten))
	w.Write(collection(key("ref"), forgotten, "balancing = false")).Run("plan", "-out=saved")
	c.Run("TESTDB", `{"drop":"c"}`)
	c.Admin(`{"shardCollection":"TESTDB.c","key":{"customer":1}}`)
	w.Fail("apply", "saved").Has("the shard key { customer: 1 }", "Plan again")
}

func TestInterruptedIndexBuildIsJoined(t *testing.T) {
	c := acctest.Shared(t)
	c.Admin(`{"enableSharding":"TESTDB","primaryShard":"shard1"}`)
	c.Insert(coll, 20, order)
	releaseBuilds := c.Set(c.Shards[1]).FailPoint("hangAfterStartingIndexBuildUnlocked", `"alwaysOn"`)
	w := c.Workspace().Write(collection(key("ref"), `timeouts = { create = "1s" }`))
	for range 2 {
		output, _ := w.Try("apply", "-auto-approve")
		output.Has("timed out after 1s", "build the index ref_1")
	}
	releaseBuilds()
	w.Apply(collection(key("ref")))
	acctest.Equal(t, c.Key(coll), "{ref:1}")
}
