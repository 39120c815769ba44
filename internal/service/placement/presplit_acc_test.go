//go:build !unit

package placement_test

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/google/uuid"
	"github.com/hashicorp/terraform-plugin-testing/helper/resource"
	"go.mongodb.org/mongo-driver/v2/bson"

	"github.com/mongoshard/terraform-provider-mongoshard/internal/testing/acctest"
	. "github.com/mongoshard/terraform-provider-mongoshard/internal/testing/fixture"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/testing/sandbox"
)

// spreadOver checks that exactly these shards hold documents, each within a fifth of an equal share.
func spreadOver(t *testing.T, held Counts, shards ...string) {
	t.Helper()
	acctest.Equal(t, slices.Sorted(maps.Keys(held)), shards)
	if sizes := slices.Collect(maps.Values(held)); slices.Min(sizes)*12 < slices.Max(sizes)*8 {
		t.Fatalf("uneven: %v", held)
	}
}

// overNumbers cuts a from 0 to 100 times chunks.
func overNumbers(chunks int, attributes ...string) string {
	return Collection(Key("a")) + Block("presplit", append(attributes, OfCollection,
		fmt.Sprintf(`spread = { chunks = %d, over = "range", min = jsonencode({ a = 0 }), max = jsonencode({ a = %d }) }`, chunks, chunks*100))...)
}

func merge(c *acctest.Cluster, from, to int) {
	c.Admin(fmt.Sprintf(`{"mergeChunks":"TESTDB.c","bounds":[{"a":%d},{"a":%d}]}`, from, to))
}

func TestPresplitLifecycle(t *testing.T) {
	c := Parallel(t)
	merger := func(want string) {
		if c.AtLeast(7, 0) {
			acctest.Equal(t, c.Field("collections", Coll, "enableAutoMerge"), want)
		}
	}
	config := Collection(Key("a")) + Block("presplit", OfCollection, `split_points = [for a in [500, 100, 300, 200, 400] : jsonencode({ a = a })]`)
	even := func() { acctest.Equal(t, Tally(c.Owners(Coll)), Evenly(2)) }
	RunSteps(t, c, func() { merger("true") },
		resource.TestStep{Config: config, Check: Check(func() { even(); merger("false") })},
		ImportStep("mongoshard_presplit.it", "split_points"),
		resource.TestStep{PreConfig: func() { merge(c, 200, 400) }, Config: config, Check: Check(even)},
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
			c := Parallel(t)
			c.Workspace().Apply(Collection(Key(tc.key)) + Block("presplit", OfCollection, "spread = { chunks = 9, "+tc.spread+" }")).Has("TESTDB.c will be pre-split")
			acctest.Equal(t, Tally(c.Owners(Coll)), Evenly(3))
			c.Insert(Coll, len(ids), func(i int) bson.D { return bson.D{{Key: "a", Value: tc.value(i)}} })
			spreadOver(t, c.Held(Coll, `{}`), "shard0", "shard1", "shard2")
		})
	}
}

func TestPresplitUsesTheChunksOfAHashedKey(t *testing.T) {
	c := Parallel(t)
	hashes := func(chunks int) string {
		return Collection(Key("a:hashed")) + Block("presplit", OfCollection, fmt.Sprintf(`spread = { chunks = %d, over = "hash" }`, chunks))
	}
	w := c.Workspace()
	w.Apply(hashes(12))
	acctest.Equal(t, Tally(c.Owners(Coll)), Evenly(4))
	if c.AtLeast(8, 0) {
		acctest.Equal(t, Tally(w.Writes())["moveRange"], 0)
	}
	w.Apply(hashes(5)).Has("merges of empty chunks")
	acctest.Equal(t, slices.Sorted(maps.Values(Tally(c.Owners(Coll)))), []int{1, 2, 2})
}

func TestPresplitRoundRobin(t *testing.T) {
	c := Parallel(t)
	c.Workspace().Apply(Collection(Key("email")) + Block("presplit", OfCollection, `placement = "round_robin"`,
		`split_points = [for p in setproduct(split("", "abcdefghijklmnopqrstuvwxyz"), split("", "agmsy")) : jsonencode({ email = join("", p) })]`))
	owners := c.Owners(Coll)
	acctest.Equal(t, len(slices.Compact(owners)), 131)
	acctest.Equal(t, len(owners), 131)
}

func TestPresplitAndZonesInEitherOrder(t *testing.T) {
	base := Zone("EU", "shard0", "shard1") + Zone("US", "shard2") + Collection(Key("region", "_id:hashed"))
	zoned := ZoneRanges(Germany, America)
	split := Block("presplit", OfCollection, `spread = { chunks = 6, over = "hash", prefixes = [for r in ["US", "DE", "JP"] : jsonencode({ region = r })] }`)
	for name, first := range map[string]string{"zones first": zoned, "pre-split first": split, "together": zoned + split} {
		t.Run(name, func(t *testing.T) {
			c := Parallel(t)
			w := c.Workspace()
			w.Apply(base + first)
			w.Apply(base + zoned + split)
			c.Insert(Coll, 3000, func(i int) bson.D {
				return bson.D{{Key: "_id", Value: i}, {Key: "region", Value: []string{"DE", "US", "JP"}[i%3]}}
			})
			spreadOver(t, c.Held(Coll, `{"region":"DE"}`), "shard0", "shard1")
			spreadOver(t, c.Held(Coll, `{"region":"US"}`), "shard2")
			spreadOver(t, c.Held(Coll, `{"region":"JP"}`), "shard0", "shard1", "shard2")
		})
	}
}

func TestPresplitAddsAPrefixWithoutTouchingOthers(t *testing.T) {
	c := Parallel(t)
	days := func(list string) string {
		return Collection(Key("day", "id:hashed")) + Block("presplit", OfCollection,
			`spread = { chunks = 3, over = "hash", prefixes = [for d in `+list+` : jsonencode({ day = d })] }`)
	}
	w := c.Workspace()
	w.Apply(days(`["mon", "tue"]`))
	c.Insert(Coll, 900, func(i int) bson.D { return bson.D{{Key: "day", Value: "tue"}, {Key: "id", Value: i}} })

	w.Tap.Take()
	w.Apply(days(`["tue", "wed"]`))
	requests, _ := w.Tap.Take()
	for _, request := range requests {
		if acctest.IsWrite(request) && !strings.Contains(request.Body.String(), `"wed"`) {
			t.Errorf("sent %s", request.Body)
		}
	}
	c.Insert(Coll, 900, func(i int) bson.D { return bson.D{{Key: "day", Value: "wed"}, {Key: "id", Value: i}} })
	spreadOver(t, c.Held(Coll, `{"day":"wed"}`), "shard0", "shard1", "shard2")
}

func TestPresplitLeavesDocumentsToTheBalancer(t *testing.T) {
	c := Parallel(t)
	c.Admin(`{"enableSharding":"TESTDB","primaryShard":"shard1"}`, `{"shardCollection":"TESTDB.c","key":{"a":1}}`)
	c.Insert(Coll, 300, func(i int) bson.D { return bson.D{{Key: "a", Value: i}} })
	w := c.Workspace()
	w.Apply(overNumbers(9)).Has("4 splits and 2 moves", "leaves 3 ranges to the balancer", `{"a":100} to {"a":200}`)
	acctest.Equal(t, c.Held(Coll, `{}`), Counts{"shard1": 300})
	acctest.Equal(t, Tally(c.Owners(Coll)[1:]), Evenly(2))

	c.Add(Coll, `{"a":550}`)
	merge(c, 500, 700)
	c.Admin(`{"moveRange":"TESTDB.c","min":{"a":500},"max":{"a":700},"toShard":"shard1"}`)
	w.Settled()
}

func TestPresplitChosenShardsOrNone(t *testing.T) {
	c := Parallel(t)
	c.Admin(`{"enableSharding":"TESTDB","primaryShard":"shard0"}`)
	w := c.Workspace()
	w.Apply(overNumbers(4, `placement = "none"`))
	acctest.Equal(t, Tally(c.Owners(Coll)), Counts{"shard0": 4})
	w.Apply(overNumbers(4, `shards = ["shard2", "shard1"]`))
	acctest.Equal(t, Tally(c.Owners(Coll)), Counts{"shard1": 2, "shard2": 2})

	w.Run("state", "rm", "mongoshard_presplit.it")
	w.Write(overNumbers(4)).Run("import", "mongoshard_presplit.it", Coll)
	w.Writes()
	w.Apply(overNumbers(4))
	acctest.Equal(t, w.Writes(), nil)
}

func TestPresplitKilledHalfway(t *testing.T) {
	c := Parallel(t)
	w := c.Workspace()
	w.Apply(Collection(Key("a")))
	_, killed := w.Write(overNumbers(30)).Interrupt(syscall.SIGKILL, acctest.AfterWrites(15), "apply", "-auto-approve")
	acctest.Equal(t, killed, true)
	w.Apply(overNumbers(30))
	acctest.Equal(t, Tally(c.Owners(Coll)), Evenly(10))
}

func TestPresplitMeetsOtherChunkOperations(t *testing.T) {
	c := Parallel(t)
	w := c.Workspace()
	w.Apply(Collection(Key("a")))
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
	c.Insert(Coll, 900, func(i int) bson.D { return bson.D{{Key: "a", Value: i}} })
	acctest.Equal(t, c.Held(Coll, `{}`), Evenly(300))
}

func TestPresplitRepeatsAnAbortedMove(t *testing.T) {
	c := acctest.Shared(t)
	c.Admin(`{"enableSharding":"TESTDB","primaryShard":"shard1"}`)
	c.Set(c.Shards[2]).FailPoint("failMigrationOnRecipient", `{"times":1}`)
	w := c.Workspace()
	w.Apply(overNumbers(3))
	acctest.Equal(t, Tally(w.Writes())["moveRange"], 3)
	acctest.Equal(t, Tally(c.Owners(Coll)), Evenly(1))
}

func TestPresplitOutlivesTheAutoMerger(t *testing.T) {
	c := acctest.Shared(t)
	c.StopBalancer()
	c.Workspace().Apply(overNumbers(6)).Has("while the balancer is stopped")
	acctest.Equal(t, Tally(c.Owners(Coll)), Evenly(2))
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
	acctest.Equal(t, Tally(c.Owners(Coll)), Evenly(2))
}

func TestPresplitRefusedAtValidate(t *testing.T) {
	on := func(field string, attributes ...string) string {
		return Block("presplit", append(attributes, `namespace = "a.b"`, "key = "+Key(field))...)
	}
	RefusedAtValidate(t, map[string]Refusal{
		"neither":          Refused(on("a"), "spread"),
		"key by reference": Refused(Collection(Key("a"))+Block("presplit", OfCollection, `split_points = ["{a: 1}"]`), "Extended JSON"),
		"duplicate":        Refused(on("a", `split_points = [jsonencode({ a = 1 }), jsonencode({ a = { "$numberLong" = "1" } })]`), "listed twice"),
		"text for a hash":  Refused(on("a:hashed", `split_points = [jsonencode({ a = "m" })]`), "is hashed"),
		"too few values":   Refused(on("a", `spread = { chunks = 6, over = "range", min = jsonencode({ a = 0 }), max = jsonencode({ a = 5 }) }`), "fewer than 6 values"),
		"past the limit":   Refused(on("a:hashed", `spread = { chunks = 10001, over = "hash" }`), "between 1 and 10000"),
	})
}

// The balancer splits chunks too, and so may a command whose answer was lost in an election.
func TestPresplitRacesAnotherSplitter(t *testing.T) {
	c := Parallel(t)
	w := c.Workspace()
	w.Apply(Collection(Key("a")))
	var rivals sync.WaitGroup
	w.Tap.SetGate(func(r sandbox.Request) bool {
		if r.Name == "split" {
			// Either may lose.
			rivals.Go(func() {
				_, _ = c.Try("admin", fmt.Sprintf(`{"split":"TESTDB.c","middle":{"a":%d}}`, r.Body.Lookup("middle", "a").AsInt64()+50))
			})
		}
		return true
	})
	w.Env = append(w.Env, "TF_LOG_PROVIDER=INFO")
	// A bound that the configuration does not have may be a value of the user's documents.
	w.Write(overNumbers(12, `placement = "none"`)).Run("apply", "-auto-approve").Lacks("range [{")
	rivals.Wait()
	chunks := strings.Join(c.Chunks(Coll), " ")
	for a := 100; a < 1200; a += 100 {
		acctest.Equal(t, strings.Contains(chunks, fmt.Sprintf("{a:%d}", a)), true)
	}
	w.Settled()
}
