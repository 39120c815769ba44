//go:build !unit

package provider_test

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/mongoshard/terraform-provider-mongoshard/internal/catalog"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/testing/acctest"
	. "github.com/mongoshard/terraform-provider-mongoshard/internal/testing/fixture"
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
	// home and homeFrom are the shards and the lower bound of a range that always has the documents with a = 100.
	home     []string
	homeFrom int
	// sparse makes the unique index another, which has to be replaced.
	sparse        bool
	moveDocuments bool

	// unknown is a number that no earlier round had, which makes some values unknown at plan. Zero is none.
	unknown int
	// label is the name, in Terraform, of the resources that no other refers to.
	label   string
	confirm string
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
		func() { s.chunkMB = 1 + random.IntN(2) },
		func() { s.home = [][]string{{"shard1"}, {"shard2"}, {"shard1", "shard2"}}[random.IntN(3)] },
		func() { s.homeFrom = 90 + random.IntN(10) },
		func() { s.sparse = random.IntN(2) > 0 },
		func() { s.moveDocuments = random.IntN(3) == 0 },
		func() { s.startHour = random.IntN(2) },
	}
}

func (s *setUp) ranges() (entries, stored []string) {
	for i := 1; i < len(s.cuts); i++ {
		if zone := s.zoneOf[i-1]; zone < len(zoneNames) {
			entries = append(entries, fmt.Sprintf("r%d %s min = jsonencode({ a = %d }), max = jsonencode({ a = %d })", i, zoneNames[zone], s.cuts[i-1], s.cuts[i]))
			stored = append(stored, fmt.Sprintf("{a:%d,b:MinKey} {a:%d,b:MinKey} TESTDB-%s", s.cuts[i-1], s.cuts[i], zoneNames[zone]))
		}
	}
	return append(entries, fmt.Sprintf("home HOME min = jsonencode({ a = %s }), max = jsonencode({ a = 101 })", s.value("from", s.homeFrom))),
		append(stored, fmt.Sprintf("{a:%d,b:MinKey} {a:101,b:MinKey} TESTDB-HOME", s.homeFrom))
}

// value writes a value, or a reference that is not known until apply.
func (s *setUp) value(name string, value any) string {
	if s.unknown > 0 {
		return "terraform_data.later.output." + name
	}
	return fmt.Sprint(value)
}

func (s *setUp) config() string {
	entries, _ := s.ranges()
	const ofCollection = "namespace = mongoshard_collection.it.namespace"
	return fmt.Sprintf("resource \"terraform_data\" \"later\" {\ninput = { round = %d, from = %d, hidden = %t, size = %d, balancing = %t }\n}\n", s.unknown, s.homeFrom, s.hidden, s.chunkMB, s.balancing) +
		Zone("EU", s.members[0]...) + Zone("US", s.members[1]...) + Zone("HOME", s.home...) +
		Collection(Key("a", "b:hashed"), "balancing = "+s.value("balancing", s.balancing)) +
		Named("zone_ranges", s.label, OfCollection, "ranges = "+Ranges(entries...), s.confirm, fmt.Sprint("move_documents = ", s.moveDocuments && s.balancing)) +
		Named("presplit", s.label, OfCollection, fmt.Sprintf("split_points = [for a in %s : jsonencode({ a = a })]", strings.ReplaceAll(fmt.Sprint(s.points), " ", ","))) +
		Named("index", s.label, ofCollection, `name = "by_x"`, "key = "+Key("x"), "hidden = "+s.value("hidden", s.hidden)) +
		Named("index", "unique_"+s.label, ofCollection, `name = "once"`, "key = "+Key("a", "b"), "unique = true", fmt.Sprint("sparse = ", s.sparse)) +
		Named("chunk_size", s.label, ofCollection, "size_mb = "+s.value("size", s.chunkMB)) +
		Named("balancer", s.label, fmt.Sprintf(`window = { start = "%d:00", stop = "23:59" }`, s.startHour))
}

// addresses lists what can be replaced.
func (s *setUp) addresses() []string {
	return []string{
		"mongoshard_zone.HOME", "mongoshard_collection.it", "mongoshard_zone_ranges." + s.label, "mongoshard_presplit." + s.label,
		"mongoshard_index.unique_" + s.label, "mongoshard_chunk_size." + s.label, "mongoshard_balancer." + s.label,
	}
}

func (s *setUp) compare(t *testing.T, c *acctest.Cluster) {
	t.Helper()
	_, stored := s.ranges()
	acctest.Equal(t, c.Ranges(Coll), stored)
	acctest.Equal(t, c.Zones(), Zones{"TESTDB-EU": s.members[0], "TESTDB-US": s.members[1], "TESTDB-HOME": s.home})
	acctest.Equal(t, c.Field("collections", Coll, "noBalance") != "true", s.balancing)
	acctest.Equal(t, c.Field("collections", Coll, "maxChunkSizeBytes"), fmt.Sprint(s.chunkMB<<20))
	acctest.Equal(t, c.Field("settings", "balancer", "activeWindow"), fmt.Sprintf("{start:%02d:00,stop:23:59}", s.startHour))
	indexes := c.Indexes(Coll)
	acctest.Equal(t, []bool{strings.Contains(indexes["once"], "unique:true"), strings.Contains(indexes["once"], "sparse:true")}, []bool{true, s.sparse})
	if s.moveDocuments && s.balancing {
		acctest.Equal(t, len(catalog.Without(slices.Collect(maps.Keys(c.Owned(Coll, `{"a":100}`))), s.home)), 0)
	}
	acctest.Equal(t, []string{indexes["a_1_b_hashed"], indexes["by_x"]}, []string{"key:{a:1,b:hashed}", "key:{x:1}" + map[bool]string{true: " hidden:true"}[s.hidden]})
	for _, point := range s.points {
		starts := func(chunk string) bool { return strings.HasPrefix(chunk, fmt.Sprintf("{a:%d,b:MinKey}", point)) }
		if c.Count(Coll, `{}`) == 0 && !slices.ContainsFunc(c.Chunks(Coll), starts) {
			t.Fatalf("no chunk starts at %d: %v", point, c.Chunks(Coll))
		}
	}
}
