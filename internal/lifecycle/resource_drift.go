package lifecycle

import (
	"context"

	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-go/tftypes"

	"github.com/mongoshard/terraform-provider-mongoshard/internal/mongo"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/strict"
)

// Drifter is a model that can differ from the cluster in a way that only a plan
// can see, as with a password, which state does not hold, or after a sibling's change.
type Drifter interface {
	// DriftAttribute names the computed attribute that shows a difference, and says whether this configuration can have one.
	DriftAttribute() (name string, mayDrift bool)
	Drifted(ctx context.Context, client *mongo.Client) (bool, error)
}

// planDrift reports whether the plan is an update, given whether the configuration has changed.
//
// Apply plans again, and may not make a known value unknown. So an update leaves
// the attribute unknown whatever the cluster is like, as that can change meanwhile.
func (l *Resource[M, P]) planDrift(ctx context.Context, wanted P, changed, unsure bool, resp *resource.ModifyPlanResponse) bool {
	drifter, ok := any(wanted).(Drifter)
	if !ok {
		return changed
	}
	attribute, mayDrift := drifter.DriftAttribute()
	if !changed && mayDrift && l.reachable(wanted) {
		var err error
		changed, err = drifter.Drifted(ctx, l.run.Client)
		Report(&resp.Diagnostics, "Cannot plan "+l.subject(wanted), err)
	}
	if changed && (mayDrift || unsure) {
		unknown := tftypes.NewValue(l.declared().Attribute(attribute).GetType().TerraformType(ctx), tftypes.UnknownValue)
		resp.Plan.Raw = l.declared().With(resp.Plan.Raw, strict.Value{attribute: unknown})
	}
	return changed
}
