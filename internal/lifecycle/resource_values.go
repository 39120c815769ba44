package lifecycle

import (
	"context"
	"maps"
	"slices"

	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/tfsdk"
	"github.com/hashicorp/terraform-plugin-go/tftypes"

	"github.com/mongoshard/terraform-provider-mongoshard/internal/strict"
)

// standIn lists, in order, the configured attributes that are not wholly known. So that
// the others can be checked, it takes an unknown switch, number or name to stay as it is.
func (l *Resource[M, P]) standIn(planned, state strict.Value, config tfsdk.Config) (unknown []string) {
	var written map[string]tftypes.Value
	_ = config.Raw.As(&written) // A plan's configuration is an object.
	for _, name := range slices.Sorted(maps.Keys(written)) {
		if written[name].IsFullyKnown() {
			continue
		}
		unknown = append(unknown, name)
		kind := planned[name].Type()
		isPrimitive := kind.Is(tftypes.Bool) || kind.Is(tftypes.Number) || kind.Is(tftypes.String)
		if isPrimitive && state != nil && !l.declared().Attribute(name).IsRequired() && !slices.Contains(l.NeededAtPlan, name) {
			planned[name] = state[name]
		}
	}
	return unknown
}

// meansTheSame compares a plan whose configuration is known with the state.
// The framework has made computed attributes unknown if even the spelling differs.
func (l *Resource[M, P]) meansTheSame(planned, state strict.Value) bool {
	for name, value := range planned {
		if value.IsKnown() && !l.declared().Attribute(name).IsWriteOnly() && !strict.Same(value, state[name]) {
			return false
		}
	}
	return true
}

// keepPrior plans no change where only the spelling of an object differs.
//
// Apply plans again, without a refresh, and must then give an object the type that it had
// when a part of it was unknown. So state that an earlier run refreshed keeps the new spelling.
func (l *Resource[M, P]) keepPrior(ctx context.Context, wanted P, req resource.ModifyPlanRequest, resp *resource.ModifyPlanResponse) {
	if !l.run.planned().refreshed.has(l.subject(wanted)) && privateText(ctx, req.Private, clusterKey) != "" {
		return
	}
	resp.Plan.Raw = req.State.Raw
}

// derived plans the attributes that follow from the configuration. An effect that is
// unknown shows the old one beside it, which is how a replacement gets to show it.
func derived(wanted interface{ ImportID() string }, unsure bool) strict.Value {
	unknown := tftypes.NewValue(tftypes.String, tftypes.UnknownValue)
	values := strict.Value{"id": unknown, "destroy_effect": tftypes.NewValue(tftypes.String, destroyEffect(wanted).ValueStringPointer())}
	if id := wanted.ImportID(); id != "" {
		values["id"] = tftypes.NewValue(tftypes.String, id)
	}
	if _, destructive := wanted.(Destructive); destructive && unsure {
		values["destroy_effect"] = unknown
	}
	return values
}
