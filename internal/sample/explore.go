package sample

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"go.mongodb.org/mongo-driver/v2/bson"

	"github.com/mongoshard/terraform-provider-mongoshard/internal/keycheck"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/keyspace"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/mongo"
)

const (
	// exploredDocuments is about how many documents are asked for their fields' names, from exploredRuns runs.
	exploredDocuments = 200
	exploredRuns      = 40
	// maxNames is how many fields of one document or subdocument are looked at.
	maxNames = 300
)

// fieldCount is how many of the explored documents have a field that could be in a key.
type fieldCount struct {
	Path string
	N    int
	// Nested counts those in which it is a document, at the depth where the search ends.
	Nested int
}

// explore adds the fields that most documents have. It leaves rare ones out, as
// they make no key, and their names may be data, as in { "ann@example.com": 1 }.
func (s sampler) explore(ctx context.Context, runs []stratum, sample *keycheck.Sample) error {
	first := func(filter bson.D, limit int) []bson.D {
		return []bson.D{mongo.Doc("$match", filter), mongo.Doc("$sort", mongo.Doc("_id", 1)), mongo.Doc("$limit", limit)}
	}
	var pipelines [][]bson.D
	for i := 0; i < len(runs); i += len(runs)/exploredRuns + 1 {
		pipelines = append(pipelines, first(runs[i].filter(), exploredDocuments/exploredRuns))
	}
	if len(runs) == 0 {
		// The collection is small, and documents from all over it are picked by the hash of their ids.
		picked := op("$eq", op("$mod", mongo.Doc("$toHashedIndexKey", "$_id"), sample.Population/exploredDocuments+1), 0)
		pipelines = append(pipelines, append(first(bson.D{}, s.size), mongo.Doc("$match", mongo.Doc("$expr", picked))))
	}
	counts, err := aggregate[fieldCount](ctx, s, append(s.union(pipelines), s.countFields()...))
	sample.Fields, sample.Explored = slices.Clone(sample.Fields), &keycheck.Exploration{}
	for _, field := range commonFields(counts) {
		name := s.now.TimeSeries.UserKey(keyspace.RangedKey(field.Path))[0].Name
		switch {
		case slices.Contains(sample.Fields, name) || keyspace.CheckFieldName(name) != nil:
		case 2*field.Nested > field.N:
			sample.Explored.TooDeep = true
		case len(sample.Fields) >= keycheck.MaxFields:
			sample.Explored.TooMany = true
		default:
			sample.Fields = append(sample.Fields, name)
		}
	}
	return err
}

// commonFields lists the fields that half of the documents have, the commonest and then the outermost first.
func commonFields(counts []fieldCount) []fieldCount {
	documents := 0
	for _, field := range counts {
		documents = max(documents, field.N)
	}
	counts = slices.DeleteFunc(counts, func(field fieldCount) bool { return 2*field.N < documents })
	slices.SortFunc(counts, func(a, b fieldCount) int {
		return cmp.Or(cmp.Compare(b.N, a.N), cmp.Compare(strings.Count(a.Path, "."), strings.Count(b.Path, ".")), cmp.Compare(a.Path, b.Path))
	})
	return counts
}

// countFields turns documents into a fieldCount for each path. Only names leave the server.
func (s sampler) countFields() []bson.D {
	isNested := op("$eq", mongo.Doc("$type", "$field.v"), "object")
	members := func(document any) bson.D { return op("$slice", mongo.Doc("$objectToArray", document), maxNames) }
	spread := func(fields bson.D) []bson.D {
		return []bson.D{mongo.Doc("$replaceWith", mongo.Doc("field", fields)), mongo.Doc("$unwind", "$field")}
	}
	stages := spread(members("$$ROOT"))
	if s.now.TimeSeries != nil {
		stages = spread(members(bson.D{{Key: "_id", Value: "$_id"}, {Key: "meta", Value: "$meta"}}))
	}
	inner := mongo.Doc("$map", bson.D{
		{Key: "input", Value: members("$field.v")},
		{Key: "in", Value: bson.D{{Key: "k", Value: op("$concat", "$field.k", ".", "$$this.k")}, {Key: "v", Value: "$$this.v"}}},
	})
	for range keycheck.MaxDepth - 1 {
		stages = append(stages, spread(op("$cond", isNested, inner, bson.A{"$field"}))...)
	}
	return append(stages,
		mongo.Doc("$match", mongo.Doc("$expr", op("$not", op("$in", mongo.Doc("$type", "$field.v"), []string{"array", "null"})))),
		mongo.Doc("$group", bson.D{
			// Grouped by hash, since a collation could take two names for one.
			{Key: "_id", Value: mongo.Doc("$toHashedIndexKey", "$field.k")},
			{Key: "path", Value: mongo.Doc("$first", "$field.k")},
			{Key: "n", Value: mongo.Doc("$sum", 1)},
			{Key: "nested", Value: mongo.Doc("$sum", op("$cond", isNested, 1, 0))},
		}),
		mongo.Doc("$sort", bson.D{{Key: "n", Value: -1}, {Key: "path", Value: 1}}),
		mongo.Doc("$limit", maxNames),
	)
}
