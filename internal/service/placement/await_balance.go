package placement

import (
	"cmp"
	"context"
	"time"

	"github.com/hashicorp/terraform-plugin-framework/action"
	"github.com/hashicorp/terraform-plugin-framework/action/schema"

	"github.com/mongoshard/terraform-provider-mongoshard/internal/attrs"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/keyspace"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/lifecycle"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/mongo"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/plan"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/wording"
)

func newAwaitBalance() action.Action {
	return &lifecycle.Action{
		Name:    "await_balance",
		Prepare: prepareAwaitBalance,
		Description: "Waits until every chunk of a collection is in its zone, and reports the chunks and bytes that are left. " +
			"It fails at once if the balancer is stopped or the collection paused, and waits through a closed window.",
		Attributes: map[string]schema.Attribute{
			"namespace": schema.StringAttribute{MarkdownDescription: "The collection, as `database.collection`.", Required: true},
			"timeout":   schema.StringAttribute{MarkdownDescription: "Time limit, such as `90m`. Defaults to `" + wording.ShortDuration(lifecycle.SlowTimeout) + "`.", Optional: true},
		},
	}
}

func prepareAwaitBalance(config attrs.Fields) (lifecycle.Invocation, error) {
	namespace, badName := keyspace.ParseNamespace(config.Text("namespace"))
	limit, badLimit := time.ParseDuration(cmp.Or(config.Text("timeout"), lifecycle.SlowTimeout.String()))
	return func(ctx context.Context, client *mongo.Client, progress func(string)) error {
		ctx, cancel := mongo.CancelAfter(ctx, limit)
		defer cancel()
		return awaitZones(ctx, client, namespace, progress)
	}, cmp.Or(plan.Invalid("namespace", badName), plan.Invalid("timeout", badLimit))
}
