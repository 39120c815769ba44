package lifecycle

import (
	"context"
	"sync"

	"github.com/hashicorp/terraform-plugin-framework/action"
	"github.com/hashicorp/terraform-plugin-framework/action/schema"

	"github.com/mongoshard/terraform-provider-mongoshard/internal/strict"
)

// Action is the operation as an action.
func (o *Operation) Action() action.Action { return &operationAction{Operation: o} }

type operationAction struct {
	*Operation
	run *Run
}

func (a *operationAction) Metadata(_ context.Context, _ action.MetadataRequest, resp *action.MetadataResponse) {
	resp.TypeName = a.typeName()
}

func (a *operationAction) Schema(_ context.Context, _ action.SchemaRequest, resp *action.SchemaResponse) {
	resp.Schema = schema.Schema{MarkdownDescription: a.Description, Attributes: strict.Publish[schema.Attribute](strict.New(a.Attributes))}
}

func (a *operationAction) Configure(_ context.Context, req action.ConfigureRequest, _ *action.ConfigureResponse) {
	a.run, _ = req.ProviderData.(*Run)
}

func (a *operationAction) ValidateConfig(ctx context.Context, req action.ValidateConfigRequest, resp *action.ValidateConfigResponse) {
	a.prepare(ctx, req.Config, &resp.Diagnostics)
}

func (a *operationAction) ModifyPlan(ctx context.Context, req action.ModifyPlanRequest, resp *action.ModifyPlanResponse) {
	a.preview(ctx, a.run, req.Config, &resp.Diagnostics)
}

func (a *operationAction) Invoke(ctx context.Context, req action.InvokeRequest, resp *action.InvokeResponse) {
	var sending sync.Mutex
	a.perform(ctx, a.run, req.Config, func(message string) {
		sending.Lock()
		defer sending.Unlock()
		resp.SendProgress(action.InvokeProgressEvent{Message: message})
	}, &resp.Diagnostics)
}
