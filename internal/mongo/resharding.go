package mongo

import (
	"context"
	"errors"
	"fmt"

	"go.mongodb.org/mongo-driver/v2/bson"
	"go.mongodb.org/mongo-driver/v2/mongo"

	"github.com/mongoshard/terraform-provider-mongoshard/internal/plan"
)

var (
	errReshardRunning = errors.New("another reshard is running, and a cluster runs one at a time")
	errStaleRefusal   = errors.New("the server says that another reshard is running, and none is. " +
		"MongoDB 6.0 repeats such a refusal until the config servers elect a primary: step theirs down, and apply again")
)

// reshard sends its step only while no reshard is running. To let the server
// refuse it would, on 6.0, have every later try on that collection refused too.
func (c *Client) reshard(ctx context.Context, admin *mongo.Database, step plan.Step) error {
	if !c.resharding.TryLock() {
		return errReshardRunning
	}
	defer c.resharding.Unlock()
	running, err := FindConfig[struct{}](ctx, c, "collections", Doc("reshardingFields", Doc("$exists", true)), bson.E{Key: "limit", Value: 1})
	if err != nil {
		return err
	}
	if len(running) > 0 {
		return errReshardRunning
	}
	defer c.logResharding(ctx, step)()
	if err = admin.RunCommand(ctx, step.Command).Err(); HasCode(err, codeReshardInProgress) {
		// Without its code it is an upset, which is not waited out for hours.
		return fmt.Errorf("%w: %s", errStaleRefusal, err.Error())
	}
	return err
}
