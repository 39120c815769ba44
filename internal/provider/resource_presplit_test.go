package provider_test

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/google/uuid"
	"github.com/hashicorp/terraform-plugin-testing/helper/resource"
	"go.mongodb.org/mongo-driver/v2/bson"

	"github.com/mongoshard/terraform-provider-mongoshard/internal/acctest"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/sandbox"
)

type counts = map[string]int

func tally(names []string) counts {
	tallied := counts{}
	for _, name := range names {
		tallied[name]++
	}
	return tallied
}

func evenly(n int) counts { return counts{"shard0": n, "shard1": n, "shard2": n} }

// spreadOver checks that exactly these shards hold documents, each within a fifth of an equal share.
func spreadOver(t *testing.T, held counts, shards ...string) {
	t.Helper()
	acctest.Equal(t, slices.Sorted(maps.Keys(held)), shards)
	if sizes := slices.Collect(maps.Values(held)); slices.Min(sizes)*12 < slices.Max(sizes)*8 {
		t.Fatalf("uneven: %v", held)
	}
}

// overNumbers cuts a from 0 to 100 times chunks.
func overNumbers(chunks int, attributes ...string) string {
	return collection(key("a")) + block("presplit", append(attributes, ofCollection,
		fmt.Sprintf(`spread = { chunks = %d, over = "range", min = jsonencode({ a = 0 }), max = jsonencode({ a = %d }) }`, chunks, chunks*100))...)
}

func merge(c *acctest.Cluster, from, to int) {
	c.Admin(fmt.Sprintf(`{"mergeChunks":"TESTDB.c","bounds":[{"a":%d},{"a":%d}]}`, from, to))
}

func TestPresplitLifecycle(t *testing.T) {
	c := parallel(t)
	merger := func(want string) {
		if c.AtLeast(7, 0) {
			acctest.Equal(t, c.Field("collections", coll, "enableAutoMerge"), want)
		}
	}
	config := collection(key("a")) + block("presplit", ofCollection, `split_points = [for a in [500, 100, 300, 200, 400] : jsonencode({ a = a })]`)
	even := func() { acctest.Equal(t, tally(c.Owners(coll)), evenly(2)) }
	runSteps(t, c, func() { merger("true") },
		resource.TestStep{Config: config, Check: check(func() { even(); merger("false") })},
		importStep("mongoshard_presplit.it", "split_points"),
		resource.TestStep{PreConfig: func() { merge(c, 200, 400) }, Config: config, Check: check(even)},
	)
	even()
}

func TestPresplitSpreadsRealInserts(t *testing.T) {
	random := rand.NewChaCha8([32]byte{})
	ids := make([]uuid.UUID, 1500)
	for i := range ids {
		ids[i] = uuid.Must(uuid.NewRandomFromReader(random))
	}
	start := time.Date(2030, 1, 1, 0, 0, 0, 0, time.UTC)
	for name, tc := range map[string]struct {
		key, spread string
		value       func(i int) any
	}{
		"hash": {"a:hashed", `over = "hash"`, func(i int) any { return i }},
		"uuid": {"a", `over = "uuid"`, func(i int) any { return bson.Binary{Subtype: 4, Data: ids[i][:]} }},
		"hex":  {"a", `over = "hex"`, func(i int) any { return ids[i].String() }},
		"all of int64": {
			"a", `over = "range", min = jsonencode({ a = -9223372036854775808 }), max = jsonencode({ a = 9223372036854775807 })`,
			func(i int) any { return int64(uint64(i) * 0x9e3779b97f4a7c15) },
		},
		"dates": {
			"a", `over = "range", min = jsonencode({ a = { "$date" = "2030-01-01T00:00:00Z" } }), max = jsonencode({ a = { "$date" = "2030-01-02T01:00:00Z" } })`,
			func(i int) any { return start.Add(time.Duration(i) * time.Minute) },
		},
		"ObjectIds": {
			"a", `over = "range", min = jsonencode({ a = { "$oid" = "000000000000000000000000" } }), max = jsonencode({ a = { "$oid" = "000005dc0000000000000000" } })`,
			func(i int) any { return bson.NewObjectIDFromTimestamp(time.Unix(int64(i), 0)) },
		},
	} {
		t.Run(name, func(t *testing.T) {
			c := parallel(t)
			c.Workspace().Apply(collection(key(tc.key)) + block("presplit", ofCollection, "spread = { chunks = 9, "+tc.spread+" }")).Has("TESTDB.c will be pre-split")
			acctest.Equal(t, tally(c.Owners(coll)), evenly(3))
			c.Insert(coll, len(ids), func(i int) bson.D { return bson.D{{Key: "a", Value: tc.value(i)}} })
			spreadOver(t, c.Held(coll, `{}`), "shard0", "shard1", "shard2")
		})
	}
}

func TestPresplitUsesTheChunksOfAHashedKey(t *testing.T) {
	c := parallel(t)
	hashes := func(chunks int) string {
		return collection(key("a:hashed")) + block("presplit", ofCollection, fmt.Sprintf(`spread = { chunks = %d, over = "hash" }`, chunks))
	}
	w := c.Workspace()
	w.Apply(hashes(12))
	acctest.Equal(t, tally(c.Owners(coll)), evenly(4))
	if c.AtLeast(8, 0) {
		acctest.Equal(t, tally(w.Writes())["moveRange"], 0)
	}
	w.Apply(hashes(5)).Has("merges of empty chunks")
	acctest.Equal(t, slices.Sorted(maps.Values(tally(c.Owners(coll)))), []int{1, 2, 2})
}

func TestPresplitRoundRobin(t *testing.T) {
	c := parallel(t)
	c.Workspace().Apply(collection(key("email")) + block("presplit", ofCollection, `placement = "round_robin"`,
		`split_points = [for p in setproduct(split("", "abcdefghijklmnopqrstuvwxyz"), split("", "agmsy")) : jsonencode({ email = join("", p) })]`))
	owners := c.Owners(coll)
	acctest.Equal(t, len(slices.Compact(owners)), 131)
	acctest.Equal(t, len(owners), 131)
}

func TestPresplitAndZonesInEitherOrder(t *testing.T) {
	base := zone("EU", "shard0", "shard1") + zone("US", "shard2") + collection(key("region", "_id:hashed"))
	zoned := zoneRanges(germany, america)
	split := block("presplit", ofCollection, `spread = { chunks = 6, over = "hash", prefixes = [for r in ["US", "DE", "JP"] : jsonencode({ region = r })] }`)
	for name, first := range map[string]string{"zones first": zoned, "pre-split first": split, "together": zoned + split} {
		t.Run(name, func(t *testing.T) {
			c := parallel(t)
			w := c.Workspace()
			w.Apply(base + first)
			w.Apply(base + zoned + split)
			c.Insert(coll, 3000, func(i int) bson.D {
				return bson.D{{Key: "_id", Value: i}, {Key: "region", Value: []string{"DE", "US", "JP"}[i%3]}}
			})
			spreadOver(t, c.Held(coll, `{"region":"DE"}`), "shard0", "shard1")
			spreadOver(t, c.Held(coll, `{"region":"US"}`), "shard2")
			spreadOver(t, c.Held(coll, `{"region":"JP"}`), "shard0", "shard1", "shard2")
		})
	}
}

func TestPresplitAddsAPrefixWithoutTouchingOthers(t *testing.T) {
	c := parallel(t)
	days := func(list string) string {
		return collection(key("day", "id:hashed")) + block("presplit", ofCollection,
			`spread = { chunks = 3, over = "hash", prefixes = [for d in `+list+` : jsonencode({ day = d })] }`)
	}
	w := c.Workspace()
	w.Apply(days(`["mon", "tue"]`))
	c.Insert(coll, 900, func(i int) bson.D { return bson.D{{Key: "day", Value: "tue"}, {Key: "id", Value: i}} })

	w.Tap.Take()
	w.Apply(days(`["tue", "wed"]`))
	requests, _ := w.Tap.Take()
	for _, request := range requests {
		if acctest.IsWrite(request) && !strings.Contains(request.Body.String(), `"wed"`) {
			t.Errorf("sent %s", request.Body)
		}
	}
	c.Insert(coll, 900, func(i int) bson.D { return bson.D{{Key: "day", Value: "wed"}, {Key: "id", Value: i}} })
	spreadOver(t, c.Held(coll, `{"day":"wed"}`), "shard0", "shard1", "shard2")
}

func TestPresplitLeavesDocumentsToTheBalancer(t *testing.T) {
	c := parallel(t)
	c.Admin(`{"enableSharding":"TESTDB","primaryShard":"shard1"}`, `{"shardCollection":"TESTDB.c","key":{"a":1}}`)
	c.Insert(coll, 300, func(i int) bson.D { return bson.D{{Key: "a", Value: i}} })
	w := c.Workspace()
	w.Apply(overNumbers(9)).Has("4 splits and 2 moves", "leaves 3 ranges to the balancer", `{"a":100} to {"a":200}`)
	acctest.Equal(t, c.Held(coll, `{}`), counts{"shard1": 300})
	acctest.Equal(t, tally(c.Owners(coll)[1:]), evenly(2))

	c.Add(coll, `{"a":550}`)
	merge(c, 500, 700)
	c.Admin(`{"moveRange":"TESTDB.c","min":{"a":500},"max":{"a":700},"toShard":"shard1"}`)
	w.Settled()
}

func TestPresplitChosenShardsOrNone(t *testing.T) {
	c := parallel(t)
	c.Admin(`{"enableSharding":"TESTDB","primaryShard":"shard0"}`)
	w := c.Workspace()
	w.Apply(overNumbers(4, `placement = "none"`))
	acctest.Equal(t, tally(c.Owners(coll)), counts{"shard0": 4})
	w.Apply(overNumbers(4, `shards = ["shard2", "shard1"]`))
	acctest.Equal(t, tally(c.Owners(coll)), counts{"shard1": 2, "shard2": 2})

	w.Run("state", "rm", "mongoshard_presplit.it")
	w.Write(overNumbers(4)).Run("import", "mongoshard_presplit.it", coll)
	w.Writes()
	w.Apply(overNumbers(4))
	acctest.Equal(t, w.Writes(), nil)
}

func TestPresplitKilledHalfway(t *testing.T) {
	c := parallel(t)
	w := c.Workspace()
	w.Apply(collection(key("a")))
	_, killed := w.Write(overNumbers(30)).Interrupt(syscall.SIGKILL, acctest.AfterWrites(15), "apply", "-auto-approve")
	acctest.Equal(t, killed, true)
	w.Apply(overNumbers(30))
	acctest.Equal(t, tally(c.Owners(coll)), evenly(10))
}

func TestPresplitMeetsOtherChunkOperations(t *testing.T) {
	c := parallel(t)
	w := c.Workspace()
	w.Apply(collection(key("a")))
	// A rival gets in just before each of the first few commands.
	rivals := make(chan int, 3)
	for _, point := range []int{350, 200, 650} {
		rivals <- point
	}
	close(rivals)
	w.Tap.SetGate(func(r sandbox.Request) bool {
		if r.Name == "moveRange" || r.Name == "split" {
			if point, more := <-rivals; more {
				_, _ = c.Try("admin", fmt.Sprintf(`{"split":"TESTDB.c","middle":{"a":%d}}`, point)) // It may lose the race itself.
			}
		}
		return true
	})
	w.Apply(overNumbers(9))
	c.Insert(coll, 900, func(i int) bson.D { return bson.D{{Key: "a", Value: i}} })
	acctest.Equal(t, c.Held(coll, `{}`), evenly(300))
}

func TestPresplitRepeatsAnAbortedMove(t *testing.T) {
	c := acctest.Shared(t)
	c.Admin(`{"enableSharding":"TESTDB","primaryShard":"shard1"}`)
	c.Set(c.Shards[2]).FailPoint("failMigrationOnRecipient", `{"times":1}`)
	w := c.Workspace()
	w.Apply(overNumbers(3))
	acctest.Equal(t, tally(w.Writes())["moveRange"], 3)
	acctest.Equal(t, tally(c.Owners(coll)), evenly(1))
}

func TestPresplitOutlivesTheAutoMerger(t *testing.T) {
	c := acctest.Shared(t)
	c.StopBalancer()
	c.Workspace().Apply(overNumbers(6)).Has("while the balancer is stopped")
	acctest.Equal(t, tally(c.Owners(coll)), evenly(2))
	if !c.AtLeast(7, 0) {
		return
	}
	// An unmanaged twin shows when the auto-merger has been round.
	c.Admin(`{"shardCollection":"TESTDB.twin","key":{"a":1}}`, `{"split":"TESTDB.twin","middle":{"a":1}}`)
	c.SetOnConfigServers("minSnapshotHistoryWindowInSeconds", 1)
	c.SetOnConfigServers("transactionLifetimeLimitSeconds", 1)
	acctest.Eventually(t, "the twin's chunks are merged", func() bool {
		c.Admin(`{"balancerStop":1}`, `{"balancerStart":1}`)
		time.Sleep(time.Second)
		return len(c.Chunks("TESTDB.twin")) == 1
	})
	acctest.Equal(t, tally(c.Owners(coll)), evenly(2))
}

func TestPresplitRefusedAtValidate(t *testing.T) {
	on := func(field string, attributes ...string) string {
		return block("presplit", append(attributes, `namespace = "a.b"`, "key = "+key(field))...)
	}
	refusedAtValidate(t, map[string]refusal{
		"neither":          {on("a"), []string{"spread"}},
		"key by reference": {collection(key("a")) + block("presplit", ofCollection, `split_points = ["{a: 1}"]`), []string{"Extended JSON"}},
		"duplicate":        {on("a", `split_points = [jsonencode({ a = 1 }), jsonencode({ a = { "$numberLong" = "1" } })]`), []string{"listed twice"}},
		"text for a hash":  {on("a:hashed", `split_points = [jsonencode({ a = "m" })]`), []string{"is hashed"}},
		"too few values":   {on("a", `spread = { chunks = 6, over = "range", min = jsonencode({ a = 0 }), max = jsonencode({ a = 5 }) }`), []string{"fewer than 6 values"}},
		"past the limit":   {on("a:hashed", `spread = { chunks = 10001, over = "hash" }`), []string{"between 1 and 10000"}},
	})
}
