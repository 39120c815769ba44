// Package catalog describes what a cluster holds, as plain values. It does no I/O.
package catalog

import (
	"slices"

	"go.mongodb.org/mongo-driver/v2/bson"

	"github.com/mongoshard/terraform-provider-mongoshard/internal/keyspace"
)

// CollectionState is what was observed of one collection, in the user's names.
// An observation fills in only the parts that its plan needs.
type CollectionState struct {
	Namespace  keyspace.Namespace
	TimeSeries *keyspace.TimeSeries
	// SingleNamespace marks a time series that has no system.buckets, as from MongoDB 9.0.
	SingleNamespace bool
	// RefinesUserKey is false where the server refines a time series only in its buckets' names.
	RefinesUserKey bool
	// Sharding is nil unless the collection is sharded.
	Sharding *Sharding
	// Moved is nil unless the catalog tracks the collection although it is not sharded.
	Moved *Moved
	// Primary is the primary shard of its database, and Shard the one that holds it unless it is sharded.
	Primary, Shard string
	Contents       Contents
	Topology       Topology
	// Ranges are in key order.
	Ranges   []StoredRange
	Chunks   []Chunk
	Balancer BalancerState
	// Occupied and Vacant list, in key order, the probed ranges that do and do not hold documents.
	Occupied, Vacant []keyspace.Range
	// Sizes has, by Range.Canonical, what the measured ranges hold.
	Sizes map[string]Size
}

// Sharding is a sharded collection's entry in config.collections.
type Sharding struct {
	UUID           bson.Binary
	Key            keyspace.Key
	Unique         bool
	Paused         bool
	AutoMergeOff   bool
	ChunkSizeBytes int64
	// Resharding is the phase of a reshard that is under way.
	Resharding string
}

// Moved is the entry in config.collections of a collection that was moved or unsharded (MongoDB 8.0+).
type Moved struct {
	UUID bson.Binary
	// Resharding is the phase of a move that is under way.
	Resharding string
}

// CollectionKind is how a collection was created.
type CollectionKind struct {
	Exists bool
	View   bool
	Capped bool
	// Clustered is false for a time series.
	Clustered bool
	// Collation is the default of its queries and new indexes.
	Collation Collation
	// Validator is nil or empty if there is none. Its level and action are empty while they were never set.
	Validator                         bson.Raw
	ValidationLevel, ValidationAction string
	ChangeStreamImages                bool
	// ExpireAfterSeconds is nil unless a time series or a clustered collection deletes old documents.
	ExpireAfterSeconds *int64
	// Options are the collection's options as listCollections gives them.
	Options bson.Raw
}

// Collated means a default collation other than the simple one.
func (k CollectionKind) Collated() bool { return !k.Collation.IsSimple() }

// Contents is what the shards hold of a collection.
type Contents struct {
	CollectionKind
	// Indexes are as one shard has them.
	Indexes []Index
	// ByShard has every shard that holds some of the collection, in name order.
	ByShard []ShardIndexes
	// Building names the indexes that a shard has yet to finish.
	Building []string
	// Empty is true only if a read found no document.
	Empty bool
	Size  Size
	// KeyValues are the keys of a few documents, unhashed.
	KeyValues []keyspace.Bound
}

// StoredRange is an entry of config.tags. Before a collection is sharded the
// server accepts any fields, so they need not be those of the key.
type StoredRange struct {
	keyspace.ZoneRange
	Namespace string
	Fields    keyspace.Key
}

// Chunk is a range and the shard that holds it.
type Chunk struct {
	keyspace.Range
	Shard string
}

// Stored is the namespace that sharding commands take.
func (c CollectionState) Stored() keyspace.Namespace {
	if c.TimeSeries != nil && !c.SingleNamespace {
		return c.Namespace.Buckets()
	}
	return c.Namespace
}

// OnStored has a read of Stored see what is stored: of a time series, the buckets and their indexes.
func (c CollectionState) OnStored(read bson.D) bson.D {
	if c.SingleNamespace {
		return append(read, bson.E{Key: "rawData", Value: true})
	}
	return read
}

// Resharding is the phase of the reshard, unshard or move that is under way, if any.
func (c CollectionState) Resharding() string {
	switch {
	case c.Sharding != nil:
		return c.Sharding.Resharding
	case c.Moved != nil:
		return c.Moved.Resharding
	}
	return ""
}

// ShardedOn reports whether key is the collection's shard key.
func (c CollectionState) ShardedOn(key keyspace.Key) bool {
	return c.Sharding != nil && c.Sharding.Key.Equal(key)
}

// Fits reports whether a stored range is in the form that sharding on key needs.
func (c CollectionState) Fits(r StoredRange, key keyspace.Key) bool {
	if r.Namespace != c.Stored().String() || !r.Fields.Equal(c.TimeSeries.BucketKey(key).Ranged()) {
		return false
	}
	isHash := func(v bson.RawValue) bool { return v.Type == bson.TypeInt64 || keyspace.IsExtreme(v) }
	hashed := slices.IndexFunc(key, func(f keyspace.Field) bool { return f.Hashed })
	return hashed < 0 || isHash(r.Min[hashed]) && isHash(r.Max[hashed])
}

// KeyOfRanges is the key that the stored ranges are on. Before sharding that is
// expected, unless the ranges themselves have other fields.
func (c CollectionState) KeyOfRanges(expected keyspace.Key) keyspace.Key {
	if c.Sharding != nil {
		return c.Sharding.Key
	}
	for _, r := range c.Ranges {
		if fields := c.TimeSeries.UserKey(r.Fields); !expected.Ranged().HasPrefix(fields) {
			expected = fields
		}
	}
	return expected
}

// HasDocuments is true unless a read found none.
func (c Contents) HasDocuments() bool { return !c.Empty }

// HoldsDocuments is true unless the collection is empty, or a probe of exactly this range found none.
func (c CollectionState) HoldsDocuments(r keyspace.Range) bool {
	_, vacant := keyspace.FindRange(c.Vacant, r)
	return c.Contents.HasDocuments() && !vacant
}

// BoundBSON is a bound with the field names that the server stores.
func (c CollectionState) BoundBSON(key keyspace.Key, b keyspace.Bound) bson.D {
	return b.BSON(c.TimeSeries.BucketKey(key))
}
