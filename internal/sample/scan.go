package sample

import (
	"context"
	"slices"

	"go.mongodb.org/mongo-driver/v2/bson"

	"github.com/mongoshard/terraform-provider-mongoshard/internal/mongo"
)

const (
	// commandsAtOnce share one round trip, and let the server use as many cores.
	commandsAtOnce = 4
	// maxUnions is well below the server's limit of 1,000 stages.
	maxUnions = 200
)

// scan is a short walk along the _id index, up (1) or down (-1).
type scan struct {
	filter           bson.D
	direction, limit int
}

// extent is the first and last id that a scan met, and how many.
type extent struct {
	Scan        int `bson:"_id"`
	First, Last bson.RawValue
	N           float64
}

// scan gives an extent for each scan, which is zero if nothing matched.
func (s sampler) scan(ctx context.Context, scans []scan) ([]extent, error) {
	pipelines := make([][]bson.D, len(scans))
	for i, scan := range scans {
		pipelines[i] = []bson.D{
			mongo.Doc("$match", scan.filter),
			mongo.Doc("$sort", mongo.Doc("_id", scan.direction)),
			mongo.Doc("$limit", scan.limit),
			mongo.Doc("$group", bson.D{
				{Key: "_id", Value: i},
				{Key: "first", Value: mongo.Doc("$first", "$_id")},
				{Key: "last", Value: mongo.Doc("$last", "$_id")},
				{Key: "n", Value: mongo.Doc("$sum", 1)},
			}),
		}
	}
	found, err := aggregateAll[extent](ctx, s, pipelines)
	extents := make([]extent, len(scans))
	for _, e := range found {
		extents[e.Scan] = e
	}
	return extents, err
}

// aggregateAll runs many short pipelines in a few commands, side by side.
func aggregateAll[T any](ctx context.Context, s sampler, pipelines [][]bson.D) ([]T, error) {
	batches := slices.Collect(slices.Chunk(pipelines, min(len(pipelines)/commandsAtOnce+2, maxUnions)))
	results, err := mongo.InParallel(ctx, batches, func(ctx context.Context, batch [][]bson.D) ([]T, error) {
		return aggregate[T](ctx, s, s.union(batch))
	})
	return slices.Concat(results...), err
}

func aggregate[T any](ctx context.Context, s sampler, pipeline []bson.D) ([]T, error) {
	return mongo.AskAll[T](ctx, s.client, s.now.Namespace.Database, s.command("aggregate", bson.E{Key: "pipeline", Value: pipeline}, mongo.WholeCursor))
}

// union is one pipeline with the results of all.
func (s sampler) union(pipelines [][]bson.D) []bson.D {
	stages := slices.Clone(pipelines[0])
	for _, pipeline := range pipelines[1:] {
		stages = append(stages, mongo.Doc("$unionWith", bson.D{{Key: "coll", Value: s.now.Stored().Collection}, {Key: "pipeline", Value: pipeline}}))
	}
	return stages
}
