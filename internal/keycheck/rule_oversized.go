package keycheck

import (
	"github.com/mongoshard/terraform-provider-mongoshard/internal/keyspace"
)

// oversized finds big values. A hashed field stores eight bytes whatever it holds.
func (j *judge) oversized(key keyspace.Key) (findings []Finding) {
	for _, field := range key {
		big := j.profile(field.Name).census.oversized
		if big > 0 && !field.Hashed {
			findings = append(findings, foundIn(field.Name, Oversized, Warning, FromSample,
				"%s is above %d bytes in %d of %s. Big values swell the key's index and every router's table of chunks.", field.Name, MaxValueBytes, big, j.Sample)...)
		}
	}
	return findings
}
