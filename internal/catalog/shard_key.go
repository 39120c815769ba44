package catalog

import (
	"fmt"

	"github.com/mongoshard/terraform-provider-mongoshard/internal/keyspace"
)

// ShardKey is a key that a collection is to be sharded on, with the options that bear on it.
type ShardKey struct {
	Namespace  keyspace.Namespace
	Key        keyspace.Key
	Unique     bool
	TimeSeries *keyspace.TimeSeries
}

// KeyFault is a reason for which the server would refuse a shard key.
type KeyFault struct {
	// Option is the one at fault: namespace, key or unique.
	Option string
	// Detail gives the cause and the remedy.
	Detail string
}

func keyFault(option, format string, args ...any) []KeyFault {
	return []KeyFault{{option, fmt.Sprintf(format, args...)}}
}

// OptionFaults lists what keeps the key from going with its own options.
func (s ShardKey) OptionFaults() []KeyFault {
	if s.Unique && s.Key.IsHashed() {
		return keyFault("unique", "A hashed index cannot be unique. Remove unique, and enforce uniqueness with a separate ranged index that starts with the key's fields.")
	}
	if s.Unique && s.TimeSeries != nil {
		return keyFault("unique", "A time series cannot have a unique index. Remove unique.")
	}
	if err := s.TimeSeries.CheckKey(s.Key); err != nil {
		return keyFault("key", "%s.", err)
	}
	return nil
}

// ContentFaults lists what keeps an existing collection from taking the key.
func (s ShardKey) ContentFaults(contents Contents) (faults []KeyFault) {
	if contents.View {
		return keyFault("namespace", "It is a view. Shard the collection that it reads from.")
	}
	if contents.Capped {
		return keyFault("namespace", "It is a capped collection, which cannot be sharded. Copy it to an ordinary collection with a TTL index.")
	}
	if contents.Collated() && s.Key.Equal(keyspace.RangedKey("_id")) {
		return keyFault("key", "A shard key's index needs the simple collation, and the index on _id always has the collection's. Hash _id, or add a field to the key.")
	}
	for _, index := range contents.Indexes {
		faults = append(faults, s.UniquenessFaults(index)...)
		if index.Multikey && index.Key.Equal(s.Key) {
			faults = append(faults, keyFault("key",
				"The index %q has met an array in the key's fields, which a shard key cannot hold. Choose another key; or, once no document has an array there, drop the index.", index.Name)...)
		}
		if s.Unique && index.Covers(s.Key) && index.Key.Equal(s.Key) && !index.Unique && !index.IsID() {
			faults = append(faults, keyFault("unique",
				"The key's index %q is not unique. First apply unique = true on its mongoshard_index, or drop it so that a unique one is built, or remove unique.", index.Name)...)
		}
	}
	return faults
}

// UniquenessFaults lists what keeps shards from enforcing an index under the key.
func (s ShardKey) UniquenessFaults(index Index) []KeyFault {
	switch {
	case !index.BreaksUniqueness(s.Key):
		return nil
	case index.Collated():
		return keyFault("key",
			"The unique index %q has the collation %s. Shards divide the key by its bytes, so values that the index takes as equal could be on two shards. Leave the collection unsharded, or first replace the index by one on a normalised field with the simple collation.",
			index.Name, index.Collation)
	}
	return keyFault("key",
		"The unique index %q on %s does not start with the key's fields, so shards could not enforce it. First apply unique = false on its mongoshard_index, importing it if need be; or choose a key that it starts with:\n\n  key = %s",
		index.Name, index.Key, index.Key.Ranged().HCL())
}

// ReshardDefaultChunks is how many chunks a reshard starts with, which needs that many distinct key values.
const ReshardDefaultChunks = 90
