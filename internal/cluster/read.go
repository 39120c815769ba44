package cluster

import (
	"context"
	"fmt"

	"go.mongodb.org/mongo-driver/v2/bson"
	"go.mongodb.org/mongo-driver/v2/mongo"

	"github.com/mongoshard/terraform-provider-mongoshard/internal/keyspace"
)

const (
	// oneBatch has the server answer in as few round trips as 16 MB replies allow.
	oneBatch = 1_000_000
	// readsAtOnce keeps a run's connections few. A limit on the pool would
	// also have reads wait behind steps, which can take hours.
	readsAtOnce = 10
)

var wholeCursor = bson.E{Key: "cursor", Value: bson.D{{Key: "batchSize", Value: oneBatch}}}

// ask sends mongos a command that changes nothing, and decodes its reply.
func ask[T any](ctx context.Context, c *Client, database string, request bson.D) (T, error) {
	return read(ctx, c, database, request, func(ctx context.Context, db *mongo.Database) (reply T, err error) {
		err = db.RunCommand(ctx, request).Decode(&reply)
		return reply, err
	})
}

// askAll is ask for a command that answers with a cursor.
func askAll[T any](ctx context.Context, c *Client, database string, request bson.D) ([]T, error) {
	return read(ctx, c, database, request, func(ctx context.Context, db *mongo.Database) ([]T, error) {
		cursor, err := db.RunCommandCursor(ctx, request)
		if err != nil {
			return nil, err
		}
		var documents []T
		err = cursor.All(ctx, &documents)
		return documents, err
	})
}

func read[T any](ctx context.Context, c *Client, database string, request bson.D, send func(context.Context, *mongo.Database) (T, error)) (result T, err error) {
	router, err := c.router(ctx)
	if err != nil {
		return result, err
	}
	result, err = persist(ctx, func(ctx context.Context) (result T, err error) {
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

// findConfig reads from the cluster's catalog, as far as it cannot be rolled back.
func findConfig[T any](ctx context.Context, c *Client, collection string, filter bson.D, options ...bson.E) ([]T, error) {
	return askAll[T](ctx, c, "config", append(bson.D{
		{Key: "find", Value: collection},
		{Key: "filter", Value: append(bson.D{}, filter...)},
		{Key: "batchSize", Value: oneBatch},
		{Key: "readConcern", Value: bson.D{{Key: "level", Value: "majority"}}},
	}, options...))
}

func aggregate[T any](ctx context.Context, c *Client, namespace keyspace.Namespace, pipeline ...bson.D) ([]T, error) {
	return askAll[T](ctx, c, namespace.Database, bson.D{{Key: "aggregate", Value: namespace.Collection}, {Key: "pipeline", Value: pipeline}, wholeCursor})
}

// doc is a document of one field.
func doc[T any](name string, value T) bson.D { return bson.D{{Key: name, Value: value}} }

func sortBy(name string) bson.E { return bson.E{Key: "sort", Value: doc(name, 1)} }
