package provider

import (
	"context"

	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/resource"

	"github.com/mongoshard/terraform-provider-mongoshard/internal/change"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/cluster"
)

// plannedKey lets a resource know itself when Terraform plans it a second time, to replace it.
const plannedKey = "planned"

// ModifyPlan changes nothing. It plans the steps that apply will run, so that
// their refusals and warnings reach the reviewer.
func (l *lifecycle[M, P]) ModifyPlan(ctx context.Context, req resource.ModifyPlanRequest, resp *resource.ModifyPlanResponse) {
	if l.run == nil || l.run.client == nil {
		return
	}
	wanted := decode[M, P](ctx, req.Plan, &resp.Diagnostics)
	if wanted != nil && !l.claim(ctx, wanted, req, resp) || req.Plan.Raw.Equal(req.State.Raw) {
		return
	}
	prior := decode[M, P](ctx, req.State, &resp.Diagnostics)
	if resp.Diagnostics.HasError() {
		return
	}
	if prior != nil && (wanted == nil || wanted.ImportID() != prior.ImportID()) {
		planner, err := prior.Destroy()
		l.preview(ctx, prior, planner, err, &resp.Diagnostics)
		prior = nil
	}
	if wanted != nil && req.Config.Raw.IsFullyKnown() {
		planner, err := wanted.Apply(prior)
		l.preview(ctx, wanted, planner, err, &resp.Diagnostics)
	}
}

// claim refuses a second resource for the same setting: the two would undo each other on every apply.
func (l *lifecycle[M, P]) claim(ctx context.Context, wanted P, req resource.ModifyPlanRequest, resp *resource.ModifyPlanResponse) bool {
	planned, diags := req.Private.GetKey(ctx, plannedKey)
	resp.Diagnostics.Append(diags...)
	resp.Diagnostics.Append(resp.Private.SetKey(ctx, plannedKey, []byte("true"))...)
	replanned := planned != nil && req.State.Raw.IsNull()
	if wanted.ImportID() == "" || l.run.claim(l.subject(wanted)) || replanned {
		return true
	}
	report(&resp.Diagnostics, "", change.Refuse(l.subjectAttribute, "Two resources manage "+wanted.ImportID(),
		"The configuration has another %s for it, and each would undo the other. Merge them into one.", l.typeName()))
	return false
}

func (l *lifecycle[M, P]) preview(ctx context.Context, m P, planner cluster.Planner, err error, diags *diag.Diagnostics) {
	var plan change.Plan
	if err == nil {
		plan, err = planner(ctx, l.run.client)
	}
	if report(diags, "Cannot plan "+l.subject(m), err) {
		return
	}
	warn(diags, plan.Warnings())
	if commands := listCommands(plan); l.run.showCommands && commands != "" {
		diags.AddWarning("Commands for "+l.subject(m), commands)
	}
}
