package keyspace

import (
	"slices"

	"go.mongodb.org/mongo-driver/v2/bson"
)

// Bound is a point in a key's space: one value for each field, in key order.
type Bound []bson.RawValue

// BoundFromBSON takes a bound as the server stores it.
func BoundFromBSON(document bson.Raw) Bound {
	values, _ := document.Values() // The driver has validated it.
	return values
}

// Compare orders two full bounds exactly, as the server orders chunks.
func (b Bound) Compare(other Bound) int { return slices.CompareFunc(b, other, CompareValues) }

// CompareMeaning orders bounds by the documents that they divide. A missing
// value is MinKey, and whatever follows a MaxKey is ignored, because servers
// and tools pad it in different ways.
func (b Bound) CompareMeaning(other Bound) int {
	for i := range max(len(b), len(other)) {
		value := b.at(i)
		if order := CompareValues(value, other.at(i)); order != 0 || value.Type == bson.TypeMaxKey {
			return order
		}
	}
	return 0
}

func (b Bound) at(i int) bson.RawValue {
	if i < len(b) {
		return b[i]
	}
	return MinKey
}

// Pad extends a leading part of key to a full bound.
func (b Bound) Pad(key Key, filler bson.RawValue) Bound {
	return slices.Concat(b, slices.Repeat(Bound{filler}, max(len(key)-len(b), 0)))
}

// leading drops the padding that CompareMeaning would supply, but keeps one value.
func (b Bound) leading() Bound {
	if i := slices.IndexFunc(b, func(v bson.RawValue) bool { return v.Type == bson.TypeMaxKey }); i >= 0 {
		return b[:i+1]
	}
	end := len(b)
	for end > 1 && b[end-1].Type == bson.TypeMinKey {
		end--
	}
	return b[:end]
}

// BSON names the values after key's fields.
func (b Bound) BSON(key Key) bson.D {
	document := make(bson.D, len(b))
	for i, value := range b {
		document[i] = bson.E{Key: key[i].Name, Value: value}
	}
	return document
}
