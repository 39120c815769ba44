package plan

import (
	"fmt"

	"github.com/mongoshard/terraform-provider-mongoshard/internal/keyspace"
)

// Fact is something about the cluster that one resource's apply brings about, and another's plan rests on.
type Fact string

const (
	// Always is brought by every apply. A plan lacks it when it knows that a sibling will go first.
	Always Fact = "always"
	// ZonesChange means that shards are added, removed, or change zones.
	ZonesChange Fact = "zones change"
)

// ShardExists means that the cluster has the shard.
func ShardExists(name string) Fact { return Fact("shard " + name) }

// ZoneExists means that the zone has a shard.
func ZoneExists(name string) Fact { return Fact("zone " + name) }

// ZoneShrinks means that a shard leaves the zone, or may.
func ZoneShrinks(name string) Fact { return Fact("fewer shards in " + name) }

// CollectionExists means that the collection has been created.
func CollectionExists(namespace keyspace.Namespace) Fact {
	return Fact("collection " + namespace.String())
}

// Sharded means that the collection is sharded on key or, for nil, on any key.
func Sharded(namespace keyspace.Namespace, key keyspace.Key) Fact {
	return Fact(fmt.Sprintf("sharded %q %s", namespace, key))
}

// ChunksChange means that a collection's chunks or zone ranges change.
func ChunksChange(namespace keyspace.Namespace) Fact { return Fact("chunks of " + namespace.String()) }

// RangesStored means that a collection's key comes with its zone ranges.
func RangesStored(namespace keyspace.Namespace) Fact { return Fact("ranges of " + namespace.String()) }
