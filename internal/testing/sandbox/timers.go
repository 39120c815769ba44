package sandbox

import (
	"context"

	"go.mongodb.org/mongo-driver/v2/bson"
)

// shortenTimers acts on the config servers' present primary.
func (c *Cluster) shortenTimers(ctx context.Context) error {
	admin := c.Config.Client.Database("admin")
	parameters, err := admin.RunCommand(ctx, bson.D{{Key: "getParameter", Value: "*"}}).Raw()
	if err != nil {
		return err
	}
	for _, name := range []string{
		"balancerMigrationsThrottlingMs",
		"reshardingMinimumOperationDurationMillis",
		"reshardingDelayBeforeRemainingOperationTimeQueryMillis",
	} {
		if parameters.Lookup(name).IsZero() {
			continue
		}
		if err := admin.RunCommand(ctx, bson.D{{Key: "setParameter", Value: 1}, {Key: name, Value: 0}}).Err(); err != nil {
			return err
		}
	}
	return nil
}
