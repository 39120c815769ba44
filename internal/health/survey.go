// Package health judges a running cluster from what was observed of it. It does no I/O.
package health

import (
	"github.com/mongoshard/terraform-provider-mongoshard/internal/change"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/keyspace"
)

// Inventory is everything on a cluster that a resource could manage.
type Inventory struct {
	Topology  change.Topology
	Balancer  change.BalancerState
	ChunkSize change.ChunkSizeState
	Databases []string
	// Collections are those that are sharded or have zone ranges, in name order.
	Collections []change.CollectionState
	// Indexes has every collection whose indexes could be read, sharded or not.
	Indexes    map[keyspace.Namespace][]change.Index
	IndexesErr error
	Sets       []Set
}

// Set is a shard's replica set, or that of the config servers.
type Set struct {
	change.ShardReplicas
	// Versions maps each member that answered to its release.
	Versions map[string]string
}

// Reading is a figure that a missing privilege may have kept from view.
type Reading[T any] struct {
	Value T
	Err   error
}

// Survey is an inventory with the figures that show its health.
type Survey struct {
	Inventory
	// Outage is how mongos answered a read that met a shard with no primary.
	Outage error
	// Routers maps each live mongos to its release.
	Routers Reading[map[string]string]
	// Jumbo and Misplaced count chunks.
	Jumbo     Reading[map[keyspace.Namespace]int]
	Misplaced Reading[map[keyspace.Namespace]int]
	// Bytes is each collection's data, by shard.
	Bytes Reading[map[keyspace.Namespace]map[string]int64]
	// Storage is each shard's space on disk.
	Storage Reading[map[string]Storage]
}

// Storage is space on disk, and the part of it that deleted data has left free.
type Storage struct{ Bytes, Reclaimable int64 }
