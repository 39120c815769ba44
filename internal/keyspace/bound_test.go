package keyspace_test

import (
	"testing"

	"go.mongodb.org/mongo-driver/v2/bson"
	"pgregory.net/rapid"

	"github.com/mongoshard/terraform-provider-mongoshard/internal/keyspace"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/testing/keyspacetest"
)

func TestBoundsThatMeanTheSame(t *testing.T) {
	for text, want := range map[string]string{
		`{ "b" : 2, "a" : "x" }`:                      `{"a":"x","b":2}`,
		`{"a":{"$numberLong":"1"},"b":{"$minKey":1}}`: `{"a":1}`,
		`{"a":{"$maxKey":1},"b":7}`:                   `{"a":{"$maxKey":1}}`,
		`{"a":{"$date":"2026-01-01T02:00:00+02:00"}}`: `{"a":{"$date":"2026-01-01T00:00:00Z"}}`,
		`{"a":1e3}`:             `{"a":{"$numberDouble":"1000.0"}}`,
		`{"a":"<ObjectId(1)>"}`: `{"a":"\u003cObjectId(1)\u003e"}`,
		`{"a":{"$uuid":"3B241101-E2BB-4255-8CAF-4136C566A962"}}`: `{"a":{"$uuid":"3b241101-e2bb-4255-8caf-4136c566a962"}}`,
	} {
		bound, err := keyspace.ParseBound(onAB, text)
		if err != nil || bound.JSON(onAB) != want {
			t.Errorf("%s: got %s, %v; want %s", text, bound.JSON(onAB), err, want)
		}
	}
}

var refusedBounds = map[string]string{
	"{\"a\":\"\x82\"}":                      "not UTF-8",
	`{"a":1} x`:                             "not exactly one JSON object",
	`[1]`:                                   "not exactly one JSON object",
	`{a: ObjectId("65")}`:                   `"$oid"`,
	`{"a":MinKey}`:                          `"$minKey"`,
	`{"a":{"$date":"2026-01-01"}}`:          "with its time and zone",
	`{"a":{"$date":"2026-01-01T00:00:00"}}`: "with its time and zone",
	`{"a":1,"a":2}`:                         "given twice",
	`{"a":{"$minkey":1}}`:                   `"$minkey" is not a type`,
	`{"a":{"$gt":1}}`:                       `"$gt" is not a type`,
	`{"a":9223372036854775808}`:             "$numberDecimal",
	`{"a":[1]}`:                             "type array",
	`{"a":{"x":[1]}}`:                       "type array",
	`{"$minKey":1}`:                         "Extended JSON",
	`{}`:                                    "is empty",
	`{"b":1}`:                               `skips "a"`,
	`{"c":1}`:                               "not in the key",
}

func TestBoundsThatAreRefused(t *testing.T) {
	for text, want := range refusedBounds {
		_, err := keyspace.ParseBound(onAB, text)
		says(t, text, err, want)
	}
	_, err := keyspace.ParseBound(keyspace.RangedKey("meta.site"), `{"meta":{"site":1}}`)
	says(t, "nested", err, `"meta.site" = ...`)
}

func TestHashedBoundsAreLongs(t *testing.T) {
	for text, want := range map[string]int64{`{"a":0}`: 0, `{"a":1e3}`: 1000, `{"a":{"$numberDecimal":"-7.0"}}`: -7, `{"a":4611686018427387905}`: 1<<62 + 1} {
		bound, err := keyspace.ParseBound(hashedA, text)
		if err != nil || bound[0].Type != bson.TypeInt64 || bound[0].Int64() != want {
			t.Errorf("%s: got %v, %v", text, bound, err)
		}
	}
	for _, text := range []string{`{"a":"US"}`, `{"a":1.5}`, `{"a":1e19}`, `{"a":null}`} {
		_, err := keyspace.ParseBound(hashedA, text)
		says(t, text, err, "is hashed")
	}
}

func TestAnyBoundSurvivesItsText(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		bound := keyspace.Bound(rapid.SliceOfN(keyspacetest.Value(), 2, 2).Draw(t, "bound"))
		again, err := keyspace.ParseBound(onAB, bound.JSON(onAB))
		if err != nil || again.CompareMeaning(bound) != 0 {
			t.Fatalf("%s came back as %v, %v", bound.JSON(onAB), again, err)
		}
	})
}

func TestAnyRangeSurvivesItsText(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		for _, r := range keyspacetest.ZoneRanges("z").Draw(t, "ranges") {
			if again, err := r.Text(onAB).Parse(onAB); err != nil || again.CompareMeaning(r.Range) != 0 {
				t.Fatalf("%s came back as %v, %v", r.Describe(onAB), again, err)
			}
		}
	})
}

func FuzzParseBound(f *testing.F) {
	for text := range refusedBounds {
		f.Add(text)
	}
	f.Add(`{"a":{"x":1.5},"b":{"$binary":{"base64":"AA==","subType":"00"}}}`)
	f.Fuzz(func(t *testing.T, text string) {
		bound, err := keyspace.ParseBound(onAB, text)
		if err != nil {
			return
		}
		if again, err := keyspace.ParseBound(onAB, bound.JSON(onAB)); err != nil || again.CompareMeaning(bound) != 0 {
			t.Fatalf("%s came back as %v, %v", bound.JSON(onAB), again, err)
		}
	})
}
