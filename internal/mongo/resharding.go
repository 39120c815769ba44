package mongo

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/hashicorp/terraform-plugin-log/tflog"
	"go.mongodb.org/mongo-driver/v2/bson"
	"go.mongodb.org/mongo-driver/v2/mongo"

	"github.com/mongoshard/terraform-provider-mongoshard/internal/catalog"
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
	err = admin.RunCommand(ctx, step.Command).Err()
	// Only the server's own sample tells how many chunks a skewed key allows. It refuses before it copies anything.
	for chunks := initialChunks(step.Command) / 2; chunks > 0 && HasCode(err, codeTooFewKeyValues); chunks /= 2 {
		tflog.Info(ctx, fmt.Sprintf("%s: the key has too few distinct values; trying %d chunks", step.Reason, chunks))
		err = admin.RunCommand(ctx, append(slices.DeleteFunc(slices.Clone(step.Command), isInitialChunks), plan.Field(initialChunksField, chunks))).Err()
	}
	if HasCode(err, codeReshardInProgress) {
		// Without its code it is an upset, which is not waited out for hours.
		return fmt.Errorf("%w: %s", errStaleRefusal, err.Error())
	}
	return err
}

const initialChunksField = "numInitialChunks"

func isInitialChunks(field bson.E) bool { return field.Key == initialChunksField }

func initialChunks(command bson.D) int64 {
	encoded, _ := bson.Marshal(command) // The driver has sent it, so it encodes.
	if chunks, given := bson.Raw(encoded).Lookup(initialChunksField).AsInt64OK(); given {
		return chunks
	}
	return catalog.ReshardDefaultChunks
}
