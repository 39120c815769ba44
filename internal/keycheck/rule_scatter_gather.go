package keycheck

import (
	"slices"
	"strings"

	"github.com/mongoshard/terraform-provider-mongoshard/internal/keyspace"
)

// scatterGather finds declared queries that mongos must send to every shard.
func (j *judge) scatterGather(key keyspace.Key) []Finding {
	const shown = 5
	var unrouted []string
	for _, query := range j.Declared.Queries {
		if !routes(query, key) {
			unrouted = append(unrouted, describe(keyspace.RangedKey(query...)))
		}
	}
	if len(unrouted) == 0 {
		return nil
	}
	severity := Warning
	if len(unrouted) == len(j.Declared.Queries) {
		severity = Error
	}
	examples := strings.Join(unrouted[:min(len(unrouted), shown)], "; ")
	if len(unrouted) > shown {
		examples += "; ..."
	}
	return found(ScatterGather, severity, FromDeclaration,
		"The key's first field, %s, is not in %d of %s (on %s). Such a query goes to every shard, so more shards would not make it cheaper.",
		key[0].Name, len(unrouted), count(len(j.Declared.Queries), "declared query"), examples)
}

// routes reports whether a query gives the key's first field, or a document that holds it.
func routes(query []string, key keyspace.Key) bool {
	return slices.ContainsFunc(query, func(name string) bool { return strings.HasPrefix(key[0].Name+".", name+".") })
}
