package plan

import (
	"github.com/mongoshard/terraform-provider-mongoshard/internal/catalog"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/keyspace"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/wording"
)

// MissingKey refuses to go on until the collection is sharded on key.
func MissingKey(c catalog.CollectionState, key keyspace.Key) *Refusal {
	switch {
	case c.Sharding == nil:
		return NotSharded(c).Until(Sharded(c.Namespace, key))
	case !c.Sharding.Key.Equal(key):
		return Refuse("key", "Wrong key for "+c.Namespace.String(),
			"The collection is sharded on %s, not %s. Write key = mongoshard_collection.<name>.key, so that this resource follows the collection.",
			c.Sharding.Key, key).Until(Sharded(c.Namespace, key))
	}
	return nil
}

// NotSharded refuses work that needs the collection sharded.
func NotSharded(c catalog.CollectionState) *Refusal {
	return Refuse("namespace", c.Namespace.String()+" is not sharded",
		"Correct the name or, if this configuration shards it, write namespace = mongoshard_collection.<name>.namespace so that it is sharded first.").Until(Sharded(c.Namespace, nil))
}

// MissingShards refuses each name that is not a shard.
func MissingShards(t catalog.Topology, attribute string, names ...string) (missing []*Refusal) {
	for _, name := range catalog.Without(names, t.Names()) {
		missing = append(missing, Refuse(attribute, "No shard named "+name,
			"The cluster's shards are: %s. Correct the name or, if this configuration adds the shard, refer to it as mongoshard_shard.<name>.name so that it is added first.",
			wording.List(t.Names())).Until(ShardExists(name)))
	}
	return missing
}
