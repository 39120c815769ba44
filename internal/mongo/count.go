package mongo

import (
	"context"
	"errors"
	"time"

	"go.mongodb.org/mongo-driver/v2/bson"
	"go.mongodb.org/mongo-driver/v2/mongo"

	"github.com/mongoshard/terraform-provider-mongoshard/internal/catalog"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/keyspace"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/plan"
)

// countTime bounds the load that one check puts on a large collection.
const countTime = 10 * time.Second

// Count counts what a pipeline gives, up to catalog.CountLimit. No value of a document leaves the
// server. The count is unknown if the user may not read, or if it takes too long.
func (c *Client) Count(ctx context.Context, namespace keyspace.Namespace, collation catalog.Collation, pipeline ...bson.D) (catalog.Count, error) {
	rows, err := AskAll[struct{ N int64 }](ctx, c, namespace.Database, bson.D{
		{Key: "aggregate", Value: namespace.Collection},
		{Key: "pipeline", Value: append(pipeline, Doc("$limit", catalog.CountLimit), Doc("$count", "n"))},
		{Key: "collation", Value: collation.OrSimple()},
		{Key: "maxTimeMS", Value: countTime.Milliseconds()},
		WholeCursor,
	})
	if isRefusal(err) {
		return catalog.Count{}, nil
	}
	count := catalog.Count{Known: err == nil}
	for _, row := range rows {
		count.Documents += row.N
	}
	return count, err
}

// CheckFilter has the server parse a filter, and refuses the attribute if it cannot.
func (c *Client) CheckFilter(ctx context.Context, attribute string, filter bson.Raw) error {
	if filter == nil {
		return nil
	}
	return c.parse(ctx, attribute, plan.Field("filter", filter))
}

// CheckCollation is CheckFilter for a collation, whose locales only the server knows.
func (c *Client) CheckCollation(ctx context.Context, collation catalog.Collation) error {
	if collation.IsSimple() {
		return nil
	}
	return c.parse(ctx, "collation", plan.Field("collation", collation))
}

// parse queries a collection that does not exist, so nothing is read.
func (c *Client) parse(ctx context.Context, attribute string, option bson.E) error {
	_, err := AskAll[struct{}](ctx, c, "config", append(Doc("find", "mongoshard_nothing"), option))
	if refused, ok := errors.AsType[mongo.CommandError](err); ok && isRefusal(err) {
		if HasCode(err, CodeUnauthorized) {
			return nil
		}
		return plan.Refuse(attribute, "Invalid "+attribute, "The server refuses it: %s.", refused.Message)
	}
	return err
}
