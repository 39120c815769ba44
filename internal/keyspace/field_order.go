package keyspace

import (
	"slices"
	"strings"

	"go.mongodb.org/mongo-driver/v2/bson"
)

// Paths are fields of an embedded document, each as its names from the top down.
type Paths [][]string

// FieldOrder lists the innermost fields of an embedded document in order. Any other value has none.
func FieldOrder(value bson.RawValue) (paths Paths) {
	document, _ := value.DocumentOK()
	for _, element := range elementsOf(document) {
		inner := FieldOrder(element.Value())
		if inner == nil {
			inner = Paths{nil}
		}
		for _, path := range inner {
			paths = append(paths, append([]string{element.Key()}, path...))
		}
	}
	return paths
}

// Sorted is the order that jsonencode would give them.
func (p Paths) Sorted() Paths { return slices.SortedFunc(slices.Values(p), slices.Compare) }

// Equal reports whether both have the same fields in the same order.
func (p Paths) Equal(other Paths) bool { return slices.EqualFunc(p, other, slices.Equal) }

func (p Paths) String() string {
	names := make([]string, len(p))
	for i, path := range p {
		names[i] = strings.Join(path, ".")
	}
	return "{ " + strings.Join(names, ", ") + " }"
}
