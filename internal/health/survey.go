// Package health judges a running cluster from what was observed of it. It does no I/O.
package health

import (
	"cmp"
	"maps"
	"slices"

	"github.com/mongoshard/terraform-provider-mongoshard/internal/catalog"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/keycheck"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/keyspace"
)

// Reading is a figure that a missing privilege or a shard that is down may have kept, or partly kept, from view.
type Reading[T any] struct {
	Value T
	Err   error
}

// ByCollection has a figure for each collection.
type ByCollection[T any] = map[keyspace.Namespace]T

// Survey is an inventory with the figures that show its health.
type Survey struct {
	catalog.Inventory
	// Down names the shards that have no primary.
	Down []string
	// Outage is how mongos answered a read that met such a shard, if it cannot be named.
	Outage error
	// Routers maps each live mongos to its release.
	Routers Reading[map[string]string]
	FCV     Reading[string]
	// Primaries maps each database to its primary shard.
	Primaries map[string]string
	// Chunks has the server's own collections too.
	Chunks    Reading[ByCollection[map[string]Chunks]]
	Misplaced Reading[ByCollection[int]]
	// Unzoned are the stretches between zone ranges that hold documents.
	Unzoned Reading[ByCollection[[]keyspace.Range]]
	// Sizes has the unsharded collections too.
	Sizes Reading[ByCollection[Holdings]]
	// Storage is each shard's space on disk.
	Storage Reading[map[string]Storage]
	// ShardIndexes has the collections that are on several shards.
	ShardIndexes Reading[ByCollection[[]catalog.ShardIndexes]]
	// Keys has a judgement of the largest collections' keys.
	Keys            Reading[ByCollection[keycheck.Report]]
	Inconsistencies Reading[[]Inconsistency]
	Activity        Reading[Activity]
	// Applying has the collections whose zone ranges a running apply is changing.
	Applying ByCollection[bool]
}

// Chunks counts a collection's chunks on one shard.
type Chunks struct{ All, Jumbo int }

// Holding is what one shard owns of a collection. A time series is counted in buckets.
type Holding struct{ Documents, Bytes int64 }

// Holdings has a collection's Holding on each shard.
type Holdings map[string]Holding

// Total sums the shards.
func (h Holdings) Total() (total Holding) {
	for _, part := range h {
		total = Holding{total.Documents + part.Documents, total.Bytes + part.Bytes}
	}
	return total
}

// Storage is space on disk, and the part of it that deleted data has left free.
type Storage struct{ Bytes, Reclaimable int64 }

// Inconsistency is one result of checkMetadataConsistency, without the details that hold key values.
type Inconsistency struct{ Type, Description, Namespace string }

// Activity is what the shards are doing.
type Activity struct {
	// Locked names the shards that fsyncLock holds.
	Locked []string
	Tasks  []Task
}

// Task is one shard's part of an operation.
type Task struct {
	Kind      Kind
	Namespace keyspace.Namespace
	Shard     string
	// Object is the indexes of a build, or the shard that a migration goes to.
	Object string
	// Done and Total are in units of the present phase, and zero if it does not say.
	Done, Total int64
}

// Unsharded lists the collections that exist and are not sharded, in name order.
func (s *Survey) Unsharded() []keyspace.Namespace {
	names := make(ByCollection[bool])
	for namespace := range s.Indexes {
		names[namespace] = true
	}
	for namespace := range s.Sizes.Value {
		names[namespace] = true
	}
	for _, c := range s.Sharded() {
		delete(names, c.Namespace)
	}
	return slices.SortedFunc(maps.Keys(names), keyspace.Namespace.Compare)
}

// HomeOf is the shard that holds an unsharded collection.
func (s *Survey) HomeOf(namespace keyspace.Namespace) string {
	for shard := range s.Chunks.Value[namespace] {
		return shard // It has been moved, and has one chunk.
	}
	return s.Primaries[namespace.Database]
}

// ChunksOf sums a collection's chunks.
func (s *Survey) ChunksOf(namespace keyspace.Namespace) (total Chunks) {
	for _, chunks := range s.Chunks.Value[namespace] {
		total = Chunks{total.All + chunks.All, total.Jumbo + chunks.Jumbo}
	}
	return total
}

// LargestFirst orders collections by their size, and then by name.
func (s *Survey) LargestFirst(a, b keyspace.Namespace) int {
	return cmp.Or(cmp.Compare(s.Sizes.Value[b].Total().Bytes, s.Sizes.Value[a].Total().Bytes), a.Compare(b))
}

// ChunkSizeOf is in bytes. sharding may be nil.
func (s *Survey) ChunkSizeOf(sharding *catalog.Sharding) int64 {
	return cmp.Or(cmp.Or(sharding, &catalog.Sharding{}).ChunkSizeBytes, s.ChunkSize.MB<<20, catalog.DefaultChunkSizeMB<<20)
}
