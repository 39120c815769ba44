package keyspace

import (
	"fmt"
	"slices"
	"strings"

	"go.mongodb.org/mongo-driver/v2/bson"
)

// Canonical is text that two bounds share exactly when CompareMeaning finds them equal.
func (b Bound) Canonical() string {
	var text strings.Builder
	for _, value := range b.leading() {
		writeCanonical(&text, value)
	}
	return text.String()
}

// Canonical is text that two ranges share exactly when they mean the same.
func (r Range) Canonical() string { return r.Min.Canonical() + " to " + r.Max.Canonical() }

// CanonicalDocument is text that two documents share if SameDocument finds them equal.
func CanonicalDocument(document bson.Raw) string {
	var text strings.Builder
	writeFields(&text, document, true)
	return text.String()
}

func writeCanonical(text *strings.Builder, value bson.RawValue) {
	fmt.Fprintf(text, "%d:", typeRank[value.Type])
	switch {
	case isInteger(value):
		fmt.Fprintf(text, "%d;", value.AsInt64())
	case value.IsNumber() && numberOf(value).class == finite:
		text.WriteString(numberOf(value).finite.RatString() + ";")
	case value.IsNumber():
		fmt.Fprintf(text, "class %d;", numberOf(value).class)
	case value.Type == bson.TypeEmbeddedDocument || value.Type == bson.TypeArray:
		writeFields(text, value.Value, false)
	default:
		fmt.Fprintf(text, "%x;", value.Value)
	}
}

func writeFields(text *strings.Builder, document bson.Raw, sorted bool) {
	elements := elementsOf(document)
	if sorted {
		slices.SortFunc(elements, func(a, b bson.RawElement) int { return strings.Compare(a.Key(), b.Key()) })
	}
	text.WriteString("{")
	for _, element := range elements {
		fmt.Fprintf(text, "%q", element.Key())
		if value := element.Value(); sorted && (value.Type == bson.TypeEmbeddedDocument || value.Type == bson.TypeArray) {
			writeFields(text, value.Value, true)
		} else {
			writeCanonical(text, value)
		}
	}
	text.WriteString("}")
}
