package provider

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

	"github.com/mongoshard/terraform-provider-mongoshard/internal/change"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/cluster"
)

// model is all that a resource has to say for itself.
type model[M any] interface {
	*M
	Base() *common
	// ImportID is empty while an attribute that it needs is unknown.
	ImportID() string
	// Identify is the reverse of ImportID. It also sets the defaults that Refresh does not.
	Identify(id string) error
	// Turn names what the resource works on. Resources with the same one take turns.
	Turn() string
	// Validate refuses what the known part of the configuration proves wrong.
	Validate() error
	// Refresh reads the cluster into the model, keeping the spelling of whatever is unchanged.
	Refresh(ctx context.Context, client *cluster.Client) (exists bool, err error)
	// Apply plans the way to the model from prior, which is nil on create.
	Apply(prior *M) (cluster.Planner, error)
	Destroy() (cluster.Planner, error)
}

// computer is a model with attributes that only a finished apply can fill in.
type computer interface {
	Compute(ctx context.Context, client *cluster.Client) error
}

// common holds the attributes that every resource has.
type common struct {
	ID       types.String   `tfsdk:"id"`
	Timeouts timeouts.Value `tfsdk:"timeouts"`
	// run is set before Apply is called.
	run *run
}

func (c *common) Base() *common { return c }

// lifecycle makes a Terraform resource of a model.
type lifecycle[M any, P model[M]] struct {
	name        string
	description string
	attributes  map[string]schema.Attribute
	// subjectAttribute is where an error about the resource as a whole points.
	subjectAttribute string
	timeout          time.Duration
	run              *run
}

const (
	quickTimeout = 20 * time.Minute
	// slowTimeout is for work that grows with the data.
	slowTimeout = 24 * time.Hour
)

func (l *lifecycle[M, P]) typeName() string { return typeName + "_" + l.name }

// subject is the same for any two resources that would manage the same thing.
func (l *lifecycle[M, P]) subject(m P) string { return l.typeName() + " " + m.ImportID() }

func (l *lifecycle[M, P]) Metadata(_ context.Context, _ resource.MetadataRequest, resp *resource.MetadataResponse) {
	resp.TypeName = l.typeName()
}

func (l *lifecycle[M, P]) Schema(ctx context.Context, _ resource.SchemaRequest, resp *resource.SchemaResponse) {
	limit := "Time limit, such as `90m`. Defaults to `" + shortDuration(l.timeout) + "`."
	l.attributes["timeouts"] = timeouts.Attributes(ctx, timeouts.Opts{
		Create: true, Update: true, Delete: true, CreateDescription: limit, UpdateDescription: limit, DeleteDescription: limit,
	})
	l.attributes["id"] = schema.StringAttribute{
		MarkdownDescription: "The import ID.",
		Computed:            true,
		PlanModifiers:       []planmodifier.String{stringplanmodifier.UseStateForUnknown()},
	}
	resp.Schema = schema.Schema{MarkdownDescription: l.description, Attributes: l.attributes}
}

func (l *lifecycle[M, P]) IdentitySchema(_ context.Context, _ resource.IdentitySchemaRequest, resp *resource.IdentitySchemaResponse) {
	resp.IdentitySchema = identityschema.Schema{Attributes: map[string]identityschema.Attribute{
		"id": identityschema.StringAttribute{Description: "The import ID.", RequiredForImport: true},
	}}
}

func (l *lifecycle[M, P]) Configure(_ context.Context, req resource.ConfigureRequest, _ *resource.ConfigureResponse) {
	l.run, _ = req.ProviderData.(*run)
}

func (l *lifecycle[M, P]) ValidateConfig(ctx context.Context, req resource.ValidateConfigRequest, resp *resource.ValidateConfigResponse) {
	if config := decode[M, P](ctx, req.Config, &resp.Diagnostics); config != nil {
		report(&resp.Diagnostics, "Invalid "+l.typeName(), config.Validate())
	}
}

func (l *lifecycle[M, P]) Read(ctx context.Context, req resource.ReadRequest, resp *resource.ReadResponse) {
	state := decode[M, P](ctx, req.State, &resp.Diagnostics)
	if state == nil {
		return
	}
	exists := true
	if l.run.client != nil {
		var err error
		if exists, err = state.Refresh(ctx, l.run.client); report(&resp.Diagnostics, "Cannot read "+l.subject(state), err) {
			return
		}
	}
	l.save(ctx, state, &resp.State, resp.Identity, &resp.Diagnostics)
	if !exists {
		resp.State.RemoveResource(ctx)
	}
}

func (l *lifecycle[M, P]) ImportState(ctx context.Context, req resource.ImportStateRequest, resp *resource.ImportStateResponse) {
	id := req.ID
	if id == "" && req.Identity != nil {
		resp.Diagnostics.Append(req.Identity.GetAttribute(ctx, path.Root("id"), &id)...)
	}
	if state := l.fromID(ctx, id, &resp.State, &resp.Diagnostics); state != nil {
		l.save(ctx, state, &resp.State, resp.Identity, &resp.Diagnostics)
	}
}

// fromID makes the model of an import ID, using blank for its typed nulls.
func (l *lifecycle[M, P]) fromID(ctx context.Context, id string, blank *tfsdk.State, diags *diag.Diagnostics) P {
	diags.Append(blank.SetAttribute(ctx, path.Root("id"), id)...)
	state := decode[M, P](ctx, blank, diags)
	if state == nil || report(diags, "Invalid import ID for "+l.typeName(), state.Identify(id)) {
		return nil
	}
	return state
}

func (l *lifecycle[M, P]) planner(wanted, prior P) (cluster.Planner, error) {
	wanted.Base().run = l.run
	return wanted.Apply(prior)
}

func (l *lifecycle[M, P]) save(ctx context.Context, m P, state *tfsdk.State, identity *tfsdk.ResourceIdentity, diags *diag.Diagnostics) {
	m.Base().ID = types.StringValue(m.ImportID())
	diags.Append(state.Set(ctx, m)...)
	diags.Append(identity.SetAttribute(ctx, path.Root("id"), m.ImportID())...)
}

type source interface {
	Get(ctx context.Context, target any) diag.Diagnostics
}

// decode reads a configuration, plan or state. It is nil if that is null, or on error.
func decode[M any, P model[M]](ctx context.Context, from source, diags *diag.Diagnostics) P {
	var m *M
	if diags.Append(from.Get(ctx, &m)...); diags.HasError() {
		return nil
	}
	return m
}

// planFrom joins an observation to the pure function that plans from it.
func planFrom[S any](observe func(context.Context, *cluster.Client) (S, error), plan func(now S) (change.Plan, error)) cluster.Planner {
	return func(ctx context.Context, client *cluster.Client) (change.Plan, error) {
		now, err := observe(ctx, client)
		if err != nil {
			return change.Plan{}, err
		}
		return plan(now)
	}
}
