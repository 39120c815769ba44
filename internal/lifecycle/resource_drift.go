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
	// Drifted names the computed attribute that is to show a difference. It is empty if there is none.
	Drifted(ctx context.Context, client *mongo.Client) (attribute string, err error)
}

// planDrift reports whether it has made an update of the plan.
func (l *Resource[M, P]) planDrift(ctx context.Context, wanted P, resp *resource.ModifyPlanResponse) bool {
	drifter, ok := any(wanted).(Drifter)
	if !ok || !l.reachable(wanted) || wanted.ImportID() == "" {
		return false
	}
	attribute, err := drifter.Drifted(ctx, l.run.Client)
	if Report(&resp.Diagnostics, "Cannot plan "+l.subject(wanted), err) || attribute == "" {
		return false
	}
	unknown := tftypes.NewValue(l.declared().Attribute(attribute).GetType().TerraformType(ctx), tftypes.UnknownValue)
	resp.Plan.Raw = l.declared().With(resp.Plan.Raw, strict.Value{attribute: unknown})
	return true
}
