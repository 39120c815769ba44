//go:build !unit

package collection_test

import (
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/hashicorp/hcl/v2/hclwrite"
	"go.mongodb.org/mongo-driver/v2/bson"
	"golang.org/x/sync/errgroup"

	"github.com/mongoshard/terraform-provider-mongoshard/internal/catalog"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/keyspace"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/mongo"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/testing/acctest"
	. "github.com/mongoshard/terraform-provider-mongoshard/internal/testing/fixture"
)

var rounds = flag.Int("rounds", 30, "rounds of TestDifferential; RAPID_SEED is its seed")

// TestDifferential holds the planners against the server. Each round makes a random collection by
// hand and tries random configurations on it: any plan that passes must apply, and then plan empty.
func TestDifferential(t *testing.T) {
	shared := ReshardingAlone(t)
	seed, _ := strconv.ParseUint(os.Getenv("RAPID_SEED"), 10, 64)
	client := mongo.New(mongo.Settings{URI: shared.URI()})
	var (
		applied, refused atomic.Int64
		workers          errgroup.Group
	)
	workers.SetLimit(4)
	for n := range *rounds {
		workers.Go(func() error {
			t.Run(fmt.Sprint("round ", n), func(t *testing.T) {
				r := round{t: t, Cluster: acctest.Shared(t), client: client, g: generator{Rand: rand.New(rand.NewPCG(seed, uint64(n)))}}
				defer func() { applied.Add(r.applied); refused.Add(r.refused) }()
				r.play()
			})
			return nil
		})
	}
	acctest.Must(t, workers.Wait())
	t.Logf("%d rounds: %d plans passed and were applied, and %d were refused", *rounds, applied.Load(), refused.Load())
	if applied.Load() == 0 {
		t.Error("no plan passed, so nothing was tested")
	}
}

type round struct {
	*acctest.Cluster
	t      *testing.T
	client *mongo.Client
	g      generator
	// story is what has happened, for the report of a failure.
	story            []string
	applied, refused int64
}

func (r *round) play() {
	r.g.series = r.g.percent(20)
	r.Admin(`{"enableSharding":"TESTDB","primaryShard":"shard0"}`)
	if r.g.percent(85) {
		r.build()
	}
	documents := r.Count(Coll, `{}`)
	session := NewSession(r.t, r.client)
	indexes := r.adopt(session)
	if r.g.percent(40) {
		session, indexes = NewSession(r.t, r.client), map[string]pattern{}
	}
	for tries := 0; tries < 6 && r.applied < 2; tries++ {
		r.try(session, indexes)
	}
	if now := r.Count(Coll, `{}`); now != documents {
		r.fail("%d documents became %d", documents, now)
	}
}

func (r *round) build() {
	for _, command := range r.g.byHand() {
		_, err := r.Try(command[0], command[1])
		r.story = append(r.story, fmt.Sprintf("%.300s: %.100v", command[1], err))
	}
	if names := r.indexNames(); r.presentKey() != "" && len(names) > 0 && r.g.percent(15) {
		name := pick(r.g, names...)
		_, err := r.Shards[1].Client.Database(r.DB).RunCommand(r.t.Context(), bson.D{{Key: "dropIndexes", Value: "c"}, {Key: "index", Value: name}}).Raw()
		r.story = append(r.story, fmt.Sprintf("drop %s on shard1: %.100v", name, err))
	}
}

func (r *round) indexNames() []string {
	return catalog.Without(slices.Sorted(maps.Keys(r.Indexes(Coll))), []string{"_id_"})
}

// presentKey is the shard key as a configuration writes it, or empty.
func (r *round) presentKey() string {
	now, err := r.client.Collection(r.t.Context(), keyspace.Namespace{Database: r.DB, Collection: "c"})
	if acctest.Must(r.t, err); now.Sharding == nil {
		return ""
	}
	return now.Sharding.Key.HCL()
}

func label(indexName string) string { return fmt.Sprintf("i%x", indexName) }

// adopt imports all that can be, and checks that the generated configuration is valid and changes only what needs repair.
func (r *round) adopt(session *Session) map[string]pattern {
	indexes := make(map[string]pattern)
	adopt := func(kind, name, id string) bool {
		attributes, result := session.Import(kind, name, r.Expand(id))
		if attributes == nil {
			if len(result.Errors) > 0 && !strings.Contains(result.Errors[0], "cannot be imported") {
				r.fail("the import of %s failed: %v", id, result.Errors)
			}
			return false
		}
		var lines []string
		for attribute, value := range attributes {
			lines = append(lines, attribute+" = "+string(hclwrite.TokensForValue(value).Bytes()))
		}
		config := Named(kind, name, lines...)
		if plan := session.Plan(config); (len(plan.Errors) > 0 || len(plan.Changed) > 0) && session.IsHealthy(kind, name) {
			r.fail("the generated configuration does not plan empty: %+v\n%s", plan, config)
		}
		return true
	}
	adopt("collection", "it", Coll)
	for _, name := range r.indexNames() {
		if adopt("index", label(name), Coll+"/"+name) {
			indexes[name] = nil
		}
	}
	return indexes
}

// waitsForASibling matches the warnings that say that apply needs what the plan does not bring.
var waitsForASibling = regexp.MustCompile(`index is already on`)

var confirmLine = regexp.MustCompile(`confirm = \[.*\]`)

// try plans one configuration. indexes has those in the state, with the keys that they were last given.
func (r *round) try(session *Session, indexes map[string]pattern) {
	blocks := map[string][]string{"mongoshard_collection.it": r.g.collection(r.presentKey())}
	order, tried := []string{"mongoshard_collection.it"}, make(map[string]pattern)
	for range r.g.IntN(3) {
		key := r.g.indexKey()
		name := r.g.indexName(key)
		if len(indexes) > 0 && r.g.percent(60) {
			if name = pick(r.g, slices.Sorted(maps.Keys(indexes))...); indexes[name] != nil && r.g.percent(70) {
				key = indexes[name]
			}
		}
		if address := "mongoshard_index." + label(name); blocks[address] == nil {
			blocks[address], tried[name], order = append(r.g.index(key), fmt.Sprintf("name = %q", name)), key, append(order, address)
		}
	}
	config := func() (text string) {
		for _, address := range order {
			kind, name, _ := strings.Cut(strings.TrimPrefix(address, "mongoshard_"), ".")
			text += Named(kind, name, blocks[address]...)
		}
		return r.Expand(text)
	}
	plan := session.Plan(config())
	for len(plan.Errors) == 1 && confirmLine.MatchString(plan.Errors[0]) {
		address, _, _ := strings.Cut(plan.Errors[0], ": ")
		blocks[address] = append(blocks[address], confirmLine.FindString(plan.Errors[0]))
		plan = session.Plan(config())
	}
	if text := strings.Join(plan.Errors, "\n"); strings.Contains(text, ": Cannot plan ") || strings.Contains(text, ": Cannot read ") {
		r.fail("the plan failed with no refusal: %s\n%s", text, config())
	}
	if len(plan.Errors) > 0 || slices.ContainsFunc(plan.Warnings, waitsForASibling.MatchString) {
		r.refused++
		return
	}
	r.story = append(r.story, config())
	if applied := session.Apply(config(), plan); len(applied.Errors) > 0 {
		r.fail("the plan passed, and apply failed: %v", applied.Errors)
	}
	if again := session.Plan(config()); len(again.Errors)+len(again.Warnings)+len(again.Changed) > 0 {
		r.fail("the next plan is not empty: %+v", again)
	}
	if left := countWith(r.indexNames(), catalog.StandInInfix); left > 0 {
		r.fail("a stand-in is left")
	}
	maps.Copy(indexes, tried)
	r.applied++
}

func (r *round) fail(format string, args ...any) {
	r.t.Helper()
	r.t.Fatalf("%s\n\nafter:\n%s", fmt.Sprintf(format, args...), strings.Join(r.story, "\n"))
}
