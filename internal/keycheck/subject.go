// Package keycheck judges a shard key: evidence in, findings out. It does no I/O,
// and the same evidence always gives the same findings.
package keycheck

import (
	"cmp"
	"slices"

	"github.com/mongoshard/terraform-provider-mongoshard/internal/catalog"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/keyspace"
)

const (
	idField = "_id"
	// assumedShards stands in for a cluster that was not looked at.
	assumedShards = 3
)

// Subject is a key and all that is known about its collection.
type Subject struct {
	Spec     catalog.ShardKey
	Declared Declarations
	// Now, ChunkSizeBytes and Sample are zero when there is no cluster to ask.
	Now            catalog.CollectionState
	ChunkSizeBytes int64
	Sample         Sample
	// Observed is how the collection is queried, for when the declarations do not say.
	Observed Workload
	// Shards is how many to plan for. Zero means the cluster's.
	Shards int
}

// Source is a kind of evidence. A later one overrules an earlier one.
type Source int

// The kinds of evidence.
const (
	NoEvidence Source = iota
	FromName
	FromDeclaration
	FromSchema
	FromSample
)

// FieldsToSample lists the key's fields, and those that a better key could use.
func (s Subject) FieldsToSample() []string {
	fields := s.Spec.Key.Names()
	for _, name := range []string{idField, s.Declared.mostQueried()} {
		if name != "" && !slices.Contains(fields, name) {
			fields = append(fields, name)
		}
	}
	return fields
}

// FieldsToExplore adds those that queries and indexes name, which the search for fields must not miss.
func (s Subject) FieldsToExplore() []string {
	fields := s.FieldsToSample()
	for _, key := range s.knownKeys() {
		for _, name := range key.Names() {
			if !slices.Contains(fields, name) && len(fields) < MaxFields && keyspace.CheckFieldName(name) == nil {
				fields = append(fields, name)
			}
		}
	}
	return fields
}

// ZonePrefix is the leading fields that the collection's zone ranges need.
func (s Subject) ZonePrefix() (prefix []string) {
	for _, r := range s.Now.Ranges {
		for i, name := range s.Now.TimeSeries.UserKey(r.Fields).Names() {
			if i == len(prefix) && (!keyspace.IsExtreme(r.Min[i]) || !keyspace.IsExtreme(r.Max[i])) {
				prefix = append(prefix, name)
			}
		}
	}
	return prefix
}

func (s Subject) shards() int {
	return cmp.Or(s.Shards, len(s.Now.Topology), assumedShards)
}
