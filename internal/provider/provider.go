// Package provider is the Terraform side: schemas, models and diagnostics.
package provider

import (
	"context"
	"os"

	"github.com/hashicorp/terraform-plugin-framework/provider"
	"github.com/hashicorp/terraform-plugin-framework/provider/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/mongoshard/terraform-provider-mongoshard/internal/cluster"
)

const typeName = "mongoshard"

type mongoshard struct{ version string }

type providerModel struct {
	URI          types.String `tfsdk:"uri"`
	Username     types.String `tfsdk:"username"`
	Password     types.String `tfsdk:"password"`
	ShowCommands types.Bool   `tfsdk:"show_commands"`
}

// New returns the provider's factory.
func New(version string) func() provider.Provider {
	return func() provider.Provider { return &mongoshard{version} }
}

func (p *mongoshard) Metadata(_ context.Context, _ provider.MetadataRequest, resp *provider.MetadataResponse) {
	resp.TypeName, resp.Version = typeName, p.version
}

func (p *mongoshard) Schema(_ context.Context, _ provider.SchemaRequest, resp *provider.SchemaResponse) {
	resp.Schema = schema.Schema{
		MarkdownDescription: "Plans and applies the sharding set-up of a self-hosted MongoDB cluster.",
		Attributes: map[string]schema.Attribute{
			"uri": schema.StringAttribute{
				MarkdownDescription: "Connection string of the cluster's mongos routers, with any driver options. Defaults to `MONGODB_URI`.",
				Optional:            true,
				Sensitive:           true,
			},
			"username": schema.StringAttribute{
				MarkdownDescription: "User to log in as. Defaults to `MONGODB_USERNAME`, then to the user in `uri`.",
				Optional:            true,
			},
			"password": schema.StringAttribute{
				MarkdownDescription: "The user's password, with no escaping. Defaults to `MONGODB_PASSWORD`, then to the password in `uri`.",
				Optional:            true,
				Sensitive:           true,
			},
			"show_commands": schema.BoolAttribute{
				MarkdownDescription: "List in each plan, as a warning, the commands that apply will send.",
				Optional:            true,
			},
		},
	}
}

func (p *mongoshard) Configure(ctx context.Context, req provider.ConfigureRequest, resp *provider.ConfigureResponse) {
	var config providerModel
	if resp.Diagnostics.Append(req.Config.Get(ctx, &config)...); resp.Diagnostics.HasError() {
		return
	}
	shared := &run{showCommands: config.ShowCommands.ValueBool()}
	// The cluster may be made in the same apply, and then cannot be reached at plan.
	if req.Config.Raw.IsFullyKnown() {
		shared.client = cluster.New(cluster.Settings{
			URI:      orEnv(config.URI, "MONGODB_URI"),
			Username: orEnv(config.Username, "MONGODB_USERNAME"),
			Password: orEnv(config.Password, "MONGODB_PASSWORD"),
		})
	}
	resp.ResourceData, resp.DataSourceData, resp.ActionData, resp.ListResourceData = shared, shared, shared, shared
}

func orEnv(value types.String, variable string) string {
	if value.IsNull() {
		return os.Getenv(variable)
	}
	return value.ValueString()
}
