package cluster

import (
	"context"
	"errors"
	"fmt"
	"time"

	"go.mongodb.org/mongo-driver/v2/bson"
	"go.mongodb.org/mongo-driver/v2/mongo"

	"github.com/mongoshard/terraform-provider-mongoshard/internal/keyspace"
)

// AwaitZones waits until no chunk of the collection is outside its zone, and reports each step on the way.
func (c *Client) AwaitZones(ctx context.Context, namespace keyspace.Namespace, progress func(string)) error {
	var reported string
	for pauses, started := newBackOff(), time.Now(); ; {
		distribution, err := c.Distribution(ctx, namespace)
		if err != nil {
			return err
		}
		if left := distribution.Left(); left != reported {
			reported = left
			progress(left)
		}
		if distribution.Total().Misplaced == 0 {
			return nil
		}
		now, err := c.Collection(ctx, namespace, BalancerSettings)
		switch {
		case err != nil:
			return err
		case now.Balancer.Stopped:
			return fmt.Errorf("the balancer is stopped, so the wait would never end (%s): start it first", reported)
		case now.Sharding != nil && now.Sharding.Paused:
			return fmt.Errorf("balancing is paused for the collection, so the wait would never end (%s): resume it first", reported)
		}
		if err := sleep(ctx, pollPause(pauses, started)); err != nil {
			return fmt.Errorf("%w (%s)", err, reported)
		}
	}
}

// FlushRouters has each mongos in the URI forget its routing table: all of it, or the part for scope.
func (c *Client) FlushRouters(ctx context.Context, scope string, progress func(string)) error {
	if _, err := c.router(ctx); err != nil {
		return err
	}
	request := command("flushRouterConfig")
	if scope != "" {
		request = bson.D{{Key: "flushRouterConfig", Value: scope}}
	}
	var failures []error
	for _, host := range c.options.Hosts {
		err := c.onHost(ctx, host, c.options.Auth, func(admin *mongo.Database) error { return admin.RunCommand(ctx, request).Err() })
		if err != nil {
			failures = append(failures, fmt.Errorf("%s: %w", host, c.explainDenial(err, nil, "admin", request)))
		} else {
			progress("flushed " + host)
		}
	}
	return errors.Join(failures...)
}
