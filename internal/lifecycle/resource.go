package lifecycle

import (
	"context"
	"time"

	"github.com/hashicorp/terraform-plugin-framework-timeouts/resource/timeouts"
	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/resource/identityschema"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/planmodifier"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/stringplanmodifier"
	"github.com/hashicorp/terraform-plugin-framework/tfsdk"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/mongoshard/terraform-provider-mongoshard/internal/catalog"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/mongo"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/wording"
)

// Resource makes a Terraform resource of a model.
type Resource[M any, P Model[M]] struct {
	Name        string
	Description string
	Attributes  map[string]schema.Attribute
	// SubjectAttribute is where an error about the resource as a whole points.
	SubjectAttribute string
	Timeout          time.Duration
	// Importable finds what can be imported.
	Importable func(context.Context, *mongo.Client, catalog.Inventory) Listing
	// Roles are the built-in roles that the resource needs.
	Roles []string
	run   *Run
}

// Default time limits.
const (
	QuickTimeout = 20 * time.Minute
	// SlowTimeout is for work that grows with the data.
	SlowTimeout = 24 * time.Hour
)

// TypeName is the name that configurations use.
func (l *Resource[M, P]) TypeName() string { return ProviderName + "_" + l.Name }

// subject is the same for any two resources that would manage the same thing.
func (l *Resource[M, P]) subject(m P) string { return l.TypeName() + " " + m.ImportID() }

func (l *Resource[M, P]) Metadata(_ context.Context, _ resource.MetadataRequest, resp *resource.MetadataResponse) {
	resp.TypeName = l.TypeName()
}

func (l *Resource[M, P]) Schema(ctx context.Context, _ resource.SchemaRequest, resp *resource.SchemaResponse) {
	limit := "Time limit, such as `90m`. Defaults to `" + wording.ShortDuration(l.Timeout) + "`."
	l.Attributes["timeouts"] = timeouts.Attributes(ctx, timeouts.Opts{
		Create: true, Update: true, Delete: true, CreateDescription: limit, UpdateDescription: limit, DeleteDescription: limit,
	})
	l.Attributes["id"] = schema.StringAttribute{
		MarkdownDescription: "The import ID.",
		Computed:            true,
		PlanModifiers:       []planmodifier.String{stringplanmodifier.UseStateForUnknown()},
	}
	resp.Schema = schema.Schema{MarkdownDescription: l.Description, Attributes: l.Attributes}
}

func (l *Resource[M, P]) IdentitySchema(_ context.Context, _ resource.IdentitySchemaRequest, resp *resource.IdentitySchemaResponse) {
	resp.IdentitySchema = identityschema.Schema{Attributes: map[string]identityschema.Attribute{
		"id": identityschema.StringAttribute{Description: "The import ID.", RequiredForImport: true},
	}}
}

func (l *Resource[M, P]) Configure(_ context.Context, req resource.ConfigureRequest, _ *resource.ConfigureResponse) {
	l.run, _ = req.ProviderData.(*Run)
}

func (l *Resource[M, P]) ValidateConfig(ctx context.Context, req resource.ValidateConfigRequest, resp *resource.ValidateConfigResponse) {
	if config := l.decode(ctx, req.Config, &resp.Diagnostics); config != nil {
		Report(&resp.Diagnostics, "Invalid "+l.TypeName(), config.Validate())
	}
}

func (l *Resource[M, P]) Read(ctx context.Context, req resource.ReadRequest, resp *resource.ReadResponse) {
	state := l.decode(ctx, req.State, &resp.Diagnostics)
	if state == nil {
		return
	}
	exists := true
	if l.run.Client != nil {
		var err error
		if exists, err = state.Refresh(ctx, l.run.Client); Report(&resp.Diagnostics, "Cannot read "+l.subject(state), err) {
			return
		}
	}
	l.save(ctx, state, &resp.State, resp.Identity, &resp.Diagnostics)
	if !exists {
		resp.State.RemoveResource(ctx)
	}
}

func (l *Resource[M, P]) ImportState(ctx context.Context, req resource.ImportStateRequest, resp *resource.ImportStateResponse) {
	id := req.ID
	if id == "" && req.Identity != nil {
		resp.Diagnostics.Append(req.Identity.GetAttribute(ctx, path.Root("id"), &id)...)
	}
	if state := l.fromID(ctx, id, &resp.State, &resp.Diagnostics); state != nil {
		l.save(ctx, state, &resp.State, resp.Identity, &resp.Diagnostics)
	}
}

// fromID makes the model of an import ID, using blank for its typed nulls.
func (l *Resource[M, P]) fromID(ctx context.Context, id string, blank *tfsdk.State, diags *diag.Diagnostics) P {
	diags.Append(blank.SetAttribute(ctx, path.Root("id"), id)...)
	state := l.decode(ctx, blank, diags)
	if state == nil || Report(diags, "Invalid import ID for "+l.TypeName(), state.ParseImportID(id)) {
		return nil
	}
	return state
}

func (l *Resource[M, P]) save(ctx context.Context, m P, state *tfsdk.State, identity *tfsdk.ResourceIdentity, diags *diag.Diagnostics) {
	m.Base().ID = types.StringValue(m.ImportID())
	diags.Append(state.Set(ctx, m)...)
	diags.Append(identity.SetAttribute(ctx, path.Root("id"), m.ImportID())...)
}

type source interface {
	Get(ctx context.Context, target any) diag.Diagnostics
}

// decode reads a configuration, plan or state. It is nil if that is null, or on error.
func (l *Resource[M, P]) decode(ctx context.Context, from source, diags *diag.Diagnostics) P {
	var m *M
	if diags.Append(from.Get(ctx, &m)...); diags.HasError() {
		return nil
	}
	if m != nil {
		P(m).Base().Run = l.run
	}
	return m
}

// ProviderName starts the name of every resource, data source and action.
const ProviderName = "mongoshard"
