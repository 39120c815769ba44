package lifecycle

import (
	"context"
	"maps"
	"sync/atomic"

	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/tfsdk"
	"github.com/hashicorp/terraform-plugin-framework/types"
	"github.com/hashicorp/terraform-plugin-log/tflog"
)

// Resource is the operation as a resource, which runs on create and again when its triggers change.
func (o *Operation) Resource() resource.Resource { return &operationResource{Operation: o} }

type operationResource struct {
	*Operation
	run *Run
}

var (
	triggersPath = path.Root("triggers")
	resultPath   = path.Root("result")
)

func (r *operationResource) Metadata(_ context.Context, _ resource.MetadataRequest, resp *resource.MetadataResponse) {
	resp.TypeName = r.typeName()
}

func (r *operationResource) Schema(_ context.Context, _ resource.SchemaRequest, resp *resource.SchemaResponse) {
	attributes := maps.Clone(r.Attributes)
	attributes["triggers"] = schema.MapAttribute{
		MarkdownDescription: "Any values. It runs again when they change; a change of another attribute only takes effect then.",
		ElementType:         types.StringType,
		Optional:            true,
	}
	attributes["result"] = schema.StringAttribute{MarkdownDescription: "The last line of progress of its last run. `TF_LOG_PROVIDER=INFO` shows them all as they come.", Computed: true}
	resp.Schema = schema.Schema{
		MarkdownDescription: r.Description + "\n\nThis is the [action](../actions/" + r.Name + ".md) of the same name as a resource, for OpenTofu and for Terraform before 1.14. It runs on create, and destroy does nothing.",
		Attributes:          attributes,
	}
}

func (r *operationResource) Configure(_ context.Context, req resource.ConfigureRequest, _ *resource.ConfigureResponse) {
	r.run, _ = req.ProviderData.(*Run)
}

func (r *operationResource) ValidateConfig(ctx context.Context, req resource.ValidateConfigRequest, resp *resource.ValidateConfigResponse) {
	r.prepare(ctx, req.Config, &resp.Diagnostics)
}

// lastResult is unknown if the operation is to run.
func lastResult(ctx context.Context, planned tfsdk.Plan, state tfsdk.State, diags *diag.Diagnostics) types.String {
	var before, after types.Map
	result := types.StringUnknown()
	if !state.Raw.IsNull() {
		diags.Append(state.GetAttribute(ctx, triggersPath, &before)...)
		diags.Append(planned.GetAttribute(ctx, triggersPath, &after)...)
		if before.Equal(after) {
			diags.Append(state.GetAttribute(ctx, resultPath, &result)...)
		}
	}
	return result
}

func (r *operationResource) ModifyPlan(ctx context.Context, req resource.ModifyPlanRequest, resp *resource.ModifyPlanResponse) {
	if req.Plan.Raw.IsNull() {
		return
	}
	result := lastResult(ctx, req.Plan, req.State, &resp.Diagnostics)
	if resp.Diagnostics.Append(resp.Plan.SetAttribute(ctx, resultPath, result)...); result.IsUnknown() {
		r.preview(ctx, r.run, req.Config, &resp.Diagnostics)
	}
}

func (r *operationResource) Create(ctx context.Context, req resource.CreateRequest, resp *resource.CreateResponse) {
	r.runAndSave(ctx, req.Config, req.Plan, &resp.State, &resp.Diagnostics)
}

func (r *operationResource) Update(ctx context.Context, req resource.UpdateRequest, resp *resource.UpdateResponse) {
	if lastResult(ctx, req.Plan, req.State, &resp.Diagnostics).IsUnknown() {
		r.runAndSave(ctx, req.Config, req.Plan, &resp.State, &resp.Diagnostics)
	} else {
		resp.State.Raw = req.Plan.Raw
	}
}

// runAndSave leaves the state as it was on failure, so that the next apply runs it again.
func (r *operationResource) runAndSave(ctx context.Context, config tfsdk.Config, planned tfsdk.Plan, state *tfsdk.State, diags *diag.Diagnostics) {
	var last atomic.Pointer[string]
	last.Store(new(string))
	r.perform(ctx, r.run, config, func(message string) {
		last.Store(&message)
		tflog.Info(ctx, message)
	}, diags)
	if !diags.HasError() {
		state.Raw = planned.Raw
		diags.Append(state.SetAttribute(ctx, resultPath, *last.Load())...)
	}
}

func (r *operationResource) Read(context.Context, resource.ReadRequest, *resource.ReadResponse) {}

func (r *operationResource) Delete(context.Context, resource.DeleteRequest, *resource.DeleteResponse) {
}
