package keyspace

import (
	"encoding/json"
	"slices"
	"strings"

	"go.mongodb.org/mongo-driver/v2/bson"
)

// DocumentJSON spells a document, such as a filter, as jsonencode would.
func DocumentJSON(document bson.Raw) string {
	return string(sortedJSON(bson.RawValue{Type: bson.TypeEmbeddedDocument, Value: document}))
}

func sortedJSON(value bson.RawValue) json.RawMessage {
	var text []byte
	switch value.Type {
	case bson.TypeEmbeddedDocument:
		fields := make(map[string]json.RawMessage)
		for _, element := range elementsOf(value.Value) {
			fields[element.Key()] = sortedJSON(element.Value())
		}
		text, _ = json.Marshal(fields) // The parts are valid JSON.
	case bson.TypeArray:
		items := []json.RawMessage{}
		for _, element := range elementsOf(value.Value) {
			items = append(items, sortedJSON(element.Value()))
		}
		text, _ = json.Marshal(items)
	default:
		text = valueJSON(value)
	}
	return text
}

// SameDocument compares by value, whatever the order of the fields. Nil equals only nil.
func SameDocument(a, b bson.Raw) bool {
	byName := func(x, y bson.RawElement) int { return strings.Compare(x.Key(), y.Key()) }
	left, right := elementsOf(a), elementsOf(b)
	slices.SortFunc(left, byName)
	slices.SortFunc(right, byName)
	return (a == nil) == (b == nil) && slices.EqualFunc(left, right, func(x, y bson.RawElement) bool {
		v, w := x.Value(), y.Value()
		if v.Type == w.Type && (v.Type == bson.TypeEmbeddedDocument || v.Type == bson.TypeArray) {
			return x.Key() == y.Key() && SameDocument(v.Value, w.Value)
		}
		return x.Key() == y.Key() && CompareValues(v, w) == 0
	})
}
