package keycheck

import (
	"github.com/mongoshard/terraform-provider-mongoshard/internal/keyspace"
)

// mutable finds fields that change after a document is written.
func (j *judge) mutable(key keyspace.Key) (findings []Finding) {
	for _, field := range key {
		if j.Declared.Fields[field.Name].Mutable {
			findings = append(findings, foundIn(field.Name, Mutable, Warning, FromDeclaration,
				"%s is declared mutable. Each change must be a retryable write or in a transaction, and may move the document to another shard.", field.Name)...)
		}
	}
	return findings
}
