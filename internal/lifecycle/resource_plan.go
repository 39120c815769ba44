package lifecycle

import (
	"context"
	"crypto/rand"

	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/resource"

	"github.com/mongoshard/terraform-provider-mongoshard/internal/plan"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/strict"
)

// ModifyPlan plans the steps that apply will run, so that their refusals and
// warnings reach the reviewer.
func (l *Resource[M, P]) ModifyPlan(ctx context.Context, req resource.ModifyPlanRequest, resp *resource.ModifyPlanResponse) {
	diags := &resp.Diagnostics
	req.Plan.Raw = l.declared().Configured(req.Plan.Raw, req.Config.Raw)
	planned, state := l.declared().Read(l.withWriteOnly(req.Plan.Raw, req.Config), diags), l.declared().Read(req.State.Raw, diags)
	if l.run == nil || diags.HasError() {
		return
	}
	if planned == nil {
		l.planDestroy(ctx, l.decode(ctx, state, diags), req.Private, diags)
		return
	}
	unknown := l.standIn(planned, state, req.Config)
	wanted := l.decode(ctx, planned, diags)
	if wanted == nil {
		return
	}
	replaced, second := l.run.planned().firstPlans.get(privateText(ctx, req.Private, planKey))
	second = second && state == nil
	resp.Plan.Raw = l.declared().With(req.Plan.Raw, derived(wanted, second || len(unknown) > 0))
	if second {
		// Terraform plans the new half of a replacement apart. Under -replace this is the first sign of one.
		if prior := l.decode(ctx, replaced, diags); prior != nil {
			l.previewDestroy(ctx, prior, diags)
		}
		return
	}
	if !l.claim(wanted, privateText(ctx, req.Private, importedKey) != "" && state != nil, diags) {
		return
	}
	if state == nil {
		// Terraform plans no destroy for a tainted resource, but it does read it first.
		if tainted, ok := l.run.planned().refreshed.get(l.subject(wanted)); ok && l.reachable(wanted) {
			l.previewDestroy(ctx, tainted.(P), diags)
		}
		l.previewApply(ctx, wanted, nil, unknown, diags)
		return
	}
	if unsure := len(unknown) > 0; !l.planDrift(ctx, wanted, unsure || !l.meansTheSame(planned, state), unsure, resp) {
		l.keepPrior(ctx, wanted, req, resp)
		l.linkPlans(ctx, state, resp)
	} else if prior := l.decode(ctx, state, diags); prior != nil {
		l.planUpdate(ctx, wanted, prior, state, unknown, resp)
	}
}

func (l *Resource[M, P]) planUpdate(ctx context.Context, wanted, prior P, state strict.Value, unknown []string, resp *resource.ModifyPlanResponse) {
	diags := &resp.Diagnostics
	if replacer, ok := any(wanted).(Replacer[M]); ok {
		for _, attribute := range replacer.Replacing(prior) {
			resp.RequiresReplace.Append(path.Root(attribute))
		}
	}
	another := wanted.ImportID() != prior.ImportID()
	if another || len(resp.RequiresReplace) > 0 {
		state = nil
	}
	l.linkPlans(ctx, state, resp)
	if l.reachable(prior) && !l.onItsCluster(ctx, prior, resp.Private, diags) {
		return
	}
	if another {
		l.previewDestroy(ctx, prior, diags)
		prior = nil
	}
	l.previewApply(ctx, wanted, prior, unknown, diags)
}

func (l *Resource[M, P]) planDestroy(ctx context.Context, prior P, stored private, diags *diag.Diagnostics) {
	if prior == nil || l.reachable(prior) && !l.onItsCluster(ctx, prior, stored, diags) {
		return
	}
	l.run.forgetApply(l.subject(prior))
	if l.previewDestroy(ctx, prior, diags) {
		l.run.planned().undone.set(l.subject(prior), true)
		l.checkNotUndone(prior, diags)
	}
}

// linkPlans leaves the prior state, or nil if its destroy has been previewed, for a second plan of the resource.
func (l *Resource[M, P]) linkPlans(ctx context.Context, prior strict.Value, resp *resource.ModifyPlanResponse) {
	token := rand.Text()
	l.run.planned().firstPlans.set(token, prior)
	setPrivate(ctx, resp.Private, planKey, token, &resp.Diagnostics)
}

// claim refuses a second resource for the same setting: the two would undo each other on every apply.
func (l *Resource[M, P]) claim(wanted P, imported bool, diags *diag.Diagnostics) bool {
	if wanted.ImportID() == "" {
		return true
	}
	l.run.forgetOnRepeat(l.subject(wanted))
	if _, first := l.run.planned().claimed.keep(l.subject(wanted), imported); !first {
		return !Report(diags, "", plan.Refuse(l.SubjectAttribute, "Two resources manage "+wanted.ImportID(),
			"The configuration has another %s for it, and each would undo the other. Merge them into one.", l.TypeName()))
	}
	if announcer, ok := any(wanted).(Announcer); ok {
		Report(diags, "Cannot plan "+l.subject(wanted), announcer.Announce())
	}
	l.checkNotUndone(wanted, diags)
	return !diags.HasError()
}

// checkNotUndone refuses to destroy what another address has imported. An import
// has nothing to apply, so the destroy could not know of it. Whichever is planned second refuses.
func (l *Resource[M, P]) checkNotUndone(m P, diags *diag.Diagnostics) {
	if imported, _ := l.run.planned().claimed.get(l.subject(m)); imported && l.run.planned().undone.has(l.subject(m)) {
		Report(diags, "", plan.Refuse("", m.ImportID()+" would be both imported and destroyed",
			"One %s imports it, and destroying another would undo it. To rename a resource, use a moved block in place of the import.", l.TypeName()))
	}
}
