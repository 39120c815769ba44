package topology

import (
	"context"

	"github.com/hashicorp/terraform-plugin-framework/attr"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/objectplanmodifier"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/planmodifier"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/mongoshard/terraform-provider-mongoshard/internal/attrs"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/catalog"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/lifecycle"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/mongo"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/plan"
)

// originAttribute is no nested attribute, since Terraform 1.5 crashes on a computed one when it generates configuration.
var originAttribute = schema.ObjectAttribute{
	MarkdownDescription: "The settings that the resource found, which destroy restores. `was_member` is false if it added the host, which destroy then removes. " +
		"Null after an import, or if the member already had its settings; destroy then leaves it as it is.",
	Computed:      true,
	PlanModifiers: []planmodifier.Object{objectplanmodifier.UseStateForUnknown()},
	AttributeTypes: map[string]attr.Type{
		"was_member":    types.BoolType,
		"priority":      types.Float64Type,
		"votes":         types.Int64Type,
		"hidden":        types.BoolType,
		"delay_seconds": types.Int64Type,
		"tags":          types.MapType{ElemType: types.StringType},
	},
}

func originOf(value types.Object) *memberOrigin {
	if !attrs.Given(value) {
		return nil
	}
	origin := attrs.FieldsOf(value)
	return &memberOrigin{WasMember: origin.Flag("was_member"), MemberSettings: catalog.MemberSettings{
		Priority:     attrs.Get[types.Float64](origin, "priority").ValueFloat64(),
		Votes:        attrs.Get[types.Int64](origin, "votes").ValueInt64(),
		Hidden:       origin.Flag("hidden"),
		DelaySeconds: attrs.Get[types.Int64](origin, "delay_seconds").ValueInt64(),
		Tags:         attrs.TextsOf(attrs.Get[types.Map](origin, "tags")),
	}}
}

func originValue(origin *memberOrigin) types.Object {
	if origin == nil {
		return types.ObjectNull(originAttribute.AttributeTypes)
	}
	return types.ObjectValueMust(originAttribute.AttributeTypes, attrs.Fields{
		"was_member":    types.BoolValue(origin.WasMember),
		"priority":      types.Float64Value(origin.Priority),
		"votes":         types.Int64Value(origin.Votes),
		"hidden":        types.BoolValue(origin.Hidden),
		"delay_seconds": types.Int64Value(origin.DelaySeconds),
		"tags":          attrs.TextMap(origin.Tags),
	})
}

// adoptOrigin takes over what an earlier resource for the member has left on the server.
func (m *memberModel) adoptOrigin(member catalog.SetMember) {
	if origin := taggedOrigin(member); origin != nil {
		m.Original = originValue(origin)
	}
}

// KeepPartial lets a destroy undo a create that stopped halfway, as during an initial sync.
func (m *memberModel) KeepPartial() bool {
	if m.begun {
		m.ConnectionString = types.StringNull()
	}
	return m.begun
}

// PlanHandOver leaves the origin on the server, as Terraform passes nothing to the new half of a replacement.
func (m *memberModel) PlanHandOver() mongo.Planner {
	observe := func(ctx context.Context, client *mongo.Client) (memberState, error) {
		return observeMemberSet(ctx, client, m.spec().Shard)
	}
	return lifecycle.PlanFrom(observe, func(now memberState) (plan.Plan, error) { return planHandOver(*m.spec(), now), nil })
}
