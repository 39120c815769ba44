// Package keyspacetest generates keyspace values for property tests.
package keyspacetest

import (
	"fmt"
	"math"
	"slices"

	"go.mongodb.org/mongo-driver/v2/bson"
	"pgregory.net/rapid"

	"github.com/mongoshard/terraform-provider-mongoshard/internal/keyspace"
)

func encoded[T any](values *rapid.Generator[T]) *rapid.Generator[bson.RawValue] {
	return rapid.Custom(func(t *rapid.T) bson.RawValue {
		kind, data, err := bson.MarshalValue(values.Draw(t, "value"))
		if err != nil {
			t.Fatal(err)
		}
		return bson.RawValue{Type: kind, Value: data}
	})
}

// Value is any value that a shard key can hold. Numbers crowd around the
// places where one type cannot hold another's.
func Value() *rapid.Generator[bson.RawValue] {
	return rapid.OneOf(scalar(), scalar(), scalar(), encoded(rapid.Custom(func(t *rapid.T) bson.D {
		document := bson.D{}
		for _, name := range rapid.SliceOfNDistinct(rapid.SampledFrom([]string{"x", "y", "z"}), 0, 2, rapid.ID).Draw(t, "names") {
			document = append(document, bson.E{Key: name, Value: scalar().Draw(t, name)})
		}
		return document
	})))
}

func scalar() *rapid.Generator[bson.RawValue] {
	long := rapid.OneOf(rapid.Int64(), rapid.Int64Range(-3, 3), rapid.Int64Range(1<<53-2, 1<<53+2), rapid.Int64Min(math.MaxInt64-2))
	return rapid.OneOf(
		rapid.SampledFrom([]bson.RawValue{keyspace.MinKey, keyspace.MaxKey, {Type: bson.TypeNull}}),
		encoded(rapid.Int32()),
		encoded(long),
		encoded(rapid.OneOf(rapid.Float64(), rapid.Map(long, func(n int64) float64 { return float64(n) }), rapid.SampledFrom([]float64{math.NaN(), math.Inf(1), math.Inf(-1), 0.1}))),
		encoded(rapid.Custom(func(t *rapid.T) bson.Decimal128 {
			decimal, err := bson.ParseDecimal128(fmt.Sprintf("%dE%d", long.Draw(t, "digits"), rapid.IntRange(-2, 2).Draw(t, "exponent")))
			if err != nil {
				t.Fatal(err)
			}
			return decimal
		})),
		encoded(rapid.StringOfN(rapid.SampledFrom([]rune("aAb é<\"\x00😀")), 0, 3, -1)),
		encoded(rapid.Custom(func(t *rapid.T) bson.Binary {
			size := rapid.SampledFrom([]int{1, 16, 256}).Draw(t, "size")
			return bson.Binary{Subtype: rapid.SampledFrom([]byte{0, 4, 128}).Draw(t, "subtype"), Data: slices.Repeat([]byte{rapid.Byte().Draw(t, "byte")}, size)}
		})),
		encoded(rapid.Map(rapid.SliceOfN(rapid.Byte(), 12, 12), func(b []byte) bson.ObjectID { return bson.ObjectID(b) })),
		encoded(rapid.Bool()),
		encoded(rapid.Map(rapid.Int64(), func(n int64) bson.DateTime { return bson.DateTime(n) })),
		encoded(rapid.Custom(func(t *rapid.T) bson.Timestamp {
			return bson.Timestamp{T: rapid.Uint32Min(1).Draw(t, "t"), I: rapid.Uint32().Draw(t, "i")}
		})),
	)
}

// ZoneRanges is a valid set of ranges on a key of two fields. Their bounds come
// from so few values that two sets often share, nest and cross them.
func ZoneRanges(zones ...string) *rapid.Generator[[]keyspace.ZoneRange] {
	value := rapid.SampledFrom([]bson.RawValue{keyspace.MinKey, keyspace.Int64(1), keyspace.Int64(2), keyspace.Int64(3), keyspace.MaxKey})
	return rapid.Custom(func(t *rapid.T) []keyspace.ZoneRange {
		bounds := rapid.SliceOfN(rapid.Map(rapid.SliceOfN(value, 2, 2), func(v []bson.RawValue) keyspace.Bound { return v }), 0, 10).Draw(t, "bounds")
		slices.SortFunc(bounds, keyspace.Bound.CompareMeaning)
		ranges := []keyspace.ZoneRange{}
		for i := 1; i < len(bounds); i++ {
			if bounds[i-1].CompareMeaning(bounds[i]) < 0 && rapid.IntRange(0, 3).Draw(t, "gap") < 3 {
				ranges = append(ranges, keyspace.ZoneRange{
					Range: keyspace.Range{Min: bounds[i-1], Max: bounds[i]},
					Zone:  rapid.SampledFrom(zones).Draw(t, "zone"),
					Label: fmt.Sprint("r", i),
				})
			}
		}
		return ranges
	})
}
