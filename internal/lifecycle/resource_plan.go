package lifecycle

import (
	"context"

	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/resource"

	"github.com/mongoshard/terraform-provider-mongoshard/internal/mongo"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/plan"
)

const plannedKey = "planned"

// replacer is a model in which some changes cannot be made in place. Its Apply
// must foretell the whole replacement when it is given such a prior.
type replacer[M any] interface {
	// Replacing lists the attributes to blame, if the change from prior is one of those.
	Replacing(prior *M) []string
}

// ModifyPlan plans the steps that apply will run, so that their refusals and
// warnings reach the reviewer.
func (l *Resource[M, P]) ModifyPlan(ctx context.Context, req resource.ModifyPlanRequest, resp *resource.ModifyPlanResponse) {
	if l.run == nil || isReplanned(ctx, req, resp) {
		return
	}
	wanted := l.decode(ctx, req.Plan, &resp.Diagnostics)
	if wanted != nil && !l.claim(wanted, &resp.Diagnostics) || req.Plan.Raw.Equal(req.State.Raw) {
		return
	}
	prior := l.decode(ctx, req.State, &resp.Diagnostics)
	if replacing, ok := any(wanted).(replacer[M]); ok && wanted != nil && prior != nil {
		for _, attribute := range replacing.Replacing(prior) {
			resp.RequiresReplace.Append(path.Root(attribute))
		}
	}
	if l.run.Client == nil || resp.Diagnostics.HasError() {
		return
	}
	if prior != nil && (wanted == nil || wanted.ImportID() != prior.ImportID()) {
		planner, err := prior.PlanDestroy()
		l.preview(ctx, prior, planner, err, &resp.Diagnostics)
		prior = nil
	}
	if wanted != nil && req.Config.Raw.IsFullyKnown() {
		planner, err := wanted.PlanApply(prior)
		l.preview(ctx, wanted, planner, err, &resp.Diagnostics)
	}
}

// isReplanned reports whether Terraform is planning the resource a second time,
// now as the new half of a replacement. The first time has said all there is to say.
func isReplanned(ctx context.Context, req resource.ModifyPlanRequest, resp *resource.ModifyPlanResponse) bool {
	planned, diags := req.Private.GetKey(ctx, plannedKey)
	resp.Diagnostics.Append(diags...)
	if !req.State.Raw.IsNull() {
		resp.Diagnostics.Append(resp.Private.SetKey(ctx, plannedKey, []byte("true"))...)
	}
	return planned != nil && req.State.Raw.IsNull()
}

// claim refuses a second resource for the same setting: the two would undo each other on every apply.
func (l *Resource[M, P]) claim(wanted P, diags *diag.Diagnostics) bool {
	if wanted.ImportID() == "" || l.run.claim(l.subject(wanted)) {
		return true
	}
	Report(diags, "", plan.Refuse(l.SubjectAttribute, "Two resources manage "+wanted.ImportID(),
		"The configuration has another %s for it, and each would undo the other. Merge them into one.", l.TypeName()))
	return false
}

func (l *Resource[M, P]) preview(ctx context.Context, m P, planner mongo.Planner, err error, diags *diag.Diagnostics) {
	var p plan.Plan
	if err == nil {
		p, err = planner(ctx, l.run.Client)
	}
	if Report(diags, "Cannot plan "+l.subject(m), err) {
		return
	}
	warn(diags, p.Warnings())
	if commands := listCommands(p); l.run.showCommands && commands != "" {
		diags.AddWarning("Commands for "+l.subject(m), commands)
	}
}
