package balancer

import (
	"github.com/hashicorp/terraform-plugin-framework/attr"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/mongoshard/terraform-provider-mongoshard/internal/attrs"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/catalog"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/plan"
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
func windowsOf(objects ...attr.Value) []catalog.Window {
	var windows []catalog.Window
	for _, object := range objects {
		if f := attrs.FieldsOf(object); attrs.Given(object) && attrs.Known(object) {
			window := catalog.Window{Start: f.Text("start"), Stop: f.Text("stop")}
			if f["day"] != nil {
				window.Day = f.Text("day")
			}
			windows = append(windows, window)
		}
	}
	return windows
}

func checkWindows(attribute string, objects ...attr.Value) error {
	_, err := catalog.NormalizeWindows(windowsOf(objects...))
	return plan.Invalid(attribute, err)
}

func refreshedWindow(prior types.Object, stored []catalog.Window) types.Object {
	switch {
	case catalog.SameWindows(windowsOf(prior), stored):
		return prior
	case len(stored) == 0:
		return types.ObjectNull(windowType.AttrTypes)
	}
	return types.ObjectValueMust(windowType.AttrTypes, attrs.Fields{"start": types.StringValue(stored[0].Start), "stop": types.StringValue(stored[0].Stop)})
}

func refreshedDayWindows(prior types.List, stored []catalog.Window) types.List {
	switch {
	case catalog.SameWindows(windowsOf(prior.Elements()...), stored):
		return prior
	case len(stored) == 0:
		return types.ListNull(dayWindowType)
	}
	elements := make([]attr.Value, len(stored))
	for i, window := range stored {
		elements[i] = types.ObjectValueMust(dayWindowType.AttrTypes, attrs.Fields{
			"day": types.StringValue(window.Day), "start": types.StringValue(window.Start), "stop": types.StringValue(window.Stop),
		})
	}
	return types.ListValueMust(dayWindowType, elements)
}
