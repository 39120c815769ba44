//go:build !unit

package provider_test

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"slices"
	"syscall"
	"testing"

	"go.mongodb.org/mongo-driver/v2/bson"

	"github.com/mongoshard/terraform-provider-mongoshard/internal/testing/acctest"
	. "github.com/mongoshard/terraform-provider-mongoshard/internal/testing/fixture"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/testing/sandbox"
)

var (
	rounds = flag.Int("rounds", 12, "rounds of TestRandomEdits")
	seed   = flag.Uint64("seed", 1, "seed of TestRandomEdits")
)

// meddle makes a change by hand. The server refuses many, which is as good as none.
func meddle(random *rand.Rand, c *acctest.Cluster) (accepted bool) {
	shard, zone, from := shardNames[random.IntN(3)], "TESTDB-"+zoneNames[random.IntN(2)], random.IntN(12)
	low, high := fmt.Sprintf(`{"a":%d,"b":{"$minKey":1}}`, from), fmt.Sprintf(`{"a":%d,"b":{"$minKey":1}}`, from+1+random.IntN(2))
	changes := [][2]string{
		{"admin", fmt.Sprintf(`{"addShardToZone":%q,"zone":%q}`, shard, zone)},
		{"admin", fmt.Sprintf(`{"removeShardFromZone":%q,"zone":%q}`, shard, zone)},
		{"admin", fmt.Sprintf(`{"updateZoneKeyRange":"TESTDB.c","min":%s,"max":%s,"zone":%q}`, low, high, zone)},
		{"admin", fmt.Sprintf(`{"updateZoneKeyRange":"TESTDB.c","min":%s,"max":%s,"zone":null}`, low, high)},
		{"admin", fmt.Sprintf(`{"split":"TESTDB.c","middle":%s}`, low)},
		{"admin", fmt.Sprintf(`{"mergeAllChunksOnShard":"TESTDB.c","shard":%q}`, shard)},
		{"admin", fmt.Sprintf(`{"configureCollectionBalancing":"TESTDB.c","chunkSize":%d}`, from)},
		{"config", fmt.Sprintf(`{"update":"collections","updates":[{"q":{"_id":"TESTDB.c"},"u":{"$set":{"noBalance":%t}}}]}`, from%2 == 0)},
		{"config", fmt.Sprintf(`{"update":"settings","updates":[{"q":{"_id":"balancer"},"u":{"$set":{"activeWindow.start":"%d:30"}}}]}`, from)},
		{"TESTDB", `{"dropIndexes":"c","index":"by_x"}`},
		{"TESTDB", `{"collMod":"c","index":{"name":"by_x","hidden":true}}`},
		{"TESTDB", fmt.Sprintf(`{"insert":"c","documents":[{"a":%d,"b":%d}]}`, from, random.Int())},
	}
	change := changes[random.IntN(len(changes))]
	_, err := c.Try(change[0], change[1])
	return err == nil
}

// walk is a cluster that is edited at random, with the promises that must hold throughout.
type walk struct {
	*testing.T
	c      *acctest.Cluster
	w      *acctest.Workspace
	random *rand.Rand
	wanted *setUp
}

const (
	atHome    = `{"a":100}`
	duplicate = `{"insert":"c","documents":[{"a":100,"b":0}]}`
)

// staleRefusals are those that a change by hand can bring on a saved plan.
var staleRefusals = []string{"The cluster changed after the plan", "Balancing is paused", "No zone named"}

func (k walk) edit() {
	for edits, n := k.wanted.edits(k.random), k.random.IntN(4); n > 0; n-- {
		edits[k.random.IntN(len(edits))]()
	}
}

func (k walk) meddle() (accepted int) {
	for range k.random.IntN(4) {
		if meddle(k.random, k.c) {
			accepted++
		}
	}
	return accepted
}

// fill adds enough that the balancer would spread it, if it were ever in no range.
func (k walk) fill() {
	k.c.Insert(Coll, 700, func(i int) bson.D { return Padded(bson.E{Key: "a", Value: 100}, bson.E{Key: "b", Value: i}) })
}

// tryDuplicate runs before each write of the provider's, and after a kill.
func (k walk) tryDuplicate(request sandbox.Request) bool {
	if acctest.IsWrite(request) {
		_, _ = k.c.Try("TESTDB", duplicate) // The count at the end of the round tells.
	}
	return true
}

// zoned lists the values of a that documents have, and that are in some range.
func (k walk) zoned() (values []int) {
	for a := range 12 {
		inRange := fmt.Sprintf(`{"ns":"TESTDB.c","min.a":{"$lte":%d},"max.a":{"$gt":%[1]d}}`, a)
		if k.c.Count("config.tags", inRange) > 0 && k.c.Count(Coll, fmt.Sprintf(`{"a":%d}`, a)) > 0 {
			values = append(values, a)
		}
	}
	return values
}

// apply does as a user would: it gives the consent that is asked for, and plans again if told to.
func (k walk) apply(args ...string) {
	k.Helper()
	k.w.Tap.SetGate(k.tryDuplicate)
	output, err := k.w.Try(append([]string{"apply", "-auto-approve"}, args...)...)
	for tries := 0; err != nil; tries++ {
		switch {
		case tries < 3 && output.Contains("confirm = [") && output.Contains("That cannot be undone"):
			k.wanted.confirm = Consent(k.T, output)
		case tries == 0 && slices.Contains(args, "saved") && slices.ContainsFunc(staleRefusals, output.Contains):
		default:
			k.Fatalf("%v\n%s\n%s", err, output.Text, k.wanted.config())
		}
		output, err = k.w.Write(k.wanted.config()).Try("apply", "-auto-approve")
	}
}

// round changes the configuration and applies it in one of the ways that users do.
func (k walk) round(n int) (accepted int) {
	way := []string{"saved", "killed", "unknown", "replaced", "renamed", "plain"}[n%6]
	k.Log("round", n, way)
	k.wanted.confirm, k.wanted.unknown = "", 0
	if way != "renamed" && way != "replaced" {
		k.edit()
		accepted = k.meddle()
	}
	zoned := k.zoned()
	k.w.Write(k.wanted.config())
	switch way {
	case "saved":
		if _, err := k.w.Try("plan", "-out=saved"); err == nil {
			accepted += k.meddle()
			zoned = k.zoned()
			k.apply("saved")
		}
	case "killed":
		if _, err := k.w.Try("plan"); err == nil {
			after := acctest.AfterWrites(k.random.IntN(6))
			k.w.Interrupt(syscall.SIGKILL, func(r sandbox.Request) bool { return k.tryDuplicate(r) && after(r) }, "apply", "-auto-approve")
			k.edit()
		}
	case "unknown":
		k.wanted.unknown = n
	case "replaced":
		addresses := k.wanted.addresses()
		k.apply("-replace=" + addresses[k.random.IntN(len(addresses))])
	case "renamed":
		k.wanted.label = fmt.Sprint("r", n)
	}
	k.w.Write(k.wanted.config())
	k.apply()
	k.w.Settled()
	k.wanted.compare(k.T, k.c)
	if now := k.zoned(); k.wanted.confirm == "" && slices.ContainsFunc(zoned, func(a int) bool { return !slices.Contains(now, a) }) {
		k.Fatalf("without consent, the documents in a zone went from %v to %v", zoned, now)
	}
	return accepted
}

func TestRandomEdits(t *testing.T) {
	t.Parallel()
	c := acctest.Start(t, sandbox.Options{Shards: 3})
	for _, shard := range c.Shards {
		c.Set(shard).Admin(`{"setParameter":1,"orphanCleanupDelaySecs":0}`)
	}
	k := walk{t, c, c.Workspace(), rand.New(rand.NewPCG(*seed, 0)), &setUp{label: "it"}}
	for _, edit := range k.wanted.edits(k.random) {
		edit()
	}
	k.w.Apply(k.wanted.config())
	k.fill()
	verify := c.KeepWriting(Coll, func(i int) bson.D { return bson.D{{Key: "a", Value: 100}, {Key: "b", Value: -1 - i}} })
	accepted := 0
	for n := range *rounds {
		accepted += k.round(n + 1)
		acctest.Equal(t, c.Count(Coll, `{"a":100,"b":{"$gte":0}}`), 700)
		// An orphan would show a visit, however short.
		acctest.Equal(t, c.Held(Coll, atHome)["shard0"], 0)
	}
	verify()
	if accepted < *rounds/4 {
		t.Fatalf("the server accepted only %d changes by hand", accepted)
	}
}
