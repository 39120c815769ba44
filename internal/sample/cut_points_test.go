package sample

import (
	"slices"
	"testing"

	"go.mongodb.org/mongo-driver/v2/bson"
	"pgregory.net/rapid"

	"github.com/mongoshard/terraform-provider-mongoshard/internal/keyspace"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/mongo"
)

func TestAnyTwoIDsHaveAFewCutPoints(t *testing.T) {
	for name, ids := range map[string]*rapid.Generator[bson.RawValue]{
		"number": rapid.Map(rapid.Int64Range(-1<<52, 1<<52), keyspace.Int64),
		"date":   rapid.Map(rapid.Int64Range(0, 1<<42), func(n int64) bson.RawValue { return keyspace.Encode(bson.DateTime(n)) }),
		"text":   rapid.Map(rapid.StringMatching(`[0-9]{6}|[0-9a-f]{8}|[a-zé語 -]{5}`), keyspace.Encode[string]),
		"object": rapid.Map(rapid.Int32(), func(n int32) bson.RawValue { return keyspace.Encode(append(mongo.Doc("a", 1), mongo.Doc("b", n)...)) }),
		"objectId": rapid.Map(rapid.SliceOfN(rapid.Byte(), 12, 12), func(id []byte) bson.RawValue {
			return bson.RawValue{Type: bson.TypeObjectID, Value: id}
		}),
	} {
		t.Run(name, rapid.MakeCheck(func(t *rapid.T) {
			low, high := ids.Draw(t, "low"), ids.Draw(t, "high")
			order := keyspace.CompareValues(low, high)
			if order > 0 {
				low, high = high, low
			}
			if points := cutPoints(low, high, 10); len(points) > 15 || (len(points) > 0) != (order != 0) {
				t.Fatalf("%s to %s: got %s", low, high, points)
			}
		}))
	}
}

func TestCutPointsStayAsIDsAreAdded(t *testing.T) {
	before := cutPoints(keyspace.Int64(1), keyspace.Int64(1_000_000), 50)
	after := cutPoints(keyspace.Int64(1), keyspace.Int64(1_040_000), 50)
	if kept := len(before) - 1; kept < 35 || !slices.EqualFunc(before[:kept], after[:kept], bson.RawValue.Equal) {
		t.Errorf("got %s, then %s", before, after)
	}
}
