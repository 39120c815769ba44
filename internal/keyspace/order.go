package keyspace

import (
	"bytes"
	"cmp"
	"slices"
	"strings"

	"go.mongodb.org/mongo-driver/v2/bson"
)

// typeOrder is MongoDB's order of types. Those that share a row compare by value.
var typeOrder = [][]bson.Type{
	{bson.TypeMinKey},
	{bson.TypeUndefined},
	{bson.TypeNull},
	{bson.TypeInt32, bson.TypeInt64, bson.TypeDouble, bson.TypeDecimal128},
	{bson.TypeString, bson.TypeSymbol},
	{bson.TypeEmbeddedDocument},
	{bson.TypeArray},
	{bson.TypeBinary},
	{bson.TypeObjectID},
	{bson.TypeBoolean},
	{bson.TypeDateTime},
	{bson.TypeTimestamp},
	{bson.TypeRegex},
	{bson.TypeDBPointer},
	{bson.TypeJavaScript},
	{bson.TypeCodeWithScope},
	{bson.TypeMaxKey},
}

var typeRank = func() (rank [256]int) {
	for i, kinds := range typeOrder {
		for _, kind := range kinds {
			rank[kind] = i
		}
	}
	return rank
}()

// Comparable reports whether values of the two types can lie between each other.
func Comparable(a, b bson.Type) bool { return typeRank[a] == typeRank[b] }

// CompareValues orders two values as MongoDB does under the simple collation.
func CompareValues(a, b bson.RawValue) int {
	if byType := cmp.Compare(typeRank[a.Type], typeRank[b.Type]); byType != 0 {
		return byType
	}
	switch a.Type {
	case bson.TypeInt32, bson.TypeInt64, bson.TypeDouble, bson.TypeDecimal128:
		return compareNumbers(a, b)
	case bson.TypeString, bson.TypeSymbol, bson.TypeJavaScript:
		const lengthPrefix = 4
		return bytes.Compare(a.Value[lengthPrefix:len(a.Value)-1], b.Value[lengthPrefix:len(b.Value)-1])
	case bson.TypeEmbeddedDocument, bson.TypeArray:
		return compareDocuments(a.Value, b.Value)
	case bson.TypeBinary:
		// Length comes first; the subtype is the first byte that can differ after it.
		return cmp.Or(cmp.Compare(len(a.Value), len(b.Value)), bytes.Compare(a.Value, b.Value))
	case bson.TypeDateTime:
		return cmp.Compare(a.DateTime(), b.DateTime())
	case bson.TypeTimestamp:
		aSeconds, aOrdinal := a.Timestamp()
		bSeconds, bOrdinal := b.Timestamp()
		return cmp.Or(cmp.Compare(aSeconds, bSeconds), cmp.Compare(aOrdinal, bOrdinal))
	default:
		return bytes.Compare(a.Value, b.Value)
	}
}

func compareNumbers(a, b bson.RawValue) int {
	if isInteger(a) && isInteger(b) {
		return cmp.Compare(a.AsInt64(), b.AsInt64())
	}
	if a.Type == bson.TypeDouble && b.Type == bson.TypeDouble {
		return cmp.Compare(a.Double(), b.Double())
	}
	x, y := numberOf(a), numberOf(b)
	if x.class != finite || y.class != finite {
		return cmp.Compare(x.class, y.class)
	}
	return x.finite.Cmp(y.finite)
}

func compareDocuments(a, b bson.Raw) int {
	return slices.CompareFunc(elementsOf(a), elementsOf(b), func(x, y bson.RawElement) int {
		return cmp.Or(
			cmp.Compare(typeRank[x.Value().Type], typeRank[y.Value().Type]),
			strings.Compare(x.Key(), y.Key()),
			CompareValues(x.Value(), y.Value()),
		)
	})
}

// elementsOf is for documents that the driver has already validated.
func elementsOf(document bson.Raw) []bson.RawElement {
	elements, _ := document.Elements()
	return elements
}
