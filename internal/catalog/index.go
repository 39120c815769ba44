package catalog

import (
	"slices"

	"go.mongodb.org/mongo-driver/v2/bson"

	"github.com/mongoshard/terraform-provider-mongoshard/internal/keyspace"
)

// NeedsRebuild reports whether the server cannot turn i into wanted in place.
func (i Index) NeedsRebuild(wanted Index) bool {
	return !i.Key.Equal(wanted.Key) || i.Unique != wanted.Unique || i.Sparse != wanted.Sparse || i.Special ||
		!keyspace.SameDocument(i.PartialFilter, wanted.PartialFilter) ||
		i.ExpireAfterSeconds != nil && wanted.ExpireAfterSeconds == nil
}

// SameExpiry reports whether both expire documents after the same time, or neither does.
func (i Index) SameExpiry(other Index) bool {
	a, b := i.ExpireAfterSeconds, other.ExpireAfterSeconds
	return a == b || a != nil && b != nil && *a == *b
}

// Same reports whether both indexes are defined alike.
func (i Index) Same(other Index) bool {
	return !i.NeedsRebuild(other) && i.Hidden == other.Hidden && i.SameExpiry(other)
}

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

// IsID reports whether it is the index that every collection has on _id.
func (i Index) IsID() bool { return i.Key.Equal(keyspace.RangedKey("_id")) }

// Covers reports whether the index could serve key, were it visible.
func (i Index) Covers(key keyspace.Key) bool {
	return i.Key.HasPrefix(key) && i.Key.IsHashed() == key.IsHashed() &&
		!i.Sparse && i.PartialFilter == nil && !i.Collated && !i.Special
}

// Supports reports whether the index serves the shard key.
func (i Index) Supports(key keyspace.Key) bool { return i.Covers(key) && !i.Hidden }

// BreaksUniqueness reports whether shards could not enforce the index under key.
func (i Index) BreaksUniqueness(key keyspace.Key) bool {
	return i.Unique && !i.IsID() && !i.Key.Ranged().HasPrefix(key.Ranged())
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
