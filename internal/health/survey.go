// Package health judges a running cluster from what was observed of it. It does no I/O.
package health

import (
	"github.com/mongoshard/terraform-provider-mongoshard/internal/catalog"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/keyspace"
)

// Reading is a figure that a missing privilege may have kept from view.
type Reading[T any] struct {
	Value T
	Err   error
}

// Survey is an inventory with the figures that show its health.
type Survey struct {
	catalog.Inventory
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
