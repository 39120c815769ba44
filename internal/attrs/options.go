package attrs

import (
	"github.com/hashicorp/terraform-plugin-framework-validators/stringvalidator"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/booldefault"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/stringdefault"
	"github.com/hashicorp/terraform-plugin-framework/schema/validator"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/mongoshard/terraform-provider-mongoshard/internal/plan"
)

// NotEmpty refuses the empty string.
var NotEmpty = []validator.String{stringvalidator.LengthAtLeast(1)}

// Flag is a switch with a default.
func Flag(byDefault bool, description string) schema.BoolAttribute {
	return schema.BoolAttribute{MarkdownDescription: description, Optional: true, Computed: true, Default: booldefault.StaticBool(byDefault)}
}

// Choice defaults to its first choice.
func Choice(description string, choices ...string) schema.StringAttribute {
	return schema.StringAttribute{
		MarkdownDescription: description,
		Optional:            true,
		Computed:            true,
		Default:             stringdefault.StaticString(choices[0]),
		Validators:          []validator.String{stringvalidator.OneOf(choices...)},
	}
}

// Health shows drift that no other attribute can: refresh may find it
// false, and every plan makes it true.
func Health(description string) schema.BoolAttribute {
	return schema.BoolAttribute{MarkdownDescription: description, Computed: true, Default: booldefault.StaticBool(true)}
}

// CheckDestination refuses an on_destroy action that lacks the shard it sends data to.
func CheckDestination(onDestroy types.String, action, attribute string, destination types.String) error {
	if onDestroy.ValueString() == action && destination.IsNull() {
		return plan.Refuse("on_destroy", "Missing "+attribute, "on_destroy = %q needs %s, the shard that takes the data.", action, attribute)
	}
	return nil
}
