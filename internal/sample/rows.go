package sample

import (
	"cmp"
	"context"
	"slices"

	"go.mongodb.org/mongo-driver/v2/bson"

	"github.com/mongoshard/terraform-provider-mongoshard/internal/keycheck"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/keyspace"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/mongo"
)

// plainRowBytes is the size up to which a document's values are sent as they are.
const plainRowBytes = 1536

// readRuns gives the rows in _id order. A sort or a limit in the pipelines
// would have the shards send whole documents, without their record ids.
func (s sampler) readRuns(ctx context.Context, runs []stratum, fields []string) ([]keycheck.Row, error) {
	projection := s.projection(fields)
	pipelines := make([][]bson.D, len(runs))
	for i, run := range runs {
		numbered := append(mongo.Doc("run", mongo.Doc("$literal", i)), projection...)
		pipelines[i] = []bson.D{mongo.Doc("$match", run.filter()), mongo.Doc("$project", numbered)}
	}
	documents, err := aggregateAll[bson.Raw](ctx, s, pipelines)
	rows, id := rowsOf(documents), slices.Index(fields, "_id")
	byID := func(a, b keycheck.Row) int { return keyspace.CompareValues(a.Values[id], b.Values[id]) }
	if s.now.Contents.Collated() {
		// Strata can overlap where the collation orders characters in its own way.
		slices.SortStableFunc(rows, byID)
		rows = slices.CompactFunc(rows, func(a, b keycheck.Row) bool { return byID(a, b) == 0 })
	}
	slices.SortFunc(rows, func(a, b keycheck.Row) int { return cmp.Or(cmp.Compare(a.Run, b.Run), byID(a, b)) })
	return rows, err
}

// readFirst gives the rows with the lowest ids.
func (s sampler) readFirst(ctx context.Context, limit int, fields []string) ([]keycheck.Row, error) {
	documents, err := mongo.AskAll[bson.Raw](ctx, s.client, s.now.Namespace.Database, s.command("find", bson.D{
		{Key: "projection", Value: s.projection(fields)},
		{Key: "sort", Value: mongo.Doc("_id", 1)},
		{Key: "limit", Value: limit},
		{Key: "batchSize", Value: mongo.OneBatch},
	}...))
	return rowsOf(documents), err
}

// projection bounds the reply: in a big row, the server empties arrays and hashes big values.
func (s sampler) projection(fields []string) bson.D {
	// What {v: value} takes beside the value.
	const wrapping = 8
	paths := make([]string, len(fields))
	for i, field := range fields {
		paths[i] = "$" + s.stored(field)
	}
	each := func(expression bson.D) bson.D {
		return mongo.Doc("$map", bson.D{{Key: "input", Value: "$$row.values"}, {Key: "in", Value: expression}})
	}
	size := op("$subtract", mongo.Doc("$bsonSize", mongo.Doc("v", "$$this")), wrapping)
	short := op("$cond", op("$gt", size, keycheck.MaxValueBytes), mongo.Doc("$toHashedIndexKey", "$$this"), "$$this")
	shortened := bson.D{{Key: "values", Value: each(op("$cond", op("$isArray", "$$this"), bson.A{}, short))}, {Key: "sizes", Value: each(size)}}
	return bson.D{
		{Key: "_id", Value: 0},
		{Key: "record", Value: mongo.Doc("$meta", "recordId")},
		{Key: "bytes", Value: mongo.Doc("$bsonSize", "$$ROOT")},
		{Key: "row", Value: mongo.Doc("$let", bson.D{
			{Key: "vars", Value: mongo.Doc("row", mongo.Doc("values", paths))},
			{Key: "in", Value: op("$cond", op("$or", fits("$$ROOT"), fits("$$row")), "$$row", shortened)},
		})},
	}
}

func fits(document string) bson.D { return op("$lte", mongo.Doc("$bsonSize", document), plainRowBytes) }

// rowsOf looks fields up itself, which is several times faster than decoding by reflection.
func rowsOf(documents []bson.Raw) []keycheck.Row {
	rows := make([]keycheck.Row, len(documents))
	for i, document := range documents {
		row := &rows[i]
		row.Values, _ = document.Lookup("row", "values").Array().Values() // The driver has validated it.
		// A clustered collection's record id is its _id, and no number.
		row.RecordID, _ = document.Lookup("record").Int64OK()
		run, _ := document.Lookup("run").AsInt64OK()
		row.Run, row.Bytes = int(run), int(document.Lookup("bytes").AsInt64())
		if sizes, shortened := document.Lookup("row", "sizes").ArrayOK(); shortened {
			values, _ := sizes.Values()
			for _, size := range values {
				row.Sizes = append(row.Sizes, int(size.AsInt64()))
			}
		}
	}
	return rows
}
