package provider

import (
	"github.com/hashicorp/terraform-plugin-framework-validators/stringvalidator"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/booldefault"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/stringdefault"
	"github.com/hashicorp/terraform-plugin-framework/schema/validator"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/mongoshard/terraform-provider-mongoshard/internal/change"
)

var notEmpty = []validator.String{stringvalidator.LengthAtLeast(1)}

func flagAttribute(byDefault bool, description string) schema.BoolAttribute {
	return schema.BoolAttribute{MarkdownDescription: description, Optional: true, Computed: true, Default: booldefault.StaticBool(byDefault)}
}

// choiceAttribute defaults to its first choice.
func choiceAttribute(description string, choices ...string) schema.StringAttribute {
	return schema.StringAttribute{
		MarkdownDescription: description,
		Optional:            true,
		Computed:            true,
		Default:             stringdefault.StaticString(choices[0]),
		Validators:          []validator.String{stringvalidator.OneOf(choices...)},
	}
}

// healthAttribute shows drift that no other attribute can: refresh may find it
// false, and every plan makes it true.
func healthAttribute(description string) schema.BoolAttribute {
	return schema.BoolAttribute{MarkdownDescription: description, Computed: true, Default: booldefault.StaticBool(true)}
}

// checkDestination refuses an on_destroy action that lacks the shard it sends data to.
func checkDestination(onDestroy types.String, action, attribute string, destination types.String) error {
	if onDestroy.ValueString() == action && destination.IsNull() {
		return change.Refuse("on_destroy", "Missing "+attribute, "on_destroy = %q needs %s, the shard that takes the data.", action, attribute)
	}
	return nil
}
