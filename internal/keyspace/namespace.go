// Package keyspace models shard keys and the space of their values: bounds,
// MongoDB's sort order, ranges and even split points. It does no I/O.
package keyspace

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
)

const (
	maxDatabaseBytes = 63
	// The server allows 255 bytes for other collections, but 235 for sharded ones.
	maxNamespaceBytes = 235
)

// Namespace names a collection.
type Namespace struct {
	Database   string
	Collection string
}

// ParseNamespace reads "database.collection", split at the first dot.
func ParseNamespace(text string) (Namespace, error) {
	database, collection, _ := strings.Cut(text, ".")
	if database == "" || collection == "" {
		return Namespace{}, fmt.Errorf(`%q is not a namespace: write "database.collection"`, text)
	}
	if err := CheckDatabase(database); err != nil {
		return Namespace{}, err
	}
	switch {
	case len(text) > maxNamespaceBytes:
		return Namespace{}, fmt.Errorf("the namespace has %d bytes and a sharded one may have %d: use shorter names", len(text), maxNamespaceBytes)
	case strings.ContainsAny(collection, "$\x00") || strings.HasPrefix(collection, "."):
		return Namespace{}, fmt.Errorf("%q is not a collection name: it cannot hold $ or a null character, or start with a dot", collection)
	case strings.HasPrefix(collection, "system."):
		return Namespace{}, errors.New("system collections cannot be managed: for a time series, give its own name and not that of its buckets")
	}
	return Namespace{database, collection}, nil
}

// CheckDatabase refuses a name that cannot hold users' sharded data.
func CheckDatabase(name string) error {
	switch {
	case name == "" || len(name) > maxDatabaseBytes:
		return fmt.Errorf("a database name has 1 to %d bytes, and this one has %d", maxDatabaseBytes, len(name))
	case strings.ContainsAny(name, "/\\. \"$\x00"):
		return fmt.Errorf(`%q is not a database name: it cannot hold a space or any of / \ . " $`, name)
	case slices.Contains([]string{"admin", "config", "local"}, strings.ToLower(name)):
		return fmt.Errorf("the %s database belongs to the server: use a database of your own", name)
	}
	return nil
}

func (n Namespace) String() string { return n.Database + "." + n.Collection }

// Compare orders namespaces by name.
func (n Namespace) Compare(other Namespace) int {
	return cmp.Or(strings.Compare(n.Database, other.Database), strings.Compare(n.Collection, other.Collection))
}
