package lifecycle

import (
	"context"
	"maps"
	"time"

	"github.com/hashicorp/terraform-plugin-framework-timeouts/resource/timeouts"
	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/resource/identityschema"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/tfsdk"
	"github.com/hashicorp/terraform-plugin-framework/types"
	"github.com/hashicorp/terraform-plugin-go/tftypes"

	"github.com/mongoshard/terraform-provider-mongoshard/internal/catalog"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/mongo"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/strict"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/wording"
)

// ProviderName starts the name of every resource, data source and action.
const ProviderName = "mongoshard"

// Default time limits.
const (
	QuickTimeout = 20 * time.Minute
	// SlowTimeout is for work that grows with the data.
	SlowTimeout = 24 * time.Hour
)

// Resource makes a Terraform resource of a model.
type Resource[M any, P Model[M]] struct {
	Name        string
	Description string
	// Attributes may be nested. Package strict then refuses unknown names in them.
	Attributes map[string]schema.Attribute
	// SubjectAttribute is where an error about the resource as a whole points.
	SubjectAttribute string
	// NeededAtPlan are the attributes, beside those of the ID, without which the cluster
	// cannot be checked at all. The model must cope with any other being unknown.
	NeededAtPlan []string
	Timeout      time.Duration
	// Upgraders has one for each earlier version of the state, so their number is the present version.
	Upgraders []Upgrader
	// Importable finds what can be imported.
	Importable func(context.Context, *mongo.Client, catalog.Inventory) Listing
	// Roles are the built-in roles that the resource needs.
	Roles []string

	run *Run
}

// Upgrader reads an earlier version's state into the present schema.
type Upgrader func(present *strict.Schema, stateJSON []byte) (tftypes.Value, error)

// FromNested is the upgrader of state whose objects were nested attributes.
var FromNested Upgrader = (*strict.Schema).FromNested

// TypeName is the name that configurations use.
func (l *Resource[M, P]) TypeName() string { return ProviderName + "_" + l.Name }

// subject is the same for any two resources that would manage the same thing.
func (l *Resource[M, P]) subject(m P) string { return l.TypeName() + " " + m.ImportID() }

func (l *Resource[M, P]) Metadata(_ context.Context, _ resource.MetadataRequest, resp *resource.MetadataResponse) {
	resp.TypeName = l.TypeName()
}

// schemas has each resource type's, as the framework makes a resource anew for every call.
var schemas memo[string, *strict.Schema]

// declared adds the attributes that every resource has.
func (l *Resource[M, P]) declared() *strict.Schema {
	if kept, found := schemas.get(l.Name); found {
		return kept
	}
	limit := "Time limit, such as `90m`."
	limits := timeouts.Attributes(context.Background(), timeouts.Opts{
		Create: true, Update: true, Delete: true, CreateDescription: limit, UpdateDescription: limit, DeleteDescription: limit,
	}).(schema.SingleNestedAttribute)
	limits.MarkdownDescription = "Each defaults to `" + wording.ShortDuration(l.Timeout) + "`. The wait for a sibling's work on the same subject does not count."
	attributes := maps.Clone(l.Attributes)
	attributes["timeouts"] = limits
	attributes["id"] = schema.StringAttribute{MarkdownDescription: "The import ID.", Computed: true}
	attributes["destroy_effect"] = schema.StringAttribute{
		MarkdownDescription: "What destroying or replacing the resource does to data, if anything. A plan with `-replace` shows it.",
		Computed:            true,
	}
	kept, _ := schemas.keep(l.Name, strict.New(attributes))
	return kept
}

func (l *Resource[M, P]) Schema(_ context.Context, _ resource.SchemaRequest, resp *resource.SchemaResponse) {
	resp.Schema = schema.Schema{MarkdownDescription: l.Description, Attributes: l.declared().PublishForResource(), Version: int64(len(l.Upgraders))}
}

func (l *Resource[M, P]) IdentitySchema(_ context.Context, _ resource.IdentitySchemaRequest, resp *resource.IdentitySchemaResponse) {
	resp.IdentitySchema = identityschema.Schema{Attributes: map[string]identityschema.Attribute{
		"id": identityschema.StringAttribute{Description: "The import ID.", RequiredForImport: true},
	}}
}

func (l *Resource[M, P]) UpgradeState(context.Context) map[int64]resource.StateUpgrader {
	upgraders := make(map[int64]resource.StateUpgrader)
	for version, upgrade := range l.Upgraders {
		upgraders[int64(version)] = resource.StateUpgrader{StateUpgrader: func(_ context.Context, req resource.UpgradeStateRequest, resp *resource.UpgradeStateResponse) {
			var err error
			resp.State.Raw, err = upgrade(l.declared(), req.RawState.JSON)
			Report(&resp.Diagnostics, "Cannot upgrade the state of "+l.TypeName(), err)
		}}
	}
	return upgraders
}

func (l *Resource[M, P]) Configure(_ context.Context, req resource.ConfigureRequest, _ *resource.ConfigureResponse) {
	l.run, _ = req.ProviderData.(*Run)
}

func (l *Resource[M, P]) ValidateConfig(ctx context.Context, req resource.ValidateConfigRequest, resp *resource.ValidateConfigResponse) {
	var config M
	if ReadConfig(ctx, l.declared(), req.Config, &config, &resp.Diagnostics) {
		Report(&resp.Diagnostics, "Invalid "+l.TypeName(), P(&config).Validate())
	}
}

// ReadConfig checks a configuration's objects and fills in a model. It reports whether that worked.
func ReadConfig(ctx context.Context, declared *strict.Schema, config tfsdk.Config, model any, diags *diag.Diagnostics) bool {
	if diags.Append(declared.CheckLimits(config.Raw)...); diags.HasError() {
		return false
	}
	value := declared.Read(config.Raw, diags)
	if value == nil {
		return false
	}
	if diags.Append(declared.Validate(ctx, value)...); !diags.HasError() {
		diags.Append(declared.Decode(ctx, value, model)...)
	}
	return !diags.HasError()
}

// read takes a plan or a state. It is nil if that is null, or on error.
func (l *Resource[M, P]) read(ctx context.Context, published tftypes.Value, diags *diag.Diagnostics) P {
	return l.decode(ctx, l.declared().Read(published, diags), diags)
}

// withWriteOnly adds to a plan the values that only the configuration has.
func (l *Resource[M, P]) withWriteOnly(planned tftypes.Value, config tfsdk.Config) tftypes.Value {
	var written map[string]tftypes.Value
	if planned.IsNull() || config.Raw.As(&written) != nil {
		return planned
	}
	written = maps.Clone(written)
	maps.DeleteFunc(written, func(name string, _ tftypes.Value) bool { return !l.declared().Attribute(name).IsWriteOnly() })
	return l.declared().With(planned, written)
}

func (l *Resource[M, P]) decode(ctx context.Context, value strict.Value, diags *diag.Diagnostics) P {
	if value == nil {
		return nil
	}
	m := P(new(M))
	if diags.Append(l.declared().Decode(ctx, value, m)...); diags.HasError() {
		return nil
	}
	m.Base().Run = l.run
	return m
}

// save keeps the spelling of earlier, which is the plan or the state that m came from.
func (l *Resource[M, P]) save(ctx context.Context, m P, earlier tftypes.Value, identity *tfsdk.ResourceIdentity, diags *diag.Diagnostics) tftypes.Value {
	m.Base().ID, m.Base().Effect = types.StringValue(m.ImportID()), destroyEffect(m)
	diags.Append(identity.SetAttribute(ctx, path.Root("id"), m.ImportID())...)
	return l.declared().Encode(ctx, m, earlier, diags)
}
