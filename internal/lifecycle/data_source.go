package lifecycle

import (
	"context"

	"github.com/hashicorp/terraform-plugin-framework/datasource"
	"github.com/hashicorp/terraform-plugin-framework/datasource/schema"

	"github.com/mongoshard/terraform-provider-mongoshard/internal/mongo"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/strict"
)

// DataSource makes a data source of a function from its configuration C to its result R.
type DataSource[C, R any] struct {
	Name        string
	Description string
	Attributes  map[string]schema.Attribute
	// Validate is optional.
	Validate func(C) error
	Fetch    func(context.Context, *Run, C) (R, error)
	run      *Run
}

func (r *DataSource[C, R]) Metadata(_ context.Context, _ datasource.MetadataRequest, resp *datasource.MetadataResponse) {
	resp.TypeName = ProviderName + "_" + r.Name
}

func (r *DataSource[C, R]) Schema(_ context.Context, _ datasource.SchemaRequest, resp *datasource.SchemaResponse) {
	resp.Schema = schema.Schema{MarkdownDescription: r.Description, Attributes: strict.Publish[schema.Attribute](strict.New(r.Attributes))}
}

func (r *DataSource[C, R]) Configure(_ context.Context, req datasource.ConfigureRequest, _ *datasource.ConfigureResponse) {
	r.run, _ = req.ProviderData.(*Run)
}

func (r *DataSource[C, R]) Read(ctx context.Context, req datasource.ReadRequest, resp *datasource.ReadResponse) {
	var config C
	declared := strict.New(r.Attributes)
	if !ReadConfig(ctx, declared, req.Config, &config, &resp.Diagnostics) {
		return
	}
	if model, err := r.Fetch(new(mongo.SharedReads).Join(ctx), r.run, config); !Report(&resp.Diagnostics, "Cannot read "+ProviderName+"_"+r.Name, err) {
		resp.State.Raw = declared.Encode(ctx, model, req.Config.Raw, &resp.Diagnostics)
	}
}

func (r *DataSource[C, R]) ValidateConfig(ctx context.Context, req datasource.ValidateConfigRequest, resp *datasource.ValidateConfigResponse) {
	var config C
	if ReadConfig(ctx, strict.New(r.Attributes), req.Config, &config, &resp.Diagnostics) && r.Validate != nil {
		Report(&resp.Diagnostics, "Invalid "+ProviderName+"_"+r.Name, r.Validate(config))
	}
}
