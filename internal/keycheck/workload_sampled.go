package keycheck

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"go.mongodb.org/mongo-driver/v2/bson"
)

// StoredQuery is a query as the server's query analyzer keeps it.
type StoredQuery struct {
	Filter bson.Raw
	// Locale is empty unless the query names a collation.
	Locale string
}

// ShapesOf groups queries by the fields that they filter on, the commonest first.
// collated says whether the collection has a default collation.
func ShapesOf(stored []StoredQuery, collated bool) []Query {
	shapes := make(map[string]Query)
	for _, one := range stored {
		query := Query{Collated: one.Locale != "simple" && (collated || one.Locale != "")}
		query.addFilter(one.Filter)
		slices.Sort(query.Fields)
		slices.Sort(query.Ranged)
		query.Fields, query.Ranged = slices.Compact(query.Fields), slices.Compact(query.Ranged)
		// No key routes a scan, and to draw a sample is one, so they would only make the figures drift.
		if len(query.Fields) == 0 || len(query.Fields) == 1 && slices.Contains(query.Ranged, idField) {
			continue
		}
		shape := fmt.Sprintf("%q %q %t", query.Fields, query.Ranged, query.Collated)
		query.Weight = shapes[shape].Weight + 1
		shapes[shape] = query
	}
	var queries []Query
	for _, shape := range slices.Sorted(maps.Keys(shapes)) {
		queries = append(queries, shapes[shape])
	}
	slices.SortStableFunc(queries, func(a, b Query) int { return cmp.Compare(b.Weight, a.Weight) })
	return queries
}

// addFilter reads the conditions that all hold. An $or gives no one value to route by.
func (q *Query) addFilter(filter bson.Raw) {
	conditions, _ := filter.Elements() // The driver has validated it.
	for _, condition := range conditions {
		name := condition.Key()
		if clauses, ok := condition.Value().ArrayOK(); ok && name == "$and" {
			values, _ := clauses.Values()
			for _, clause := range values {
				document, _ := clause.DocumentOK()
				q.addFilter(document)
			}
		} else if !strings.HasPrefix(name, "$") {
			q.Fields = append(q.Fields, name)
			if !isExact(condition.Value()) {
				q.Ranged = append(q.Ranged, name)
			}
		}
	}
}

func isExact(condition bson.RawValue) bool {
	operators, _ := condition.DocumentOK()
	first, err := operators.IndexErr(0)
	if err != nil || !strings.HasPrefix(first.Key(), "$") {
		return condition.Type != bson.TypeRegex
	}
	return !operators.Lookup("$eq").IsZero() || !operators.Lookup("$in", "0").IsZero() && operators.Lookup("$in", "1").IsZero()
}
