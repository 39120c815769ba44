package provider

import (
	"cmp"
	"context"
	"time"

	"github.com/hashicorp/terraform-plugin-framework/action"
	"github.com/hashicorp/terraform-plugin-framework/action/schema"

	"github.com/mongoshard/terraform-provider-mongoshard/internal/cluster"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/keyspace"
)

func newAwaitBalance() action.Action {
	return &task{name: "await_balance", prepare: prepareAwaitBalance, schema: schema.Schema{
		MarkdownDescription: "Waits until every chunk of a collection is in its zone, and reports the chunks and bytes that are left. " +
			"It fails at once if the balancer is stopped or the collection paused, and waits through a closed window.",
		Attributes: map[string]schema.Attribute{
			"namespace": schema.StringAttribute{MarkdownDescription: "The collection, as `database.collection`.", Required: true},
			"timeout":   schema.StringAttribute{MarkdownDescription: "Time limit, such as `90m`. Defaults to `" + shortDuration(slowTimeout) + "`.", Optional: true},
		},
	}}
}

func prepareAwaitBalance(config fields) (invocation, error) {
	namespace, badName := keyspace.ParseNamespace(config.text("namespace"))
	limit, badLimit := time.ParseDuration(cmp.Or(config.text("timeout"), slowTimeout.String()))
	return func(ctx context.Context, client *cluster.Client, progress func(string)) error {
		ctx, cancel := cluster.Within(ctx, limit)
		defer cancel()
		return client.AwaitZones(ctx, namespace, progress)
	}, cmp.Or(invalid("namespace", badName), invalid("timeout", badLimit))
}
