package provider

import (
	"context"

	"github.com/hashicorp/terraform-plugin-framework/action"
	"github.com/hashicorp/terraform-plugin-framework/action/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/mongoshard/terraform-provider-mongoshard/internal/cluster"
)

func (p *mongoshard) Actions(context.Context) []func() action.Action {
	return []func() action.Action{newAwaitBalance, newFlushRouterConfig}
}

// invocation is an action with its arguments checked.
type invocation func(ctx context.Context, client *cluster.Client, progress func(string)) error

// task makes an action of a function that prepares it from its configuration.
type task struct {
	name    string
	schema  schema.Schema
	prepare func(config fields) (invocation, error)
	run     *run
}

func (t *task) Metadata(_ context.Context, _ action.MetadataRequest, resp *action.MetadataResponse) {
	resp.TypeName = typeName + "_" + t.name
}

func (t *task) Schema(_ context.Context, _ action.SchemaRequest, resp *action.SchemaResponse) {
	resp.Schema = t.schema
}

func (t *task) Configure(_ context.Context, req action.ConfigureRequest, _ *action.ConfigureResponse) {
	t.run, _ = req.ProviderData.(*run)
}

func (t *task) ValidateConfig(ctx context.Context, req action.ValidateConfigRequest, resp *action.ValidateConfigResponse) {
	var config types.Object
	if resp.Diagnostics.Append(req.Config.Get(ctx, &config)...); known(config) {
		_, err := t.prepare(fieldsOf(config))
		report(&resp.Diagnostics, "Invalid "+typeName+"_"+t.name, err)
	}
}

func (t *task) Invoke(ctx context.Context, req action.InvokeRequest, resp *action.InvokeResponse) {
	var config types.Object
	resp.Diagnostics.Append(req.Config.Get(ctx, &config)...)
	invoke, err := t.prepare(fieldsOf(config))
	if err == nil {
		err = invoke(ctx, t.run.client, func(message string) { resp.SendProgress(action.InvokeProgressEvent{Message: message}) })
	}
	report(&resp.Diagnostics, typeName+"_"+t.name+" failed", err)
}
