package catalog

import (
	"slices"

	"github.com/mongoshard/terraform-provider-mongoshard/internal/keyspace"
)

// Sharded lists the collections that are sharded.
func (i *Inventory) Sharded() []CollectionState {
	return slices.DeleteFunc(slices.Clone(i.Collections), func(c CollectionState) bool { return c.Sharding == nil })
}

// IsReporting reports whether a member is set aside for reads, as mongoshard_reporting_member would leave it.
func IsReporting(m SetMember) bool {
	return !m.Arbiter && m.Priority == 0 && (m.Hidden || len(m.Tags) > 0)
}

// Inventory is everything on a cluster that a resource could manage.
type Inventory struct {
	Topology  Topology
	Balancer  BalancerState
	ChunkSize ChunkSizeState
	Databases []string
	// Collections are those that are sharded or have zone ranges, in name order.
	Collections []CollectionState
	// Indexes has every collection whose indexes could be read, sharded or not.
	Indexes    map[keyspace.Namespace][]Index
	IndexesErr error
	Sets       []Set
}

// Set is a shard's replica set, or that of the config servers.
type Set struct {
	ShardReplicas
	// Versions maps each member that answered to its release.
	Versions map[string]string
}
