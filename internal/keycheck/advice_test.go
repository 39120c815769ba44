package keycheck

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"go.mongodb.org/mongo-driver/v2/bson"
	"pgregory.net/rapid"

	"github.com/mongoshard/terraform-provider-mongoshard/internal/catalog"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/keyspace"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/testing/workload"
)

// explored is a subject with every third of 20,000 documents as its sample.
func explored(t *testing.T, document func(int) bson.D) Subject {
	t.Helper()
	const population = 20_000
	subject := Subject{Sample: Sample{Population: population, Explored: &Exploration{}}}
	for _, field := range document(0) {
		subject.Sample.Fields = append(subject.Sample.Fields, field.Key)
	}
	for i := 0; i < population; i += 3 {
		encoded, err := bson.Marshal(document(i))
		if err != nil {
			t.Fatal(err)
		}
		subject.Sample.Rows = append(subject.Sample.Rows, Row{Values: keyspace.BoundFromBSON(encoded), Bytes: len(encoded), RecordID: int64(i + 1), Run: i / 250})
	}
	return subject
}

func named(name string) workload.Workload {
	return workload.All[slices.IndexFunc(workload.All, func(w workload.Workload) bool { return w.Name == name })]
}

func bestOf(advice Advice) string {
	if advice.Best == nil {
		return "none"
	}
	return advice.Best.Key.String()
}

func TestAdviceFindsTheKnownKey(t *testing.T) {
	for _, w := range workload.All {
		subject := explored(t, w.Document)
		subject.Declared.Queries = w.Queries
		advice := Advise(subject, w.Prefix)
		if bestOf(advice) != w.Best {
			t.Errorf("%s: want %s first:\n%s", w.Name, w.Best, advice.Chart())
		}
		subject.Spec.Key = advice.Best.Key
		if report := Judge(subject); report.Verdict != advice.Best.Verdict {
			t.Errorf("%s: the advice says %s, and the key check %s", w.Name, advice.Best.Verdict, report.Verdict)
		}
	}
}

func TestAdviceRespectsTheCollection(t *testing.T) {
	index := func(unique bool, fields ...string) catalog.Index {
		return catalog.Index{Name: strings.Join(fields, "_"), Key: keyspace.RangedKey(fields...), Unique: unique}
	}
	indexes := func(all ...catalog.Index) func(*Subject) { return func(s *Subject) { s.Now.Contents.Indexes = all } }
	shardedOn := func(key string) func(*Subject) {
		return func(s *Subject) { s.Now.Sharding = &catalog.Sharding{Key: subjectOf(key).Spec.Key} }
	}
	for name, test := range map[string]struct {
		alter      func(*Subject)
		best, says string
	}{
		"an index":            {indexes(index(false, "a")), "{ a: hashed }", "the indexes are built for"},
		"a unique index":      {indexes(index(true, "c", "a")), "{ c: 1, a: hashed }", "Shard on"},
		"two unique indexes":  {indexes(index(true, "a"), index(true, "b")), "none", "Every unique index (a, b) must start with the key. Add a field"},
		"a capped collection": {func(s *Subject) { s.Now.Contents.Capped = true }, "none", "capped"},
		"a good present key":  {shardedOn("_id#"), "{ _id: hashed }", "Keep the present key"},
		"a poor present key":  {shardedOn("a"), "{ b: 1 }", "A reshard to { b: 1 } would do better"},
		"the busier index": {func(s *Subject) {
			indexes(index(false, "a"), index(false, "b"))(s)
			s.Observed.IndexUses = map[string]int64{"a": 900, "b": 100}
		}, "{ a: hashed }", "a routes 90% of the queries that the indexes serve"},
		"a collation": {func(s *Subject) {
			s.Now.Contents.Collation.Locale, s.Declared.Queries = "en", [][]string{{"b"}, {"b"}, {"a"}}
		}, "{ a: hashed }", "a routes 33.3%"},
		"queries on a missing field": {func(s *Subject) { s.Declared.Queries = [][]string{{"z"}} }, "none", "have the queries give it"},
	} {
		subject := explored(t, named("customers").Document)
		test.alter(&subject)
		if advice := Advise(subject, nil); bestOf(advice) != test.best || !strings.Contains(advice.Summary, test.says) {
			t.Errorf("%s: want %s and %q, got %s\n%s", name, test.best, test.says, advice.Summary, advice.Chart())
		}
	}
}

func TestAdvicePassesOverFieldsThatMakeNoKey(t *testing.T) {
	customers := named("customers")
	subject := explored(t, func(i int) bson.D {
		d := customers.Document(i)
		var sometimes any
		if i%5 > 1 {
			sometimes = d[2].Value
		}
		return bson.D{d[0], {Key: "list", Value: bson.A{d[2].Value}}, {Key: "user", Value: sometimes}, {Key: "total", Value: i * 787 % 5000}}
	})
	if advice := Advise(subject, nil); bestOf(advice) != "{ _id: 1 }" {
		t.Errorf("want the random _id:\n%s", advice.Chart())
	}
}

func TestQueriesNeedNotNameThePrefix(t *testing.T) {
	subject := explored(t, named("regions").Document)
	subject.Declared.Queries = [][]string{{"c"}}
	advice := Advise(subject, []string{"a"})
	if bestOf(advice) != "{ a: 1, c: 1 }" || *advice.Best.Forecast.SingleShardQueryShare != 0 || !strings.Contains(advice.Notes[0], "Some queries lack a") {
		t.Errorf("got %v\n%s", advice.Notes, advice.Chart())
	}
}

func TestARejectionOffersTheFieldThatWasMeant(t *testing.T) {
	for typed, want := range map[string]string{"oder_no": "order_no", "orderNo": "order_no", "city": "address.city", "weight": "_id"} {
		subject := explored(t, func(i int) bson.D {
			return bson.D{{Key: "_id", Value: i}, {Key: "order_no", Value: i}, {Key: "address.city", Value: i % 3}, {Key: typed}}
		})
		subject.Spec.Key = keyspace.RangedKey(typed)
		report := Judge(subject)
		report.Improve(subject)
		if summary(report.Findings) != "absent_field" || report.Findings[0].Better.Key[0].Name != want {
			t.Errorf("%s: want %s, got %+v", typed, want, report.Findings)
		}
	}
}

func TestShapesOfSampledQueries(t *testing.T) {
	var stored []StoredQuery
	for _, filter := range []string{
		`{"a":1,"b":{"$gt":1}}`, `{"$and":[{"b":{"$in":[1,2]}},{"a":{"$in":[2]}}]}`, `{"c":{"$eq":1},"$or":[{"a":1}]}`, `{}`, `{"_id":{"$gte":1}}`,
	} {
		var query StoredQuery
		if err := bson.UnmarshalExtJSON([]byte(filter), false, &query.Filter); err != nil {
			t.Fatal(err)
		}
		stored = append(stored, query)
	}
	if got := fmt.Sprint(ShapesOf(stored, false)); got != "[{[a b] [b] false 2} {[c] [] false 1}]" {
		t.Error(got)
	}
}

func TestTheModelNeverBeatsAnEvenShareOrTheLargestValue(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		sizes := rapid.SliceOfN(rapid.IntRange(1, 500), 1, 200).Draw(t, "sizes")
		shards := rapid.IntRange(2, 8).Draw(t, "shards")
		even, largest := 1/float64(shards), float64(slices.Max(sizes))/float64(sum(sizes))
		for _, owners := range [][]int{pack(sizes, shards), balance(sizes, shards*rapid.IntRange(1, 9).Draw(t, "chunks"), shards)} {
			if share := busiestShare(sizes, owners); share < max(even, largest)-0.001 || share > 2*even+largest {
				t.Fatalf("got %f", share)
			}
		}
	})
}
