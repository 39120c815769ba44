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
		return NotSharded(c)
	case !c.Sharding.Key.Equal(key):
		return Refuse("key", "Wrong key for "+c.Namespace.String(),
			"The collection is sharded on %s, not %s. Write key = mongoshard_collection.<name>.key, so that this resource follows the collection.",
			c.Sharding.Key, key)
	}
	return nil
}

// NotSharded refuses work that needs the collection sharded.
func NotSharded(c catalog.CollectionState) *Refusal {
	return Refuse("namespace", c.Namespace.String()+" is not sharded",
		"Correct the name or, if this configuration shards it, write namespace = mongoshard_collection.<name>.namespace so that it is sharded first.")
}

// MissingShard refuses the first name that is not a shard.
func MissingShard(t catalog.Topology, attribute string, names ...string) *Refusal {
	for _, name := range names {
		if _, ok := t.Shard(name); !ok {
			return Refuse(attribute, "No shard named "+name,
				"The cluster's shards are: %s. Correct the name or, if this configuration adds the shard, refer to it as mongoshard_shard.<name>.name so that it is added first.",
				wording.List(t.Names()))
		}
	}
	return nil
}
