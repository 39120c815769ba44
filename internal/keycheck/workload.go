package keycheck

import (
	"slices"

	"github.com/mongoshard/terraform-provider-mongoshard/internal/catalog"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/keyspace"
)

// Query is one shape of query, and how often it comes.
type Query struct {
	// Fields are all that it filters on, and Ranged those of them that it does not match exactly.
	Fields, Ranged []string
	// Collated means that it compares text by a collation, which mongos cannot route by.
	Collated bool
	Weight   float64
}

// Workload is what a collection shows of its queries.
type Workload struct {
	// Sampled are those that the server's query analyzer has stored.
	Sampled []Query
	// IndexUses counts the queries that each index has served, by its name.
	IndexUses map[string]int64
}

// Where the queries that keys are compared by come from.
const (
	declaredQueries = "the declared queries"
	sampledQueries  = "the server's sampled queries"
	usedIndexes     = "the queries that the indexes serve"
	unusedIndexes   = "the queries that the indexes are built for"
)

// strongestQueries are those of the strongest source that has any.
func (s Subject) strongestQueries() (queries []Query, source string) {
	switch used := s.indexQueries(func(index catalog.Index) int64 { return s.Observed.IndexUses[index.Name] }); {
	case len(s.Declared.Queries) > 0:
		for _, fields := range s.Declared.Queries {
			queries = append(queries, Query{Fields: fields, Collated: s.Now.Contents.Collated(), Weight: 1})
		}
		return queries, declaredQueries
	case len(s.Observed.Sampled) > 0:
		return s.Observed.Sampled, sampledQueries
	case len(used) > 0:
		return used, usedIndexes
	}
	return s.indexQueries(func(index catalog.Index) int64 {
		// These two have other reasons to exist.
		if index.ExpireAfterSeconds != nil || s.Now.Sharding != nil && index.Key.Equal(s.Now.Sharding.Key) {
			return 0
		}
		return 1
	}), unusedIndexes
}

// indexQueries takes each index to serve one query on all its fields. The index
// on _id is left out, as drawing a sample would add to its count.
func (s Subject) indexQueries(uses func(catalog.Index) int64) (queries []Query) {
	for _, index := range s.Now.Contents.Indexes {
		if n := uses(index); n > 0 && !index.IsID() && !index.Special() {
			queries = append(queries, Query{Fields: index.Key.Names(), Collated: index.Collated(), Weight: float64(n)})
		}
	}
	return queries
}

// knownKeys are the lists of fields that the present key, the queries and the indexes name.
func (s Subject) knownKeys() (keys []keyspace.Key) {
	if s.Now.Sharding != nil {
		keys = append(keys, s.Now.Sharding.Key.Ranged())
	}
	if s.Now.TimeSeries != nil {
		keys = append(keys, keyspace.RangedKey(s.Now.TimeSeries.TimeField))
		if s.Now.TimeSeries.MetaField != "" {
			keys = append(keys, keyspace.RangedKey(s.Now.TimeSeries.MetaField))
		}
	}
	for _, fields := range s.Declared.Queries {
		keys = append(keys, keyspace.RangedKey(fields...))
	}
	for _, query := range slices.Concat(s.indexQueries(func(catalog.Index) int64 { return 1 }), s.Observed.Sampled) {
		keys = append(keys, keyspace.RangedKey(query.Fields...))
	}
	return keys
}

// matched is how many of key's leading fields the query gives a value that mongos can route by.
func (j *judge) matched(query Query, key keyspace.Key) int {
	for i, field := range key {
		p := j.profile(field.Name)
		isText, _ := j.isText(p)
		// An instant is asked for by range, whatever else is known of the query.
		if !gives(query.Fields, p.name) || slices.Contains(query.Ranged, p.name) || p.isInstant || query.Collated && isText {
			return i
		}
	}
	return len(key)
}

// meanOver weighs a figure of each query by how often it comes. It is nil if there are none.
func meanOver(queries []Query, figure func(Query) float64) *float64 {
	if len(queries) == 0 {
		return nil
	}
	var sum, weight float64
	for _, query := range queries {
		sum, weight = sum+query.Weight*figure(query), weight+query.Weight
	}
	return new(sum / weight)
}
