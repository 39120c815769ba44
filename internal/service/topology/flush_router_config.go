package topology

import (
	"context"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/resource/schema"

	"github.com/mongoshard/terraform-provider-mongoshard/internal/attrs"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/keyspace"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/lifecycle"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/plan"
)

var flushRouterConfig = &lifecycle.Operation{
	Name:        "flush_router_config",
	Description: "Has every mongos in the provider's `uri` reload its routing table.",
	Attributes: map[string]schema.Attribute{
		"namespace": schema.StringAttribute{MarkdownDescription: "A `database` or `database.collection` to reload. Defaults to everything.", Optional: true},
	},
	Prepare: func(config attrs.Fields) (lifecycle.Work, error) {
		scope := config.Text("namespace")
		var err error
		if strings.Contains(scope, ".") {
			_, err = keyspace.ParseNamespace(scope)
		} else if scope != "" {
			err = keyspace.CheckDatabase(scope)
		}
		return lifecycle.Work{Run: func(ctx context.Context, run *lifecycle.Run, progress func(string)) ([]plan.Warning, error) {
			return nil, run.Client.FlushRouters(ctx, scope, progress)
		}}, plan.Invalid("namespace", err)
	},
}
