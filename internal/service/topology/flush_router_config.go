package topology

import (
	"context"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/action"
	"github.com/hashicorp/terraform-plugin-framework/action/schema"

	"github.com/mongoshard/terraform-provider-mongoshard/internal/attrs"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/keyspace"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/lifecycle"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/mongo"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/plan"
)

func newFlushRouterConfig() action.Action {
	return &lifecycle.Action{
		Name:        "flush_router_config",
		Prepare:     prepareFlush,
		Description: "Has every mongos in the provider's `uri` reload its routing table.",
		Attributes: map[string]schema.Attribute{
			"namespace": schema.StringAttribute{MarkdownDescription: "A `database` or `database.collection` to reload. Defaults to everything.", Optional: true},
		},
	}
}

func prepareFlush(config attrs.Fields) (lifecycle.Invocation, error) {
	scope := config.Text("namespace")
	var err error
	if strings.Contains(scope, ".") {
		_, err = keyspace.ParseNamespace(scope)
	} else if scope != "" {
		err = keyspace.CheckDatabase(scope)
	}
	return func(ctx context.Context, client *mongo.Client, progress func(string)) error {
		return client.FlushRouters(ctx, scope, progress)
	}, plan.Invalid("namespace", err)
}
