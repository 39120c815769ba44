package lifecycle

import (
	"context"

	"github.com/hashicorp/terraform-plugin-framework/action"
	"github.com/hashicorp/terraform-plugin-framework/action/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/mongoshard/terraform-provider-mongoshard/internal/attrs"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/mongo"
)

// Invocation is an action with its arguments checked.
type Invocation func(ctx context.Context, client *mongo.Client, progress func(string)) error

// Action makes an action of a function that prepares it from its configuration.
type Action struct {
	Name        string
	Description string
	Attributes  map[string]schema.Attribute
	Prepare     func(config attrs.Fields) (Invocation, error)
	run         *Run
}

func (t *Action) Metadata(_ context.Context, _ action.MetadataRequest, resp *action.MetadataResponse) {
	resp.TypeName = ProviderName + "_" + t.Name
}

func (t *Action) Schema(_ context.Context, _ action.SchemaRequest, resp *action.SchemaResponse) {
	resp.Schema = schema.Schema{MarkdownDescription: t.Description, Attributes: t.Attributes}
}

func (t *Action) Configure(_ context.Context, req action.ConfigureRequest, _ *action.ConfigureResponse) {
	t.run, _ = req.ProviderData.(*Run)
}

func (t *Action) ValidateConfig(ctx context.Context, req action.ValidateConfigRequest, resp *action.ValidateConfigResponse) {
	var config types.Object
	if resp.Diagnostics.Append(req.Config.Get(ctx, &config)...); attrs.Known(config) {
		_, err := t.Prepare(attrs.FieldsOf(config))
		Report(&resp.Diagnostics, "Invalid "+ProviderName+"_"+t.Name, err)
	}
}

func (t *Action) Invoke(ctx context.Context, req action.InvokeRequest, resp *action.InvokeResponse) {
	var config types.Object
	resp.Diagnostics.Append(req.Config.Get(ctx, &config)...)
	invoke, err := t.Prepare(attrs.FieldsOf(config))
	if err == nil {
		err = invoke(ctx, t.run.Client, func(message string) { resp.SendProgress(action.InvokeProgressEvent{Message: message}) })
	}
	Report(&resp.Diagnostics, ProviderName+"_"+t.Name+" failed", err)
}
