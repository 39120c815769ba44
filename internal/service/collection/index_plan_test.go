package collection

import (
	"strings"
	"testing"

	"github.com/mongoshard/terraform-provider-mongoshard/internal/catalog"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/keyspace"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/plan"
)

func TestPlanIndex(t *testing.T) {
	const (
		a, ab   = `{"a":1}`, `{"a":1,"b":1}`
		rebuilt = "build the index i~; drop the index i; build the index i; drop the index i~"
	)
	keyIndex, standIn := indexOf("a_1", a), indexState{}.standInFor(indexOf("i", ab, "sparse"))
	for name, test := range map[string]struct {
		now    catalog.CollectionState
		wanted catalog.Index
		want   string
	}{
		"new":                           {filled(""), indexOf("i", a), "build the index i"},
		"as wanted":                     {filled("", indexOf("i", a, "expires")), indexOf("i", a, "expires"), "nothing"},
		"an omitted collation is kept":  {filled("", indexOf("i", a, "collated")), indexOf("i", a), "nothing"},
		"hidden":                        {filled("", indexOf("i", a)), indexOf("i", a, "hidden"), "hide or show i"},
		"made unique":                   {filled("", indexOf("i", a)), indexOf("i", a, "unique"), "have i refuse new duplicates; make i unique"},
		"halfway to unique":             {filled("", indexOf("i", a, "prepared")), indexOf("i", a, "unique"), "make i unique"},
		"halfway to unique, taken back": {filled("", indexOf("i", a, "prepared")), indexOf("i", a), "let i take duplicates again"},
		"no longer unique":              {filled("", indexOf("i", a, "unique")), indexOf("i", a), rebuilt},
		"expiry removed":                {filled("", indexOf("i", a, "expires")), indexOf("i", a), rebuilt},
		"expiry added, with no count":   {filled("", indexOf("i", a)), indexOf("i", a, "expires"), "change the expiry of i (expire)"},
		"expiry repaired":               {lackingLast(filled("", indexOf("i", a, "expires"))), indexOf("i", a, "expires"), "build the index i (expire)"},
		"lacking, and to be changed":    {lackingLast(filled("", indexOf("i", a))), indexOf("i", a, "hidden"), rebuilt},
		"stand-in built":                {filled("", indexOf("i", a), standIn), indexOf("i", ab, "sparse"), "drop the index i; build the index i; drop the index i~"},
		"only a stand-in, of another":   {filled("", standIn), indexOf("i", a), "build the index i; drop the index i~"},
		"text":                          {filled("", indexOf("i", `{"a":"text"}`)), indexOf("i", `{"b":"text"}`), "drop the index i; build the index i"},
		"a second text index":           {filled("", indexOf("j", `{"a":"text"}`)), indexOf("i", `{"b":"text"}`), "needs name; build the index i"},
		"a twin of someone's index":     {filled("", indexOf("j", a)), indexOf("i", a), "needs name; build the index i"},
		"a twin of the key's index":     {filled(a, keyIndex), indexOf("i", a), "build the index i~; drop the index a_1; build the index i; drop the index i~"},
		"the key's index, hidden":       {filled(a, indexOf("i", a)), indexOf("i", a, "hidden"), "refused at name"},
		"beside a multikey index":       {filled(a, indexOf("i", a), indexOf("j", ab, "multikey")), indexOf("i", a, "sparse"), "refused at name"},
		"beside another key index":      {filled(a, indexOf("i", a), indexOf("j", ab)), indexOf("i", a, "sparse"), rebuilt},
		"unique across shards":          {filled(a, keyIndex), indexOf("i", `{"b":1}`, "unique"), "refused at unique"},
		"unique and collated":           {filled(a, keyIndex), indexOf("i", ab, "unique", "collated"), "refused at unique"},
	} {
		expectOutcome(t, name, outcome(planIndex(test.wanted, indexState{CollectionState: test.now, Name: "i"})), test.want)
	}
}

func TestStandInCanBeBuiltBesideItsIndexAndDoesItsWork(t *testing.T) {
	for _, pattern := range []string{`{"a":1}`, `{"a":1,"b":-1}`, `{"a":"hashed"}`, `{"a":1,"b":"hashed"}`, `{"g":"2dsphere"}`, `{"w.$**":1}`} {
		wanted := indexOf("i", pattern, "unique")
		for _, shardKey := range []string{"", pattern} {
			now := indexState{CollectionState: filled(shardKey), Name: "i"}
			standIn := now.standInFor(wanted)
			if standIn.Excludes(wanted) || !now.isStandIn(standIn) || !standIn.Unique || standIn.Supports(wanted.Key) != wanted.Supports(wanted.Key) && shardKey != "" {
				t.Errorf("%s, sharded on %q, has the stand-in %+v", pattern, shardKey, standIn)
			}
		}
	}
}

func TestStandInAvoidsAnIndexThatIsLikeIt(t *testing.T) {
	twin := indexOf("j", `{"a":2}`, "sparse")
	now := indexState{CollectionState: filled("", indexOf("i", `{"a":1}`), twin), Name: "i"}
	if standIn := now.standInFor(indexOf("i", `{"a":1}`, "sparse")); standIn.Excludes(twin) {
		t.Errorf("the server would refuse %+v", standIn)
	}
}

func TestPlanIndexDestroy(t *testing.T) {
	const a = `{"a":1}`
	empty := filled("", indexOf("i", a, "unique"))
	empty.Contents.Empty = true
	for name, test := range map[string]struct {
		now             catalog.CollectionState
		onDestroy, want string
	}{
		"plain":            {filled("", indexOf("i", a)), "", "drop the index i"},
		"kept":             {filled("", indexOf("i", a)), plan.Keep, "nothing"},
		"unique":           {filled("", indexOf("i", a, "unique")), "", "nothing"},
		"unique, to drop":  {filled("", indexOf("i", a, "unique")), plan.Drop, "drop the index i"},
		"unique and empty": {empty, "", "drop the index i"},
		"the key's":        {filled(a, indexOf("i", a)), plan.Drop, "nothing"},
		"only a stand-in":  {filled("", indexState{}.standInFor(indexOf("i", a, "expires"))), "", "drop the index i~"},
	} {
		expectOutcome(t, name, outcome(planIndexDestroy(test.onDestroy, indexState{CollectionState: test.now, Name: "i"}), nil), test.want)
	}
}

func TestNewlyCoveredDocuments(t *testing.T) {
	expiring := func(field string, seconds int64, options ...string) catalog.Index {
		index := indexOf("i", `{"`+field+`":1}`, options...)
		index.ExpireAfterSeconds = &seconds
		return index
	}
	for name, test := range map[string]struct {
		now    catalog.CollectionState
		wanted catalog.Index
		want   string
	}{
		"new":            {filled(""), expiring("at", 60), "all"},
		"longer":         {filled("", expiring("at", 60)), expiring("at", 61), "none"},
		"shorter":        {filled("", expiring("at", 60)), expiring("at", 59), "all"},
		"another field":  {filled("", expiring("at", 60)), expiring("other", 60), "all"},
		"filter added":   {filled("", expiring("at", 60)), expiring("at", 60, "partial"), "none"},
		"filter removed": {filled("", expiring("at", 60, "partial")), expiring("at", 60), "those outside the filter"},
		"case ignored":   {filled("", expiring("at", 60, "partial")), expiring("at", 60, "partial", "collated"), "all"},
		"on one shard":   {lackingLast(filled("", expiring("at", 60))), expiring("at", 60), "all"},
	} {
		query, got := test.wanted.Expiry().NewlyCovered(test.now.Expiries()), "all"
		if query == nil {
			got = "none"
		} else if strings.Contains(query.String(), "$nor") {
			got = "those outside the filter"
		}
		expectOutcome(t, name, got, test.want)
	}
}

func TestCheckIndexOptions(t *testing.T) {
	projecting := func(pattern, projection string) catalog.Index {
		return catalog.Index{Key: keyOf(pattern), WildcardProjection: document(projection)}
	}
	for name, test := range map[string]struct {
		index catalog.Index
		want  string
	}{
		"a DBRef":                {indexOf("i", `{"owner.$id":1}`), "nothing"},
		"text on all fields":     {indexOf("i", `{"$**":"text"}`), "nothing"},
		"text fields apart":      {indexOf("i", `{"a":"text","b":1,"c":"text"}`), "refused at key"},
		"2d second":              {indexOf("i", `{"a":1,"xy":"2d"}`), "refused at key"},
		"two kinds":              {indexOf("i", `{"a":"hashed","g":"2dsphere"}`), "refused at key"},
		"under its own wildcard": {indexOf("i", `{"w.a":1,"w.$**":1}`), "refused at key"},
		"_id reversed":           {indexOf("i", `{"_id":-1}`), "refused at key"},
		"collated text":          {indexOf("i", `{"a":"text"}`, "collated"), "refused at collation"},
		"unknown language":       {catalog.Index{Key: keyOf(`{"a":"text"}`), Text: catalog.TextOptions{DefaultLanguage: "englsh"}}, "refused at default_language"},
		"projected away":         {projecting(`{"a":1,"$**":1}`, `{"a":0}`), "nothing"},
		"projected twice":        {projecting(`{"a":1,"$**":1}`, `{"b":0}`), "refused at wildcard_projection"},
	} {
		expectOutcome(t, name, outcome(plan.Plan{}, checkIndexOptions(test.index)), test.want)
	}
}

func TestPartialIndexOfATimeSeriesInheritsItsCollation(t *testing.T) {
	now := filled("")
	now.TimeSeries, now.Contents.Collation = &keyspace.TimeSeries{TimeField: "t"}, catalog.Collation{Locale: "en", Strength: 2}
	if step := buildIndex(indexOf("i", `{"a":1}`, "partial", "collated"), now); strings.Contains(step.String(), "collation") {
		t.Errorf("the server refuses %s", step)
	}
}

func TestTwoIndexesCannotBothStopSupportingTheKey(t *testing.T) {
	const a, ab = `{"a":1}`, `{"a":1,"b":1}`
	now := indexState{CollectionState: filled(a, indexOf("i", a), indexOf("j", ab)), Name: "i", Siblings: declared{Indexes: []catalog.Index{indexOf("j", ab, "hidden")}}}
	expectOutcome(t, "both hidden", outcome(planIndex(indexOf("i", a, "hidden"), now)), "refused at name")
}
