package keycheck

import (
	"slices"
	"strings"

	"github.com/mongoshard/terraform-provider-mongoshard/internal/keyspace"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/wording"
)

// scatterGather finds queries that mongos must send to every shard.
func (j *judge) scatterGather(key keyspace.Key) []Finding {
	first := j.profile(key[0].Name)
	if text, certain := j.isText(first); j.Now.Contents.Collated() && text && (certain || len(j.Declared.Queries) > 0) {
		severity := Warning
		if certain && len(j.Declared.Queries) > 0 {
			severity = Error
		}
		return found(ScatterGather, severity, FromSchema, "The collection has a default collation, and mongos cannot route by text in %s "+
			`unless a query asks for { locale: "simple" }. Any other goes to every shard, so more shards would not make it cheaper.`, first.name)
	}
	var unrouted []string
	for _, query := range j.Declared.Queries {
		if !gives(query, first.name) {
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
	return found(ScatterGather, severity, FromDeclaration,
		"The key's first field, %s, is not in %d of %s (on %s). "+
			"Such a query goes to every shard, so more shards would not make it cheaper.",
		first.name, len(unrouted), count(len(j.Declared.Queries), "declared query"), wording.List(unrouted))
}

// gives reports whether a query's fields include the named one, or a document that holds it.
func gives(fields []string, name string) bool {
	return slices.ContainsFunc(fields, func(field string) bool { return strings.HasPrefix(name+".", field+".") })
}

// isText reports whether a collation bears on the field, and whether that is more than a guess.
func (j *judge) isText(p *profile) (text, certain bool) {
	if present := len(j.Sample.Rows) - p.census.nulls; present > 0 && slices.Contains(j.Sample.Fields, p.name) {
		return 2*p.census.texts > present, true
	}
	return p.kind.is("", typeString, typeObject), p.kind.Type != ""
}
