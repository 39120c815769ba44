package catalog

import (
	"cmp"
	"maps"
	"slices"

	"go.mongodb.org/mongo-driver/v2/bson"

	"github.com/mongoshard/terraform-provider-mongoshard/internal/keyspace"
)

// Index is an index, wanted or observed.
type Index struct {
	Name string
	// Key has a text index's fields under their own names, not as _fts.
	Key           keyspace.Key
	Unique        bool
	Sparse        bool
	Hidden        bool
	PartialFilter bson.Raw
	// ExpireAfterSeconds is nil unless the index deletes old documents.
	ExpireAfterSeconds *int64
	Collation          Collation
	Text               TextOptions
	WildcardProjection bson.Raw

	// The rest is only observed.

	// PrepareUnique means that it refuses new duplicates, on its way to being unique.
	PrepareUnique bool
	// Multikey means that it has met an array. It is read only where a shard key depends on it.
	Multikey bool
	// Unexpressed names the options that the fields above cannot hold.
	Unexpressed []string
	// Spec is the whole definition, as the server lists it.
	Spec bson.Raw
}

// TextOptions are those of a text index. What is empty is at the server's default.
type TextOptions struct {
	Weights                           map[string]int64
	DefaultLanguage, LanguageOverride string
}

// Normal leaves out what is at the server's default.
func (t TextOptions) Normal() TextOptions {
	t.Weights = maps.Clone(t.Weights)
	maps.DeleteFunc(t.Weights, func(_ string, weight int64) bool { return weight == 1 })
	if t.DefaultLanguage == "english" {
		t.DefaultLanguage = ""
	}
	if t.LanguageOverride == "language" {
		t.LanguageOverride = ""
	}
	return t
}

func (t TextOptions) same(other TextOptions) bool {
	a, b := t.Normal(), other.Normal()
	return maps.Equal(a.Weights, b.Weights) && a.DefaultLanguage == b.DefaultLanguage && a.LanguageOverride == b.LanguageOverride
}

// NormalKey is the key as the server keeps it: the text fields are in name order, and include all that have a weight.
func (i Index) NormalKey() keyspace.Key {
	isText := func(f keyspace.Field) bool { return f.Type == keyspace.Text }
	first := slices.IndexFunc(i.Key, isText)
	if first < 0 {
		return i.Key
	}
	text := slices.DeleteFunc(slices.Clone(i.Key), func(f keyspace.Field) bool { return !isText(f) })
	for name := range i.Text.Weights {
		text = append(text, keyspace.Field{Name: name, Type: keyspace.Text})
	}
	slices.SortFunc(text, func(a, b keyspace.Field) int { return cmp.Compare(a.Name, b.Name) })
	return slices.Insert(slices.DeleteFunc(slices.Clone(i.Key), isText), first, slices.Compact(text)...)
}

// SameEntries reports whether both index the same documents in the same way.
func (i Index) SameEntries(other Index) bool {
	return i.NormalKey().Equal(other.NormalKey()) && i.Sparse == other.Sparse && i.Collation.Matches(other.Collation) && i.Text.same(other.Text) &&
		keyspace.SameDocument(i.PartialFilter, other.PartialFilter) && keyspace.SameDocument(i.WildcardProjection, other.WildcardProjection)
}

// Excludes reports whether the server refuses to have both, whatever their names.
func (i Index) Excludes(other Index) bool {
	return i.SameEntries(other) && i.Unique == other.Unique || i.Key.HasType(keyspace.Text) && other.Key.HasType(keyspace.Text)
}

// NeedsRebuild reports whether the server cannot turn i into wanted in place.
func (i Index) NeedsRebuild(wanted Index) bool {
	return !i.SameEntries(wanted) || i.Unique && !wanted.Unique || i.ExpireAfterSeconds != nil && wanted.ExpireAfterSeconds == nil
}

// SameExpiry reports whether both expire documents after the same time, or neither does.
func (i Index) SameExpiry(other Index) bool {
	a, b := i.ExpireAfterSeconds, other.ExpireAfterSeconds
	return a == b || a != nil && b != nil && *a == *b
}

// Same reports whether both indexes are defined alike.
func (i Index) Same(other Index) bool {
	return i.SameEntries(other) && i.SameExpiry(other) && i.Unique == other.Unique && i.PrepareUnique == other.PrepareUnique && i.Hidden == other.Hidden
}

// IsID reports whether it is the index that every collection has on _id.
func (i Index) IsID() bool { return i.Key.Equal(keyspace.RangedKey("_id")) }

// Collated means a collation other than the simple one.
func (i Index) Collated() bool { return !i.Collation.IsSimple() }

// Special means a text, geospatial or wildcard index.
func (i Index) Special() bool { return !i.Key.IsPlain() }

// Covers reports whether the index could serve key, were it visible.
func (i Index) Covers(key keyspace.Key) bool {
	return i.Key.HasPrefix(key) && i.Key.IsHashed() == key.IsHashed() &&
		!i.Sparse && i.PartialFilter == nil && !i.Collated() && !i.Special() && !i.Multikey
}

// Supports reports whether the index serves the shard key.
func (i Index) Supports(key keyspace.Key) bool { return i.Covers(key) && !i.Hidden }

// BreaksUniqueness reports whether shards could not enforce the index under key.
func (i Index) BreaksUniqueness(key keyspace.Key) bool {
	if !i.Unique && !i.PrepareUnique || i.IsID() {
		return false
	}
	return i.Collated() || !i.Key.Ranged().HasPrefix(key.Ranged()) || !i.Key[:len(key)].IsPlain()
}

// KeyIndex finds an index that serves the shard key.
func (c Contents) KeyIndex(key keyspace.Key) (Index, bool) {
	return c.FindIndex(func(i Index) bool { return i.Supports(key) })
}

// FindIndex gives the first index that matches.
func (c Contents) FindIndex(match func(Index) bool) (Index, bool) {
	i := slices.IndexFunc(c.Indexes, match)
	if i < 0 {
		return Index{}, false
	}
	return c.Indexes[i], true
}

// Named matches the index of that name.
func Named(name string) func(Index) bool { return func(i Index) bool { return i.Name == name } }
