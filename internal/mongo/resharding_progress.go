package mongo

import (
	"context"
	"fmt"

	"github.com/hashicorp/terraform-plugin-log/tflog"
	"go.mongodb.org/mongo-driver/v2/bson"

	"github.com/mongoshard/terraform-provider-mongoshard/internal/plan"
)

type reshardingRecipient struct {
	Shard  string `bson:"shard"`
	State  string `bson:"recipientState"`
	Copied int64  `bson:"documentsCopied"`
	ToCopy int64  `bson:"approxDocumentsToCopy"`
}

// logResharding reports the recipients' progress until the result is called.
func (c *Client) logResharding(ctx context.Context, step plan.Step) (stop func()) {
	ctx, stop = context.WithCancel(ctx)
	pipeline := []bson.D{
		Doc("$currentOp", bson.D{{Key: "allUsers", Value: true}, {Key: "localOps", Value: false}}),
		Doc("$match", Doc("recipientState", Doc("$exists", true))),
	}
	tflog.Info(ctx, step.Reason+": started")
	go func() {
		for Sleep(ctx, progressInterval) == nil {
			// Progress is a courtesy: the operation goes on if it cannot be read.
			recipients, _ := AggregateAdmin[reshardingRecipient](ctx, c, pipeline...)
			for _, r := range recipients {
				tflog.Info(ctx, fmt.Sprintf("%s: %s is %s, with %d of about %d documents copied", step.Reason, r.Shard, r.State, r.Copied, r.ToCopy))
			}
		}
	}()
	return stop
}
