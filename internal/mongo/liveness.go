package mongo

import (
	"context"
	"errors"
	"regexp"
	"slices"
	"sync/atomic"

	"go.mongodb.org/mongo-driver/v2/bson"
	"go.mongodb.org/mongo-driver/v2/mongo"

	"github.com/mongoshard/terraform-provider-mongoshard/internal/catalog"
)

// Name tells this client from those of other runs.
func (c *Client) Name() string { return c.name }

// IsConnected reports whether the client of that name has a connection to any of
// the URI's routers. A run keeps one to each of its own until it ends or is killed.
func (c *Client) IsConnected(ctx context.Context, name string) (bool, error) {
	if _, err := c.router(ctx); err != nil {
		return false, err
	}
	request := Command("aggregate", WholeCursor, bson.E{Key: "pipeline", Value: []bson.D{
		Doc("$currentOp", bson.D{{Key: "allUsers", Value: true}, {Key: "localOps", Value: true}, {Key: "idleConnections", Value: true}}),
		Doc("$match", Doc("clientMetadata.driver.name", Doc("$regex", regexp.QuoteMeta(name)+"$"))),
		Doc("$limit", 1),
	}})
	var connected atomic.Bool
	failures := AllAtOnce(c.options.Hosts, func(host string) error {
		return c.onHost(ctx, host, catalog.MainLogin, func(driver *mongo.Client) error {
			reply, err := driver.Database("admin").RunCommand(ctx, request).Raw()
			if err == nil && !reply.Lookup("cursor", "firstBatch", "0").IsZero() {
				connected.Store(true)
			}
			return c.explainDenial(err, nil, "admin", request)
		})
	})
	// A router that is down has no connections, so one answer is enough.
	if slices.Contains(failures, nil) {
		return connected.Load(), nil
	}
	return false, errors.Join(failures...)
}
