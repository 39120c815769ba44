package provider

import (
	"context"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/action"
	"github.com/hashicorp/terraform-plugin-framework/action/schema"

	"github.com/mongoshard/terraform-provider-mongoshard/internal/cluster"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/keyspace"
)

func newFlushRouterConfig() action.Action {
	return &task{name: "flush_router_config", prepare: prepareFlush, schema: schema.Schema{
		MarkdownDescription: "Has every mongos in the provider's `uri` reload its routing table.",
		Attributes: map[string]schema.Attribute{
			"namespace": schema.StringAttribute{MarkdownDescription: "A `database` or `database.collection` to reload. Defaults to everything.", Optional: true},
		},
	}}
}

func prepareFlush(config fields) (invocation, error) {
	scope := config.text("namespace")
	var err error
	if strings.Contains(scope, ".") {
		_, err = keyspace.ParseNamespace(scope)
	} else if scope != "" {
		err = keyspace.CheckDatabase(scope)
	}
	return func(ctx context.Context, client *cluster.Client, progress func(string)) error {
		return client.FlushRouters(ctx, scope, progress)
	}, invalid("namespace", err)
}
