//go:build !unit

package collection_test

import (
	"maps"
	"slices"
	"syscall"
	"testing"

	"go.mongodb.org/mongo-driver/v2/bson"

	"github.com/mongoshard/terraform-provider-mongoshard/internal/testing/acctest"
	. "github.com/mongoshard/terraform-provider-mongoshard/internal/testing/fixture"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/testing/sandbox"
)

func TestRefineUnderWrites(t *testing.T) {
	c := Parallel(t)
	before, after := Key("region", "customer"), Key("region", "customer", "ref")
	followers := ZoneRanges(Germany, `us US min = jsonencode({ region = "US" })`) + Block("presplit", OfCollection, `split_points = [jsonencode({ region = "JP" })]`)
	w := c.Workspace()
	w.Apply(TwoZones + Collection(before) + followers)
	c.Insert(Coll, 10, Order)
	verify := c.KeepWriting(Coll, Order)

	w.Write(TwoZones+Collection(after)+followers).Fail("plan").Has("refine its key", "change_key_from = "+before)
	w.Apply(TwoZones+Collection(after, "change_key_from = "+before)+followers).Has("will be refined", "cannot be undone")
	acctest.Equal(t, w.Writes(), []string{"createIndexes", "refineCollectionShardKey"})
	verify()
	acctest.Equal(t, c.Key(Coll), "{region:1,customer:1,ref:1}")
	StaysInItsZones(t, c)

	// The forgotten consent must not undo a later change by hand.
	c.Run("TESTDB", `{"createIndexes":"c","indexes":[{"key":{"region":1,"customer":1,"ref":1,"x":1},"name":"x"}]}`)
	c.Admin(`{"refineCollectionShardKey":"TESTDB.c","key":{"region":1,"customer":1,"ref":1,"x":1}}`)
	w.Fail("plan").Has("The shard key of TESTDB.c would change")
}

func TestReshardUnderWrites(t *testing.T) {
	c := ReshardingAlone(t)
	before, after := Key("region", "customer"), Key("region", "ref:hashed")
	followers := ZoneRanges(Germany, America) + Block("presplit", OfCollection, `split_points = [jsonencode({ region = "JP" })]`)
	w := c.Workspace()
	w.Apply(TwoZones + Collection(before) + followers)
	c.Insert(Coll, 2500, Order)
	verify := c.KeepWriting(Coll, Order)

	w.Write(TwoZones + Collection(after, "change_key_from = "+before) + followers).Fail("plan").Has("Zones must be decided before resharding")
	w.Apply(TwoZones+Collection(after, "change_key_from = "+before, "initial_zone_ranges = "+Ranges(Germany, America))+followers).
		Has("TESTDB.c will be resharded", "documents", "spare disk", "five minutes", "blocks writes")
	verify()
	acctest.Equal(t, c.Key(Coll), "{region:1,ref:hashed}")
	acctest.Equal(t, c.Ranges(Coll), []string{
		"{region:DE,ref:MinKey} {region:DE,ref:MaxKey} TESTDB-EU", "{region:US,ref:MinKey} {region:UT,ref:MinKey} TESTDB-US",
	})
	StaysInItsZones(t, c)
}

func TestSmallAndEmptyCollectionsReshardInTurn(t *testing.T) {
	c := ReshardingAlone(t)
	// In one database, the server would have them take turns itself.
	defer c.Run("TESTDB_2", `{"dropDatabase":1}`)
	both := func(attributes ...string) string {
		return Named("collection", "empty", append(attributes, `namespace = "TESTDB_2.empty"`)...) + Named("collection", "small", append(attributes, `namespace = "TESTDB.c"`)...)
	}
	w := c.Workspace()
	w.Apply(both("key = " + Key("customer")))
	c.Insert(Coll, 20, Order)
	w.Apply(both("key = "+Key("ref:hashed"), "change_key_from = "+Key("customer")))
	acctest.Equal(t, Tally(w.Writes())["reshardCollection"], 2)
	acctest.Equal(t, []string{c.Key(Coll), c.Key("TESTDB_2.empty")}, []string{"{ref:hashed}", "{ref:hashed}"})
	acctest.Equal(t, c.Count(Coll, `{}`), 20)
}

func TestInterruptedReshardIsJoined(t *testing.T) {
	c := acctest.Shared(t)
	w := c.Workspace()
	w.Apply(Collection(Key("customer")))
	c.Insert(Coll, 20, Order)
	w.Writes()
	resume := c.Set(c.Config).FailPoint("reshardingPauseCoordinatorBeforeBlockingWrites", `"alwaysOn"`)
	changed := func(attributes ...string) string {
		return Collection(Key("ref"), append(attributes, "change_key_from = "+Key("customer"))...)
	}

	w.Write(changed(`timeouts = { update = "1s" }`))
	// On a busy machine the time can be up before the command is sent.
	acctest.Eventually(t, "a reshard outlasts its apply", func() bool {
		output, _ := w.Try("apply", "-auto-approve")
		output.Has("timed out after 1s", "apply again")
		return c.Field("collections", Coll, "reshardingFields") != ""
	})

	polls := 0
	w.Write(changed())
	output, _ := w.Interrupt(syscall.SIGINT, func(r sandbox.Request) bool {
		if r.Name == "listCollections" {
			polls++
		}
		return polls > 3
	}, "apply", "-auto-approve")
	output.Has("TESTDB.c is being resharded")

	resume()
	w.Apply(changed())
	acctest.Equal(t, w.Writes(), []string{"reshardCollection"})
	acctest.Equal(t, c.Key(Coll), "{ref:1}")
}

func TestUnshardOnDestroy(t *testing.T) {
	c := Parallel(t)
	config := Collection(Key("customer:hashed"), `on_destroy = "unshard"`, `unshard_to = "shard2"`)
	w := c.Workspace()
	if !c.AtLeast(8, 0) {
		w.Write(config).Fail("plan").Has("unsharding needs MongoDB 8.0.0")
		return
	}
	w.Apply(config + TwoZones + Block("zone_ranges", OfCollection, "ranges = "+Ranges("all EU min = null"), `on_destroy = "remove"`))
	c.Insert(Coll, 30, Order)
	w.Destroy().Has("TESTDB.c will be unsharded")
	acctest.Equal(t, c.Key(Coll), "")
	acctest.Equal(t, c.Held(Coll, `{}`), Counts{"shard2": 30})
}

func TestKeyChangedAfterThePlanIsLeftAlone(t *testing.T) {
	c := Parallel(t)
	forgotten := "change_key_from = " + Key("customer")
	w := c.Workspace()
	w.Apply(Collection(Key("ref"), forgotten))
	w.Write(Collection(Key("ref"), forgotten, "balancing = false")).Run("plan", "-out=saved")
	c.Run("TESTDB", `{"drop":"c"}`)
	c.Admin(`{"shardCollection":"TESTDB.c","key":{"customer":1}}`)
	w.Fail("apply", "saved").Has("the shard key { customer: 1 }", "Plan again")
}

func TestInterruptedIndexBuildIsJoined(t *testing.T) {
	c := acctest.Shared(t)
	c.Admin(`{"enableSharding":"TESTDB","primaryShard":"shard1"}`)
	c.Insert(Coll, 20, Order)
	releaseBuilds := c.Set(c.Shards[1]).FailPoint("hangAfterStartingIndexBuildUnlocked", `"alwaysOn"`)
	w := c.Workspace().Write(Collection(Key("ref"), `timeouts = { create = "1s" }`))
	for range 2 {
		acctest.Eventually(t, "an apply times out in the build", func() bool {
			output, _ := w.Try("apply", "-auto-approve")
			return output.Has("timed out after 1s").Contains("build the index ref_1")
		})
	}
	releaseBuilds()
	w.Apply(Collection(Key("ref")))
	acctest.Equal(t, c.Key(Coll), "{ref:1}")
}

func TestKeyGetsAnIndexThatTheServerAccepts(t *testing.T) {
	c := ReshardingAlone(t)
	c.Run("TESTDB",
		`{"createIndexes":"c","indexes":[{"key":{"customer":1,"tags":1},"name":"multikey"},{"key":{"ref":1},"name":"ref_1","sparse":true}]}`,
		`{"createIndexes":"empty","indexes":[{"key":{"email":1},"name":"email_1","sparse":true}]}`)
	c.Insert(Coll, 20, func(i int) bson.D { return append(Order(i), bson.E{Key: "tags", Value: bson.A{1, 2}}) })
	empty := Named("collection", "empty", `namespace = "TESTDB.empty"`, "key = "+Key("email"))
	w := c.Workspace()
	w.Apply(empty + Collection(Key("customer"), NoZones))
	w.Apply(empty + Collection(Key("ref"), "change_key_from = "+Key("customer")))
	acctest.Equal(t, c.Indexes("TESTDB.empty")["email_1_shard_key"], "key:{email:1}")
	acctest.Equal(t, slices.Sorted(maps.Keys(c.Indexes(Coll))), []string{"_id_", "customer_1", "multikey", "ref_1", "ref_1_shard_key"})
}

func TestRefineOfAKeyWhoseOnlyIndexIsUnique(t *testing.T) {
	c := Parallel(t)
	c.Run("TESTDB", `{"createIndexes":"c","indexes":[{"key":{"customer":1},"name":"one","unique":true}]}`)
	c.Insert(Coll, 20, Order)
	before, refined := Collection(Key("customer"), NoZones), Collection(Key("customer", "ref"), "change_key_from = "+Key("customer"))
	w := c.Workspace()
	w.Apply(before + Index("one", Key("customer"), unique))
	w.Write(refined + Index("one", Key("customer"), unique)).Fail("plan").Has("First apply unique = false on its mongoshard_index")
	w.Apply(before + Index("one", Key("customer"), "unique = false"))
	w.Apply(refined + Index("one", Key("customer"), "unique = false"))
	acctest.Equal(t, c.Key(Coll), "{customer:1,ref:1}")
}

func TestReshardNeedsEvenIndexesButNotAnEvenKey(t *testing.T) {
	c := ReshardingAlone(t)
	w := c.Workspace()
	w.Apply(Collection(Key("ref:hashed")))
	// Far more than a chunk's share of the documents have one customer.
	c.Insert(Coll, 10_000, func(i int) bson.D {
		order := Order(i)
		if i%2 == 0 {
			order[1].Value = "largest"
		}
		return order
	})
	c.Run("TESTDB", `{"createIndexes":"c","indexes":[{"key":{"region":1},"name":"local"}]}`)
	dropOnShard(t, c, 1, "local")
	resharded := Collection(Key("customer"), "change_key_from = "+Key("ref:hashed"), `key_check = { accept = { hot_value = "known" } }`)
	w.Write(resharded).Fail("plan").Has("differ in their indexes", "local")

	c.Run("TESTDB", `{"createIndexes":"c","indexes":[{"key":{"region":1},"name":"local"}]}`)
	w.Apply(resharded)
	acctest.Equal(t, Tally(w.Writes())["reshardCollection"] > 1 || !c.AtLeast(7, 0), true)
	acctest.Equal(t, c.Key(Coll), "{customer:1}")
}
