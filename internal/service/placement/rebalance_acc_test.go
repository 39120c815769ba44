//go:build !unit

package placement_test

import (
	"slices"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"go.mongodb.org/mongo-driver/v2/bson"

	"github.com/mongoshard/terraform-provider-mongoshard/internal/testing/acctest"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/testing/sandbox"

	. "github.com/mongoshard/terraform-provider-mongoshard/internal/testing/fixture"
)

func stopped(t *testing.T) *acctest.Cluster {
	t.Helper()
	c := Alone(t)
	c.StopBalancer()
	return c
}

func isMove(r sandbox.Request) bool { return r.Name == "moveRange" }

func light(i int) bson.D { return bson.D{{Key: "a", Value: i * 7 % 900}} }

func TestRebalanceEvensOutWithTheFewestBytes(t *testing.T) {
	c := stopped(t)
	Lopsided(c, `{"a":1}`, 900, Numbered)
	StoreSetting(c, "balancer", `{"_secondaryThrottle":{"w":"majority"},"activeWindow":{"start":"00:00","stop":"00:01"}}`)
	verify := c.KeepWriting(Coll, light)
	w := c.Workspace().Write(Rebalance() + `output "result" { value = mongoshard_rebalance.it.result }`)
	w.Run("plan").Has("Data will move in TESTDB.c", "MiB is out of place", "although the balancer is stopped")
	acctest.Equal(t, w.Writes(), nil)

	w.Run("apply", "-auto-approve").Has("MiB, 0 B left")
	w.Settled()
	requests, _ := w.Tap.Take()
	moves := slices.DeleteFunc(requests, func(r sandbox.Request) bool { return !isMove(r) })
	if len(moves) > 8 || !moves[0].Body.Lookup("secondaryThrottle").Boolean() {
		t.Errorf("%d moves for six chunks, the first %s", len(moves), moves[0].Body)
	}
	verify()
	IsEven(t, c, 3)
	w.Apply(Rebalance(`triggers = { again = 1 }`))
	acctest.Equal(t, w.Writes(), nil)
}

func TestRebalanceKilledAtEveryStepBesideTheBalancer(t *testing.T) {
	c := Alone(t)
	regional := func(i int) bson.D { return Padded(Customer(i)...) }
	c.StopBalancer()
	Lopsided(c, `{"region":1,"customer":1}`, 600, regional)
	zones := TwoZones + Collection(Key("region", "customer")) + ZoneRanges(Germany, America)
	w := c.Workspace()
	w.Apply(zones)
	verify := c.KeepWriting(Coll, Customer)
	w.Write(zones + Rebalance())
	kills := 0
	for killed := true; killed; kills++ {
		if kills == 2 {
			c.Admin(`{"balancerStart":1}`)
		}
		_, killed = w.Interrupt(syscall.SIGKILL, acctest.AfterWrites(1), "apply", "-auto-approve")
		acctest.Equal(t, c.Held(Coll, `{"region":"DE"}`)["shard2"]+c.Held(Coll, `{"region":"US"}`)["shard1"], 0)
	}
	if kills < 3 {
		t.Errorf("only %d runs", kills)
	}
	w.Settled()
	verify()
	ReachedItsZones(t, c)
}

func TestRebalanceStops(t *testing.T) {
	c := stopped(t)
	Lopsided(c, `{"a":1}`, 900, Numbered)
	w := c.Workspace().Write(Rebalance())

	c.Run("config", `{"update":"collections","updates":[{"q":{"_id":"TESTDB.c"},"u":{"$set":{"noBalance":true}}}]}`)
	w.Fail("apply", "-auto-approve").Has("Balancing is paused for the collection")
	w.Apply(Block("rebalance")).Has("Chunks of TESTDB.c cannot move")
	c.Run("config", `{"update":"collections","updates":[{"q":{"_id":"TESTDB.c"},"u":{"$set":{"noBalance":false}}}]}`)

	w.Write(Rebalance("triggers = {}"))
	backup := c.Set(c.Shards[2])
	backup.Admin(`{"fsync":1,"lock":true}`)
	output, err := w.Try("apply", "-auto-approve")
	backup.Admin(`{"fsyncUnlock":1}`)
	output.Has("fsync has locked shard2")
	acctest.Equal(t, err != nil, true)
	acctest.Equal(t, c.Owned(Coll, `{}`), Counts{"shard0": 900})

	// The closed window keeps the balancer's own moves out of the count.
	StoreSetting(c, "balancer", `{"stopped":false,"mode":"full","activeWindow":{"start":"00:00","stop":"00:01"}}`)
	w.Tap.SetGate(func(r sandbox.Request) bool {
		if isMove(r) {
			StoreSetting(c, "balancer", `{"stopped":true,"mode":"off"}`)
		}
		return true
	})
	output, _ = w.Try("apply", "-auto-approve")
	output.Has("someone has stopped the balancer")
	if held := c.Owned(Coll, `{}`)["shard0"]; held < 700 {
		t.Errorf("shard0 is down to %d documents", held)
	}
}

func TestRebalanceCuresJumboChunks(t *testing.T) {
	c := stopped(t)
	// The chunk from 0 has shrunk, the one from 100 can be split, and the one from 1000 has a single value.
	Lopsided(c, `{"a":1}`, 610, func(i int) bson.D {
		switch {
		case i < 10:
			return Numbered(i)
		case i < 310:
			return Numbered(100 + i)
		}
		return Numbered(1000)
	})
	c.Admin(`{"split":"TESTDB.c","middle":{"a":100}}`, `{"split":"TESTDB.c","middle":{"a":1000}}`)
	ofCollection := `{"uuid":` + c.Find("config.collections", `{"_id":"TESTDB.c"}`, `{}`)[0].Lookup("uuid").String()
	c.Run("config", `{"update":"chunks","updates":[{"q":`+ofCollection+`},"u":{"$set":{"jumbo":true}},"multi":true}]}`)

	w := c.Workspace()
	w.Apply(Rebalance()).Has("TESTDB.c keeps 1 jumbo chunk", `change_key_from = [{ field = "a" }]`)
	acctest.Equal(t, c.Count("config.chunks", ofCollection+`,"jumbo":true}`), 1)

	zoned := func(n string) string {
		return Zone("EU", "shard1") + UnshardedRanges(Key("a"), `hot EU min = jsonencode({ a = 1000 })`) + Rebalance("triggers = { n = "+n+" }", "depends_on = [mongoshard_zone_ranges.it]")
	}
	output, _ := w.Write(zoned("1")).Try("apply", "-auto-approve")
	output.Has("must move and is too large", "balance_jumbo_chunks")
	StoreSetting(c, "balancer", `{"attemptToBalanceJumboChunks":true}`)
	w.Apply(zoned("2")).Has("TESTDB.c is not even yet", "shard0 to delete its earlier copy")
	acctest.Equal(t, c.Owned(Coll, `{"a":1000}`), Counts{"shard1": 300})
}

func TestRebalanceOfHashedKeysAndTimeSeries(t *testing.T) {
	c := stopped(t)
	c.Admin(`{"enableSharding":"TESTDB","primaryShard":"shard0"}`)
	c.Insert(Coll, 900, Numbered)
	c.Run("TESTDB", `{"createIndexes":"c","indexes":[{"key":{"a":"hashed"},"name":"a"}]}`)
	c.Admin(`{"shardCollection":"TESTDB.c","key":{"a":"hashed"}}`, `{"configureCollectionBalancing":"TESTDB.c","chunkSize":1}`,
		`{"shardCollection":"TESTDB.series","key":{"m":1},"timeseries":{"timeField":"t","metaField":"m"}}`)
	buckets := c.Buckets("TESTDB.series")
	c.Admin(`{"configureCollectionBalancing":"` + buckets + `","chunkSize":1}`)
	c.Insert("TESTDB.series", 300, func(i int) bson.D { return Padded(bson.E{Key: "m", Value: i}, bson.E{Key: "t", Value: time.Now()}) })
	c.Workspace().Apply(Block("rebalance"))
	IsEven(t, c, 3)
	acctest.Equal(t, len(c.Held(buckets, `{}`)), 3)
}

func TestRebalanceByResharding(t *testing.T) {
	c := stopped(t)
	Lopsided(c, `{"region":1,"customer":1}`, 600, func(i int) bson.D { return Padded(Customer(i)...) })
	zones := TwoZones + Collection(Key("region", "customer")) + ZoneRanges(Germany, America)
	w := c.Workspace()
	w.Apply(zones)
	w.Write(zones + Rebalance(`method = "reshard"`))
	if !c.AtLeast(8, 0) {
		w.Fail("plan").Has("a reshard on the same key")
		return
	}
	ranges, uuid := c.Ranges(Coll), c.Field("collections", Coll, "uuid")
	verify := c.KeepWriting(Coll, Customer)
	w.Run("apply", "-auto-approve").Has("TESTDB.c will be resharded", "of spare disk")
	w.Settled()
	verify()
	acctest.Equal(t, c.Field("collections", Coll, "uuid") != uuid, true)
	acctest.Equal(t, c.Ranges(Coll), ranges)
	acctest.Equal(t, c.Field("collections", Coll, "maxChunkSizeBytes"), "1048576")
	ReachedItsZones(t, c)
}

func TestAReshardIsJoinedAfterAKillAndThroughAnElection(t *testing.T) {
	if t.Parallel(); !acctest.Shared(t).AtLeast(8, 0) {
		return // TestRebalanceByResharding has the refusal.
	}
	c := acctest.Start(t, sandbox.Options{Shards: 3, ShardMembers: []int{1, 2}})
	Lopsided(c, `{"region":1,"customer":1}`, 600, Customer)
	zones := TwoZones + Collection(Key("region", "customer")) + ZoneRanges(Germany, America)
	w := c.Workspace()
	w.Apply(zones)
	w.Writes()
	verify, ranges := c.KeepWriting(Coll, Customer), c.Ranges(Coll)
	resume := c.Set(c.Config).FailPoint("reshardingPauseCoordinatorBeforeBlockingWrites", `"alwaysOn"`)
	isResharding := func(sandbox.Request) bool { return c.Field("collections", Coll, "reshardingFields") != "" }
	w.Write(zones+Rebalance(`method = "reshard"`)).Interrupt(syscall.SIGKILL, isResharding, "apply", "-auto-approve")

	w.Run("plan", "-out=saved")
	var looks atomic.Int64
	w.Tap.SetGate(func(r sandbox.Request) bool {
		if target, _ := r.Body.Index(0).Value().StringValueOK(); target == "tags" && looks.Add(1) == 5 {
			c.Set(c.Shards[1]).Admin(`{"replSetStepDown":20}`)
			resume()
		}
		return true
	})
	w.Run("apply", "saved")
	w.Settled()
	verify()
	acctest.Equal(t, Tally(w.Writes())["reshardCollection"], 1)
	acctest.Equal(t, c.Field("collections", Coll, "maxChunkSizeBytes"), "1048576")
	acctest.Equal(t, c.Count(Coll, `{"written":{"$exists":false}}`), 600)
	acctest.Equal(t, c.Ranges(Coll), ranges)
	ReachedItsZones(t, c)
}

func TestAwaitBalanceWaitsForEvenData(t *testing.T) {
	c := stopped(t)
	Lopsided(c, `{"a":1}`, 900, Numbered)
	w := c.Workspace().Write(Block("await_balance", `namespace = "TESTDB.c"`))
	w.Fail("apply", "-auto-approve").Has("the balancer is stopped", "not even yet")
	c.Admin(`{"balancerStart":1}`)
	w.Run("apply", "-auto-approve")
	acctest.Equal(t, c.Admin(`{"balancerCollectionStatus":"TESTDB.c"}`).Lookup("balancerCompliant").Boolean(), true)
	acctest.Equal(t, len(c.Owned(Coll, `{}`)), 3)
}

func TestMovesThroughAnElectionAndAPendingCleanup(t *testing.T) {
	t.Parallel()
	c := acctest.Start(t, sandbox.Options{Shards: 3, ShardMembers: []int{3}})
	c.Admin(`{"balancerStop":1}`)
	c.Set(c.Shards[1]).Admin(`{"setParameter":1,"orphanCleanupDelaySecs":25}`)
	Lopsided(c, `{"region":1,"customer":1}`, 600, func(i int) bson.D { return Padded(Customer(i)...) })
	c.Admin(`{"balancerStart":1}`)
	config := func(entries ...string) string {
		return TwoZones + Collection(Key("region", "customer")) + Block("zone_ranges", OfCollection, "move_documents = true", "ranges = "+Ranges(entries...))
	}
	verify, w := c.KeepWriting(Coll, Customer), c.Workspace()
	var election sync.Once
	w.Tap.SetGate(func(r sandbox.Request) bool {
		if isMove(r) {
			election.Do(func() { c.Set(c.Shards[0]).Admin(`{"replSetStepDown":20}`) })
		}
		return true
	})
	w.Apply(config(Germany, America)).Has("Apply moves the documents of")
	// The check compares two counts, so the writer stops for it. The next one numbers its documents afresh.
	verify()
	ReachedItsZones(t, c)
	c.Run("TESTDB", `{"update":"c","updates":[{"q":{},"u":{"$unset":{"written":true}},"multi":true}]}`)
	verify = c.KeepWriting(Coll, Customer)

	w.Apply(config(`de US prefix = jsonencode({ region = "DE" })`, America))
	acctest.Equal(t, c.Owned(Coll, `{}`)["shard1"], 0)
	c.Admin(`{"balancerStop":1}`)
	w.Env = append(w.Env, "TF_LOG_PROVIDER=INFO")
	w.Apply(config(Germany, America)).Has("waiting for shard1 to delete its earlier copy of a range of TESTDB.c", "starts within")
	verify()
	ReachedItsZones(t, c)
}
