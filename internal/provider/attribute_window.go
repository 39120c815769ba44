package provider

import (
	"github.com/hashicorp/terraform-plugin-framework/attr"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/mongoshard/terraform-provider-mongoshard/internal/change"
)

var (
	windowType    = types.ObjectType{AttrTypes: map[string]attr.Type{"start": types.StringType, "stop": types.StringType}}
	dayWindowType = types.ObjectType{AttrTypes: map[string]attr.Type{"day": types.StringType, "start": types.StringType, "stop": types.StringType}}
)

func windowAttributes() map[string]schema.Attribute {
	return map[string]schema.Attribute{
		"start": schema.StringAttribute{MarkdownDescription: "When balancing may start, from `0:00` to `23:59`.", Required: true},
		"stop":  schema.StringAttribute{MarkdownDescription: "When it must stop. A time before `start` is on the next day.", Required: true},
	}
}

func dayWindowAttributes() map[string]schema.Attribute {
	attributes := windowAttributes()
	attributes["day"] = schema.StringAttribute{MarkdownDescription: "The day, from `Monday` to `Sunday`.", Required: true}
	return attributes
}

// windowsOf reads the objects that are given and known.
func windowsOf(objects ...attr.Value) []change.Window {
	var windows []change.Window
	for _, object := range objects {
		if f := fieldsOf(object); given(object) && known(object) {
			windows = append(windows, change.Window{Day: f.text("day"), Start: f.text("start"), Stop: f.text("stop")})
		}
	}
	return windows
}

func checkWindows(attribute string, objects ...attr.Value) error {
	_, err := change.NormalizeWindows(windowsOf(objects...))
	return invalid(attribute, err)
}

func refreshedWindow(prior types.Object, stored []change.Window) types.Object {
	switch {
	case change.SameWindows(windowsOf(prior), stored):
		return prior
	case len(stored) == 0:
		return types.ObjectNull(windowType.AttrTypes)
	}
	return types.ObjectValueMust(windowType.AttrTypes, fields{"start": types.StringValue(stored[0].Start), "stop": types.StringValue(stored[0].Stop)})
}

func refreshedDayWindows(prior types.List, stored []change.Window) types.List {
	switch {
	case change.SameWindows(windowsOf(prior.Elements()...), stored):
		return prior
	case len(stored) == 0:
		return types.ListNull(dayWindowType)
	}
	elements := make([]attr.Value, len(stored))
	for i, window := range stored {
		elements[i] = types.ObjectValueMust(dayWindowType.AttrTypes, fields{
			"day": types.StringValue(window.Day), "start": types.StringValue(window.Start), "stop": types.StringValue(window.Stop),
		})
	}
	return types.ListValueMust(dayWindowType, elements)
}
