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
	for name, value := range map[string]int{
		"balancerMigrationsThrottlingMs":                         0,
		"reshardingMinimumOperationDurationMillis":               0,
		"reshardingDelayBeforeRemainingOperationTimeQueryMillis": 0,
		// This one is longer: on a busy machine the server would give a reshard up after five seconds.
		"reshardingCriticalSectionTimeoutMillis": 60_000,
	} {
		if parameters.Lookup(name).IsZero() {
			continue
		}
		if err := admin.RunCommand(ctx, bson.D{{Key: "setParameter", Value: 1}, {Key: name, Value: value}}).Err(); err != nil {
			return err
		}
	}
	return nil
}
