package collection

import (
	"slices"
	"strconv"
	"strings"

	"go.mongodb.org/mongo-driver/v2/bson"

	"github.com/mongoshard/terraform-provider-mongoshard/internal/catalog"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/keyspace"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/plan"
)

func match(query any) bson.D { return bson.D{plan.Field("$match", query)} }

// indexedDocuments are the stages that leave what the index would hold.
func indexedDocuments(index catalog.Index) []bson.D {
	var anyField []bson.D
	for _, field := range index.Key {
		anyField = append(anyField, bson.D{plan.Field(field.Name, bson.D{plan.Field("$exists", true)})})
	}
	switch {
	case index.PartialFilter != nil:
		return []bson.D{match(index.PartialFilter)}
	case index.Sparse:
		return []bson.D{match(bson.D{plan.Field("$or", anyField)})}
	}
	return nil
}

// duplicatesQuery gives one row for each value that documents share. It is nil if there is nothing to ask.
func (s indexState) duplicatesQuery(wanted catalog.Index) []bson.D {
	// A number in a path is a position to an index, and a name to a pipeline.
	hasPosition := func(f keyspace.Field) bool {
		return slices.ContainsFunc(strings.Split(f.Name, "."), func(part string) bool { return strings.Trim(part, "0123456789") == "" })
	}
	enforced := s.isBuilt(wanted) && s.copies()[0].Unique
	if !wanted.Unique || enforced || wanted.Special() || slices.ContainsFunc(wanted.Key, hasPosition) {
		return nil
	}
	values, unwinds := indexedValues(wanted.Key)
	group := bson.D{plan.Field("_id", "$$ROOT"), plan.Field("n", bson.D{plan.Field("$sum", 1)})}
	return slices.Concat(indexedDocuments(wanted), []bson.D{{plan.Field("$replaceWith", values)}}, unwinds,
		[]bson.D{{plan.Field("$group", group)}, match(bson.D{plan.Field("n", bson.D{plan.Field("$gt", 1)})})})
}

// indexedValues picks a document's fields, and has the stages that give a row for each distinct element of an array.
// Fields that may be in one array are compared whole, as the index pairs only those of the same element.
func indexedValues(key keyspace.Key) (values bson.D, unwinds []bson.D) {
	for i, field := range key {
		name, path := strconv.Itoa(i), "$"+field.Name
		value := bson.D{plan.Field("$ifNull", bson.A{path, nil})}
		if !slices.ContainsFunc(key, func(other keyspace.Field) bool { return other != field && rootOf(other) == rootOf(field) }) {
			value = bson.D{plan.Field("$cond", []bson.D{{plan.Field("$isArray", path)}, {plan.Field("$setUnion", path)}, value})}
			unwinds = append(unwinds, bson.D{plan.Field("$unwind", bson.D{plan.Field("path", "$"+name), plan.Field("preserveNullAndEmptyArrays", true)})})
		}
		values = append(values, plan.Field(name, value))
	}
	return values, unwinds
}

func rootOf(field keyspace.Field) string {
	root, _, _ := strings.Cut(field.Name, ".")
	return root
}

// arraysQuery finds the documents whose arrays the index cannot hold. It is nil if there can be none.
func (s indexState) arraysQuery(wanted catalog.Index) []bson.D {
	if s.isBuilt(wanted) || wanted.Special() || s.TimeSeries != nil {
		return nil
	}
	// Only a field's first part is looked at, as two fields inside one array are allowed.
	isArray := func(f keyspace.Field) bson.E {
		return plan.Field(rootOf(f), bson.D{plan.Field("$type", "array")})
	}
	var cases []bson.D
	for i, field := range wanted.Key {
		if wanted.Key.IsHashed() {
			cases = append(cases, bson.D{isArray(field)})
		}
		for _, earlier := range wanted.Key[:i] {
			if rootOf(earlier) != rootOf(field) {
				cases = append(cases, bson.D{isArray(earlier), isArray(field)})
			}
		}
	}
	if len(cases) == 0 {
		return nil
	}
	return append(indexedDocuments(wanted), match(bson.D{plan.Field("$or", cases)}))
}
