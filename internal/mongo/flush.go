package mongo

import (
	"context"
	"errors"
	"fmt"

	"go.mongodb.org/mongo-driver/v2/bson"
	"go.mongodb.org/mongo-driver/v2/mongo"

	"github.com/mongoshard/terraform-provider-mongoshard/internal/catalog"
)

// FlushRouters has each mongos in the URI forget its routing table: all of it, or the part for scope.
func (c *Client) FlushRouters(ctx context.Context, scope string, progress func(string)) error {
	if _, err := c.router(ctx); err != nil {
		return err
	}
	request := Command("flushRouterConfig")
	if scope != "" {
		request = bson.D{{Key: "flushRouterConfig", Value: scope}}
	}
	var failures []error
	for _, host := range c.options.Hosts {
		err := c.onHost(ctx, host, catalog.MainLogin, func(driver *mongo.Client) error {
			return driver.Database("admin").RunCommand(ctx, request).Err()
		})
		if err != nil {
			failures = append(failures, fmt.Errorf("%s: %w", host, c.explainDenial(err, nil, "admin", request)))
		} else {
			progress("flushed " + host)
		}
	}
	return errors.Join(failures...)
}
