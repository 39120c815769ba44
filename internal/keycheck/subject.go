// Package keycheck judges a shard key: evidence in, findings out. It does no I/O,
// and the same evidence always gives the same findings.
package keycheck

import (
	"slices"

	"github.com/mongoshard/terraform-provider-mongoshard/internal/catalog"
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

func (s Subject) shards() int {
	if len(s.Now.Topology) == 0 {
		return assumedShards
	}
	return len(s.Now.Topology)
}
