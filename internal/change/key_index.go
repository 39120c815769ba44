package change

import (
	"fmt"
	"slices"
	"strings"

	"go.mongodb.org/mongo-driver/v2/bson"

	"github.com/mongoshard/terraform-provider-mongoshard/internal/keyspace"
)

// Index is an index, wanted or observed.
type Index struct {
	Name          string
	Key           keyspace.Key
	Unique        bool
	Sparse        bool
	Hidden        bool
	PartialFilter bson.Raw
	// ExpireAfterSeconds is nil unless the index deletes old documents.
	ExpireAfterSeconds *int64
	// Collated means a collation other than the simple one.
	Collated bool
	// Special means a kind that Key cannot express, such as text or wildcard.
	Special bool
}

var simpleCollation = field("collation", bson.D{field("locale", "simple")})

func (i Index) isID() bool { return i.Key.Equal(keyspace.RangedKey("_id")) }

// covers reports whether the index could serve key, were it visible.
func (i Index) covers(key keyspace.Key) bool {
	return i.Key.HasPrefix(key) && i.Key.IsHashed() == key.IsHashed() &&
		!i.Sparse && i.PartialFilter == nil && !i.Collated && !i.Special
}

// Supports reports whether the index serves the shard key.
func (i Index) Supports(key keyspace.Key) bool { return i.covers(key) && !i.Hidden }

// breaksUniqueness reports whether shards could not enforce the index under key.
func (i Index) breaksUniqueness(key keyspace.Key) bool {
	return i.Unique && !i.isID() && !i.Key.Ranged().HasPrefix(key.Ranged())
}

// KeyIndex finds an index that serves the shard key.
func (c Contents) KeyIndex(key keyspace.Key) (Index, bool) {
	return c.findIndex(func(i Index) bool { return i.Supports(key) })
}

func (c Contents) findIndex(match func(Index) bool) (Index, bool) {
	i := slices.IndexFunc(c.Indexes, match)
	if i < 0 {
		return Index{}, false
	}
	return c.Indexes[i], true
}

// supportKey is the step, if any, that gives the collection an index on its key.
func supportKey(wanted CollectionSpec, now CollectionState) []Step {
	serves := func(i Index) bool {
		return i.covers(wanted.Key) && (!wanted.Unique || i.Key.Equal(wanted.Key) && (i.Unique || i.isID()))
	}
	if _, ok := now.Contents.findIndex(func(i Index) bool { return serves(i) && !i.Hidden }); ok {
		return nil
	}
	if hidden, ok := now.Contents.findIndex(serves); ok {
		return []Step{modifyIndex(now.Namespace, hidden.Name, "unhide the shard key's index", field("hidden", false))}
	}
	index := Index{Name: unusedIndexName(wanted.Key, now.Contents), Key: wanted.Key, Unique: wanted.Unique}
	return []Step{createIndex(index, now, simpleCollation)}
}

// unusedIndexName is the server's usual name, unless an index of another kind has it.
func unusedIndexName(key keyspace.Key, contents Contents) string {
	parts := make([]string, len(key))
	for i, element := range key.BSON() {
		parts[i] = fmt.Sprintf("%s_%v", element.Key, element.Value)
	}
	name := strings.Join(parts, "_")
	if _, taken := contents.findIndex(func(i Index) bool { return i.Name == name }); taken {
		return name + "_shard_key"
	}
	return name
}

func createIndex(index Index, now CollectionState, options ...bson.E) Step {
	definition := bson.D{field("key", index.Key.BSON()), field("name", index.Name)}
	for _, flag := range []bson.E{field("unique", index.Unique), field("sparse", index.Sparse), field("hidden", index.Hidden)} {
		if flag.Value == true {
			definition = append(definition, flag)
		}
	}
	if index.PartialFilter != nil {
		definition = append(definition, field("partialFilterExpression", index.PartialFilter))
	}
	if index.ExpireAfterSeconds != nil {
		definition = append(definition, field("expireAfterSeconds", *index.ExpireAfterSeconds))
	}
	step := Step{
		Database: now.Namespace.Database,
		Command:  bson.D{field("createIndexes", now.Namespace.Collection), field("indexes", []bson.D{append(definition, options...)})},
		Reason:   "build the index " + index.Name,
	}
	if !now.Contents.HasDocuments {
		return step
	}
	return step.warning(fmt.Sprintf("Index %s will be built on %s", index.Name, now.Namespace),
		"Building %s reads the whole collection (%s) and loads its shards until it ends. Reads and writes go on.",
		index.Key, now.Contents.Size)
}

func modifyIndex(namespace keyspace.Namespace, name, reason string, option bson.E) Step {
	return Step{
		Database: namespace.Database,
		Command:  bson.D{field("collMod", namespace.Collection), field("index", bson.D{field("name", name), option})},
		Reason:   reason,
	}
}
