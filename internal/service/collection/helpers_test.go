package collection

import (
	"cmp"
	"errors"
	"slices"
	"strings"
	"testing"

	"go.mongodb.org/mongo-driver/v2/bson"

	"github.com/mongoshard/terraform-provider-mongoshard/internal/catalog"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/keyspace"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/plan"
)

var testNamespace = keyspace.Namespace{Database: "db", Collection: "c"}

func document(text string) bson.Raw {
	parsed, err := keyspace.ParseDocument(text)
	if err != nil {
		panic(err)
	}
	return parsed
}

func keyOf(pattern string) keyspace.Key {
	key, _ := keyspace.KeyFromBSON(document(pattern))
	return key
}

// indexOf takes options such as "unique" and "expires", which is after a minute.
func indexOf(name, pattern string, options ...string) catalog.Index {
	has := func(option string) bool { return slices.Contains(options, option) }
	index := catalog.Index{
		Name: name, Key: keyOf(pattern), Unique: has("unique"), Sparse: has("sparse"), Hidden: has("hidden"), Multikey: has("multikey"), PrepareUnique: has("prepared"),
	}
	if has("expires") {
		index.ExpireAfterSeconds = new(int64(60))
	}
	if has("partial") {
		index.PartialFilter = document(`{"state":"draft"}`)
	}
	if has("collated") {
		index.Collation = catalog.Collation{Locale: "en", Strength: 2}
	}
	return index
}

// filled is a collection with documents, on two shards that both have the indexes. It is sharded on the pattern, if any.
func filled(pattern string, indexes ...catalog.Index) catalog.CollectionState {
	c := catalog.CollectionState{Namespace: testNamespace, Primary: "s0", Topology: catalog.Topology{{Name: "s0"}, {Name: "s1"}, {Name: "old", Draining: true}}}
	c.Contents = catalog.Contents{CollectionKind: catalog.CollectionKind{Exists: true, Collation: catalog.SimpleCollation}, Indexes: indexes}
	c.Contents.ByShard = []catalog.ShardIndexes{{Shard: "s0", Built: indexes}, {Shard: "s1", Built: indexes}}
	if c.Shard = "s0"; pattern != "" {
		c.Shard, c.Sharding = "", &catalog.Sharding{Key: keyOf(pattern)}
	}
	return c
}

// lackingLast takes the last index from the second shard.
func lackingLast(c catalog.CollectionState) catalog.CollectionState {
	c.Contents.ByShard[1].Built = c.Contents.Indexes[:len(c.Contents.Indexes)-1]
	return c
}

// outcome is a plan in short: its reasons, with a stand-in's digest left out and each effect that needs consent; or its refusal.
func outcome(p plan.Plan, err error) string {
	if refusal, ok := errors.AsType[*plan.Refusal](err); ok {
		return "refused at " + refusal.Attribute
	}
	var parts []string
	for _, missing := range p.Missing {
		parts = append(parts, "needs "+missing.Attribute)
	}
	for _, step := range p.Steps() {
		reason, _, isStandIn := strings.Cut(step.Reason, catalog.StandInInfix)
		if isStandIn {
			reason += "~"
		}
		for _, hazard := range step.Hazards {
			reason += " (" + string(hazard.Effect) + ")"
		}
		parts = append(parts, reason)
	}
	return cmp.Or(strings.Join(parts, "; "), "nothing")
}

func expectOutcome(t *testing.T, name, got, want string) {
	t.Helper()
	if got != want {
		t.Errorf("%s:\n got %s\nwant %s", name, got, want)
	}
}
