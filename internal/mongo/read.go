package mongo

import (
	"context"
	"fmt"

	"go.mongodb.org/mongo-driver/v2/bson"
	"go.mongodb.org/mongo-driver/v2/mongo"

	"github.com/mongoshard/terraform-provider-mongoshard/internal/keyspace"
)

const (
	// OneBatch has the server answer in as few round trips as 16 MB replies allow.
	OneBatch = 1_000_000
	// readsAtOnce keeps a run's connections few. A limit on the pool would
	// also have reads wait behind steps, which can take hours.
	readsAtOnce = 10

	codeShardNotFound = 70
)

// WholeCursor is the cursor option that asks for everything at once.
var WholeCursor = bson.E{Key: "cursor", Value: bson.D{{Key: "batchSize", Value: OneBatch}}}

// Ask sends mongos a command that changes nothing, and decodes its reply.
func Ask[T any](ctx context.Context, c *Client, database string, request bson.D) (T, error) {
	return read(ctx, c, database, request, func(ctx context.Context, db *mongo.Database) (reply T, err error) {
		err = db.RunCommand(ctx, request).Decode(&reply)
		return reply, err
	})
}

// AskAll is ask for a command that answers with a cursor.
func AskAll[T any](ctx context.Context, c *Client, database string, request bson.D) ([]T, error) {
	documents, err := read(ctx, c, database, request, func(ctx context.Context, db *mongo.Database) ([]T, error) {
		cursor, err := db.RunCommandCursor(ctx, request)
		if err != nil {
			return nil, err
		}
		var documents []T
		err = cursor.All(ctx, &documents)
		return documents, err
	})
	// Before its first shard, a cluster refuses some reads that it would answer with nothing.
	if HasCode(err, codeShardNotFound) && database != "config" {
		if topology, unread := c.Topology(ctx); unread == nil && len(topology) == 0 {
			return nil, nil
		}
	}
	return documents, err
}

func read[T any](ctx context.Context, c *Client, database string, request bson.D, send func(context.Context, *mongo.Database) (T, error)) (result T, err error) {
	router, err := c.router(ctx)
	if err != nil {
		return result, err
	}
	result, err = retryRead(ctx, func(ctx context.Context) (result T, err error) {
		if err := c.reading.Acquire(ctx, 1); err != nil {
			return result, err
		}
		defer c.reading.Release(1)
		return send(ctx, router.Database(database))
	})
	if err != nil {
		return result, fmt.Errorf("%s on the %s database: %w", request[0].Key, database, c.explainDenial(err, nil, database, request))
	}
	return result, nil
}

// FindConfig reads from the cluster's catalog, as far as it cannot be rolled back.
func FindConfig[T any](ctx context.Context, c *Client, collection string, filter bson.D, options ...bson.E) ([]T, error) {
	return AskAll[T](ctx, c, "config", append(bson.D{
		{Key: "find", Value: collection},
		{Key: "filter", Value: append(bson.D{}, filter...)},
		{Key: "batchSize", Value: OneBatch},
		{Key: "readConcern", Value: bson.D{{Key: "level", Value: "majority"}}},
	}, options...))
}

// Aggregate runs a pipeline that changes nothing.
func Aggregate[T any](ctx context.Context, c *Client, namespace keyspace.Namespace, pipeline ...bson.D) ([]T, error) {
	return AskAll[T](ctx, c, namespace.Database, bson.D{{Key: "aggregate", Value: namespace.Collection}, {Key: "pipeline", Value: pipeline}, WholeCursor})
}

// Doc is a document of one field.
func Doc[T any](name string, value T) bson.D { return bson.D{{Key: name, Value: value}} }

func sortBy(name string) bson.E { return bson.E{Key: "sort", Value: Doc(name, 1)} }
