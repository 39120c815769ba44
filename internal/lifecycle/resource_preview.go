package lifecycle

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/diag"

	"github.com/mongoshard/terraform-provider-mongoshard/internal/plan"
)

// previewApply makes the checks of a create or an update that the unknown attributes allow.
func (l *Resource[M, P]) previewApply(ctx context.Context, wanted, prior P, unknown []string, diags *diag.Diagnostics) {
	unknown = slices.DeleteFunc(unknown, func(name string) bool { return name == "timeouts" })
	isUnknown := func(name string) bool { return slices.Contains(unknown, name) }
	switch {
	case !l.reachable(wanted):
		warnUnreachable(diags, l.subject(wanted))
		return
	case wanted.ImportID() == "" || slices.ContainsFunc(l.NeededAtPlan, isUnknown):
		l.warnUnknown(diags, wanted, unknown, "It has not been checked against the cluster, so this plan does not show its costs.")
		return
	case len(unknown) > 0:
		l.warnUnknown(diags, wanted, unknown, "The checks and costs that depend on those are not in this plan.")
	}
	planner, err := wanted.PlanApply(prior)
	var p plan.Plan
	if err == nil {
		p, err = planner(ctx, l.run.Client)
	}
	guard := l.guardFor(wanted, prior)
	// An update's state has just been refreshed, so only a create can meet what the plan does not show.
	if err == nil && prior == nil && len(p.Stages) > 0 {
		var found plan.Settings
		if found, err = l.found(ctx, wanted); err == nil {
			guard.Wanted = l.settingsOf(wanted)
			guard.Seen, _ = l.run.applied().released.get(l.subject(wanted))
			err = guard.CheckSeen(slices.DeleteFunc(found, func(s plan.Setting) bool { return isUnknown(s.Attribute) }))
		}
	}
	if err == nil && !isUnknown("confirm") {
		err = guard.CheckConsent(p)
	}
	if !Report(diags, "Cannot plan "+l.subject(wanted), err) {
		l.show(wanted, p, guard, len(unknown) == 0, diags)
	}
}

// previewDestroy reports whether the destroy has steps.
func (l *Resource[M, P]) previewDestroy(ctx context.Context, prior P, diags *diag.Diagnostics) bool {
	if !l.reachable(prior) {
		warnUnreachable(diags, l.subject(prior))
		return false
	}
	planner, err := prior.PlanDestroy()
	var p plan.Plan
	if err == nil {
		p, err = planner(ctx, l.run.Client)
	}
	guard := l.guardFor(nil, prior)
	if Report(diags, "Cannot plan "+l.subject(prior), cmp.Or(err, guard.CheckConsent(p))) {
		return false
	}
	l.show(prior, p, guard, true, diags)
	return len(p.Stages) > 0 || p.Postponed
}

// warnUnreachable has one summary for all resources, which Terraform folds into one warning.
func warnUnreachable(diags *diag.Diagnostics, subject string) {
	diags.AddWarning("Checks against the cluster wait for apply",
		"The cluster cannot be reached until apply, so this plan does not show the costs of "+subject+". Apply makes every check before its first write.")
}

func (l *Resource[M, P]) warnUnknown(diags *diag.Diagnostics, m P, unknown []string, consequence string) {
	diags.AddWarning("Checks wait for apply: "+strings.TrimSpace(l.subject(m)),
		"Not known until apply: "+strings.Join(unknown, ", ")+". "+consequence+" Apply makes every check before its first write.")
}

func (l *Resource[M, P]) show(m P, p plan.Plan, guard plan.Guard, known bool, diags *diag.Diagnostics) {
	l.run.warnOfMissing(p, diags)
	warn(diags, append(guard.ConsentWarnings(p), p.Warnings()...))
	if l.run.ShowCommands && len(p.Stages) > 0 {
		diags.AddWarning("Commands for "+l.subject(m), listCommands(p, func(step plan.Step) bool {
			return known && !slices.ContainsFunc(step.UnsureIf, l.run.Brings)
		}))
	}
	if len(p.Stages) > 0 {
		l.run.Bring(p.Changes...)
	}
}

// listCommands indents each command, which keeps Terraform from wrapping it.
func listCommands(p plan.Plan, isSure func(plan.Step) bool) string {
	var (
		text   strings.Builder
		unsure []string
	)
	for _, step := range p.Steps() {
		if isSure(step) {
			fmt.Fprintf(&text, "  %s\n", step)
		} else if !slices.Contains(unsure, step.Name()) {
			unsure = append(unsure, step.Name())
		}
	}
	if len(unsure) > 0 {
		fmt.Fprintf(&text, "Apply may also send %s, which cannot be listed until unknown values and other changes in this plan are settled.\n", strings.Join(unsure, ", "))
	}
	return text.String()
}
