package collection

import (
	"testing"

	"github.com/mongoshard/terraform-provider-mongoshard/internal/catalog"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/plan"
)

func specOf(pattern string, change ...func(*collectionSpec)) collectionSpec {
	spec := collectionSpec{ShardKey: catalog.ShardKey{Namespace: testNamespace}, Balancing: true}
	if pattern != "" {
		spec.Key = keyOf(pattern)
	}
	for _, each := range change {
		each(&spec)
	}
	return spec
}

func TestPlanCollection(t *testing.T) {
	const (
		a, ab, b = `{"a":1}`, `{"a":1,"b":1}`, `{"b":1}`
		shard    = "shard db.c"
	)
	missing := filled("")
	missing.Contents = catalog.Contents{Empty: true}
	collated, clustered := filled(""), filled("")
	collated.Contents.Collation, clustered.Contents.Clustered = catalog.Collation{Locale: "fr"}, true
	fromA := func(s *collectionSpec) { s.ChangeKeyFrom = keyOf(a) }
	on := func(shard, from string) func(*collectionSpec) {
		return func(s *collectionSpec) { s.Shard, s.MoveFrom = shard, from }
	}
	with := func(options collectionOptions) func(*collectionSpec) {
		return func(s *collectionSpec) { s.Options = options }
	}
	validated, expiring := with(collectionOptions{Validator: document(a)}), with(collectionOptions{ExpireAfterSeconds: new(int64(5))})
	for name, test := range map[string]struct {
		now    catalog.CollectionState
		wanted collectionSpec
		want   string
	}{
		"new":                     {missing, specOf(""), "create db.c"},
		"new and sharded":         {missing, specOf(a), shard},
		"new, with an option":     {missing, specOf(a, validated), "create db.c; " + shard},
		"new, on another shard":   {missing, specOf("", on("s1", "")), "create db.c; move db.c to s1"},
		"omitted options":         {collated, specOf(""), "nothing"},
		"a validator":             {filled(""), specOf("", validated), "change the validation of db.c"},
		"no validator":            {filled(""), specOf("", with(collectionOptions{Validator: document(`{}`), ValidationLevel: strictLevel})), "nothing"},
		"another collation":       {collated, specOf("", with(collectionOptions{Collation: catalog.SimpleCollation})), "refused at collation"},
		"expiry, with no count":   {clustered, specOf("", expiring), "change the expiry of db.c (expire)"},
		"expiry, not clustered":   {filled(""), specOf("", expiring), "refused at expire_after_seconds"},
		"a longer index":          {filled("", indexOf("i", `{"a":1,"b":-1}`)), specOf(a), shard},
		"a multikey index":        {filled("", indexOf("i", ab, "multikey")), specOf(a), "build the index a_1; " + shard},
		"a descending index":      {filled("", indexOf("i", `{"a":-1}`)), specOf(a), "build the index a_1; " + shard},
		"an irregular index":      {filled("", indexOf("i", `{"a":2}`)), specOf(a), "build the index a_1; " + shard},
		"a partial index":         {filled("", indexOf("i", a, "partial")), specOf(a), "build the index a_1; " + shard},
		"a collated index":        {filled("", indexOf("i", a, "collated")), specOf(a), "build the index a_1; " + shard},
		"a taken name":            {filled("", indexOf("a_1", a, "sparse")), specOf(a), "build the index a_1_shard_key; " + shard},
		"a hidden index":          {filled("", indexOf("i", a, "hidden")), specOf(a), "unhide the shard key's index; " + shard},
		"a longer hidden index":   {filled("", indexOf("i", ab, "hidden")), specOf(a), "build the index a_1; " + shard},
		"arrays in the key":       {filled("", indexOf("i", a, "multikey")), specOf(a), "refused at key"},
		"a collated unique index": {filled("", indexOf("i", a, "collated", "unique")), specOf(a), "refused at key"},
		"a collated _id":          {collated, specOf(`{"_id":1}`), "refused at key"},
		"no consent":              {filled(a), specOf(b), "refused at key"},
		"refine":                  {filled(a), specOf(ab, fromA), "build the index a_1_b_1; refine the key of db.c"},
		"refine, index lacking":   {lackingLast(filled(a, indexOf("i", ab))), specOf(ab, fromA), "build the index i; refine the key of db.c"},
		"reshard":                 {filled(a), specOf(b, fromA), "reshard db.c"},
		"reshard, name taken":     {filled(a, indexOf("b_1", b, "sparse")), specOf(b, fromA), "build the index b_1_shard_key; reshard db.c"},
		"reshard, uneven indexes": {lackingLast(filled(a, indexOf("i", ab))), specOf(b, fromA), "refused at key"},
		"reshard, half unique":    {filled(a, indexOf("i", a, "prepared")), specOf(`{"a":"hashed"}`, fromA), "refused at key"},
		"key forgotten":           {filled(a), specOf(""), "refused at key"},
		"unshard":                 {filled(a), specOf("", fromA), "unshard db.c"},
		"unshard, uneven indexes": {lackingLast(filled(a, indexOf("i", ab))), specOf("", fromA), "refused at shard"},
		"on its shard":            {filled(""), specOf("", on("s0", "")), "nothing"},
		"move with no consent":    {filled(""), specOf("", on("s1", "s1")), "refused at shard"},
		"move":                    {filled(""), specOf("", on("s1", "s0")), "move db.c to s1"},
		"move to a draining one":  {filled(""), specOf("", on("old", "s0")), "refused at shard"},
	} {
		expectOutcome(t, name, outcome(planCollection(test.wanted, collectionState{CollectionState: test.now})), test.want)
	}
}

func TestKeyMustFitTheDeclaredIndexes(t *testing.T) {
	for want, index := range map[string]catalog.Index{
		"refused at key":                  indexOf("i", `{"b":1}`, "unique"),
		"refused at name":                 indexOf("a_1", `{"b":1}`),
		"refused at hidden":               indexOf("i", `{"a":1}`, "hidden"),
		"build the index a_1; shard db.c": indexOf("a_1", `{"a":1}`, "unique"),
	} {
		now := collectionState{CollectionState: filled(""), DeclaredIndexes: []catalog.Index{index}}
		expectOutcome(t, index.Name, outcome(planCollection(specOf(`{"a":1}`), now)), want)
	}
}

func TestPlanCollectionDestroy(t *testing.T) {
	for name, test := range map[string]struct {
		now  catalog.CollectionState
		end  collectionEnd
		want string
	}{
		"keep":            {filled(`{"a":1}`), collectionEnd{Action: plan.Keep}, "nothing"},
		"drop":            {filled(""), collectionEnd{Action: plan.Drop}, "refused at force_destroy"},
		"drop by force":   {filled(""), collectionEnd{Action: plan.Drop, ForceDestroy: true}, "drop db.c"},
		"unshard":         {filled(`{"a":1}`), collectionEnd{Action: plan.Unshard, UnshardTo: "s1"}, "unshard db.c"},
		"unshard, no key": {filled(""), collectionEnd{Action: plan.Unshard, UnshardTo: "s1"}, "nothing"},
		"unshard, uneven": {lackingLast(filled(`{"a":1}`, indexOf("i", `{"b":1}`))), collectionEnd{Action: plan.Unshard, UnshardTo: "s1"}, "refused at on_destroy"},
	} {
		expectOutcome(t, name, outcome(planCollectionDestroy(test.end, test.now)), test.want)
	}
}
