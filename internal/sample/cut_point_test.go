package sample

import (
	"testing"

	"go.mongodb.org/mongo-driver/v2/bson"
	"pgregory.net/rapid"

	"github.com/mongoshard/terraform-provider-mongoshard/internal/keyspace"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/mongo"
)

func TestAnyTwoIDsHaveACutPoint(t *testing.T) {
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
			if point, below, ok := cutPoint(low, high); ok != (order != 0) || ok && (below <= 0 || below > 1) {
				t.Fatalf("%s to %s: got %s at %f, %t", low, high, point, below, ok)
			}
		}))
	}
}

func TestACutPointStaysAsIDsAreAdded(t *testing.T) {
	for _, last := range []int64{1_000_000, 1_000_001, 1_040_000} {
		if point, _, _ := cutPoint(keyspace.Int64(1), keyspace.Int64(last)); point.Double() != 1<<19 {
			t.Errorf("1 to %d: cut at %s", last, point)
		}
	}
}
