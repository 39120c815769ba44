//go:build !unit

package provider_test

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/mongoshard/terraform-provider-mongoshard/internal/testing/acctest"
	. "github.com/mongoshard/terraform-provider-mongoshard/internal/testing/fixture"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/testing/sandbox"
)

var (
	rounds = flag.Int("rounds", 12, "rounds of TestRandomEdits")
	seed   = flag.Uint64("seed", 1, "seed of TestRandomEdits")
)

// setUp is a configuration in a form that is easy to edit and to compare with a cluster.
type setUp struct {
	members   [2][]string
	cuts      []int
	zoneOf    []int // of the range after each cut; 2 means no range
	points    []int
	balancing bool
	hidden    bool
	chunkMB   int
	startHour int
}

var (
	zoneNames  = [2]string{"EU", "US"}
	shardNames = []string{"shard0", "shard1", "shard2"}
)

func someOf(random *rand.Rand, of, atLeast, atMost int) []int {
	return slices.Sorted(slices.Values(random.Perm(of)[:atLeast+random.IntN(atMost-atLeast+1)]))
}

// edits each change one part, and together make a whole set-up.
func (s *setUp) edits(random *rand.Rand) []func() {
	join := func(zone int) func() {
		return func() {
			s.members[zone] = nil
			for _, i := range someOf(random, 3, 1, 2) {
				s.members[zone] = append(s.members[zone], shardNames[i])
			}
		}
	}
	return []func(){
		join(0), join(1),
		func() { s.cuts = someOf(random, 12, 0, 6) },
		func() {
			s.zoneOf = []int{random.IntN(3), random.IntN(3), random.IntN(3), random.IntN(3), random.IntN(3)}
		},
		func() { s.points = someOf(random, 12, 0, 3) },
		func() { s.balancing = random.IntN(3) > 0 },
		func() { s.hidden = random.IntN(2) > 0 },
		func() { s.chunkMB = 1 + random.IntN(1024) },
		func() { s.startHour = random.IntN(23) },
	}
}

func (s *setUp) ranges() (entries, stored []string) {
	for i := 1; i < len(s.cuts); i++ {
		if zone := s.zoneOf[i-1]; zone < len(zoneNames) {
			entries = append(entries, fmt.Sprintf("r%d %s min = jsonencode({ a = %d }), max = jsonencode({ a = %d })", i, zoneNames[zone], s.cuts[i-1], s.cuts[i]))
			stored = append(stored, fmt.Sprintf("{a:%d,b:MinKey} {a:%d,b:MinKey} TESTDB-%s", s.cuts[i-1], s.cuts[i], zoneNames[zone]))
		}
	}
	return entries, stored
}

func (s *setUp) config() string {
	entries, _ := s.ranges()
	return Zone("EU", s.members[0]...) + Zone("US", s.members[1]...) +
		Collection(Key("a", "b:hashed"), fmt.Sprint("balancing = ", s.balancing), NoZones) + ZoneRanges(entries...) +
		Block("presplit", OfCollection, fmt.Sprintf("split_points = [for a in %s : jsonencode({ a = a })]", strings.ReplaceAll(fmt.Sprint(s.points), " ", ","))) +
		Index("by_x", Key("x"), fmt.Sprint("hidden = ", s.hidden)) +
		Block("chunk_size", "namespace = mongoshard_collection.it.namespace", fmt.Sprint("size_mb = ", s.chunkMB)) +
		Block("balancer", fmt.Sprintf(`window = { start = "%d:00", stop = "23:59" }`, s.startHour))
}

func (s *setUp) compare(t *testing.T, c *acctest.Cluster) {
	t.Helper()
	_, stored := s.ranges()
	acctest.Equal(t, c.Ranges(Coll), stored)
	acctest.Equal(t, c.Zones(), Zones{"TESTDB-EU": s.members[0], "TESTDB-US": s.members[1]})
	acctest.Equal(t, c.Field("collections", Coll, "noBalance") != "true", s.balancing)
	acctest.Equal(t, c.Field("collections", Coll, "maxChunkSizeBytes"), fmt.Sprint(s.chunkMB<<20))
	acctest.Equal(t, c.Field("settings", "balancer", "activeWindow"), fmt.Sprintf("{start:%02d:00,stop:23:59}", s.startHour))
	indexes := c.Indexes(Coll)
	acctest.Equal(t, []string{indexes["a_1_b_hashed"], indexes["by_x"]}, []string{"key:{a:1,b:hashed}", "key:{x:1}" + map[bool]string{true: " hidden:true"}[s.hidden]})
	for _, point := range s.points {
		starts := func(chunk string) bool { return strings.HasPrefix(chunk, fmt.Sprintf("{a:%d,b:MinKey}", point)) }
		if c.Count(Coll, `{}`) == 0 && !slices.ContainsFunc(c.Chunks(Coll), starts) {
			t.Fatalf("no chunk starts at %d: %v", point, c.Chunks(Coll))
		}
	}
}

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
		{"TESTDB", `{"dropIndexes":"c","index":"a_1_b_hashed"}`},
		{"TESTDB", `{"collMod":"c","index":{"name":"by_x","hidden":true}}`},
		{"TESTDB", fmt.Sprintf(`{"insert":"c","documents":[{"a":%d,"b":%d}]}`, from, random.Int())},
		{"TESTDB", `{"drop":"c"}`},
	}
	change := changes[random.IntN(len(changes))]
	_, err := c.Try(change[0], change[1])
	return err == nil
}

func TestRandomEdits(t *testing.T) {
	t.Parallel()
	c := acctest.Start(t, sandbox.Options{Shards: 3})
	// The balancer leaves orphans, which would keep their range from moving back for 15 minutes.
	c.Admin(`{"balancerStop":1}`)
	random, wanted, w := rand.New(rand.NewPCG(*seed, 0)), new(setUp), c.Workspace()
	edits := wanted.edits(random)
	for _, edit := range edits {
		edit()
	}
	accepted := 0
	for round := range *rounds {
		t.Log("round", round)
		documents := c.Count(Coll, `{}`)
		w.Apply(wanted.config())
		wanted.compare(t, c)
		acctest.Equal(t, c.Count(Coll, `{}`), documents)
		for range random.IntN(4) {
			edits[random.IntN(len(edits))]()
		}
		for range random.IntN(4) {
			if meddle(random, c) {
				accepted++
			}
		}
	}
	if accepted < *rounds/3 {
		t.Fatalf("the server accepted only %d changes by hand", accepted)
	}
}
