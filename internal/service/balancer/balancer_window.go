package balancer

import (
	"cmp"

	"github.com/hashicorp/terraform-plugin-framework/attr"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/mongoshard/terraform-provider-mongoshard/internal/attrs"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/catalog"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/plan"
)

var (
	windowType    = types.ObjectType{AttrTypes: map[string]attr.Type{"start": types.StringType, "stop": types.StringType, "time_zone": types.StringType}}
	dayWindowType = types.ObjectType{AttrTypes: map[string]attr.Type{"day": types.StringType, "start": types.StringType, "stop": types.StringType, "time_zone": types.StringType}}
)

func windowAttributes() map[string]schema.Attribute {
	return map[string]schema.Attribute{
		"start":     schema.StringAttribute{MarkdownDescription: "When balancing may start, from `0:00` to `23:59`.", Required: true},
		"stop":      schema.StringAttribute{MarkdownDescription: "When it must stop. A time before `start` is on the next day.", Required: true},
		"time_zone": schema.StringAttribute{MarkdownDescription: "The zone of these times, such as `Europe/Berlin`. Defaults to the local clock of the config servers' primary.", Optional: true},
	}
}

func dayWindowAttributes() map[string]schema.Attribute {
	attributes := windowAttributes()
	attributes["day"] = schema.StringAttribute{MarkdownDescription: "The day, from `Monday` to `Sunday`.", Required: true}
	return attributes
}

// zonedWindow is a window as it is written. With no Zone it is on the server's clock.
type zonedWindow struct {
	catalog.Window
	Zone string
}

// windowsOf reads the objects that are given and known.
func windowsOf(objects ...attr.Value) []zonedWindow {
	var windows []zonedWindow
	for _, object := range objects {
		if f := attrs.FieldsOf(object); attrs.Given(object) && attrs.Known(object) {
			window := zonedWindow{catalog.Window{Start: f.Text("start"), Stop: f.Text("stop")}, f.Text("time_zone")}
			if f["day"] != nil {
				window.Day = f.Text("day")
			}
			windows = append(windows, window)
		}
	}
	return windows
}

func checkWindows(attribute string, objects ...attr.Value) error {
	for _, window := range windowsOf(objects...) {
		_, err := window.Normalize()
		if err = cmp.Or(err, checkZone(window.Zone)); err != nil {
			return plan.Invalid(attribute, err)
		}
	}
	return nil
}

// refreshedWindows gives stored windows in the zone of the prior ones, unless those are the same.
// One that cannot be read is left out, as no configuration could have it.
func refreshedWindows(objectType types.ObjectType, prior []zonedWindow, stored []catalog.Window, c clock) (elements []attr.Value, changed bool) {
	if catalog.SameWindows(c.toServer(prior), stored) {
		return nil, false
	}
	zone := ""
	if len(prior) > 0 {
		zone = prior[0].Zone
	}
	for _, window := range stored {
		if _, err := window.Normalize(); err != nil {
			continue
		}
		window = window.Shift(-c.serverAhead(zone))
		f := attrs.Fields{"start": types.StringValue(window.Start), "stop": types.StringValue(window.Stop), "time_zone": attrs.TextOrNull(zone)}
		if objectType.AttrTypes["day"] != nil {
			f["day"] = types.StringValue(window.Day)
		}
		elements = append(elements, types.ObjectValueMust(objectType.AttrTypes, f))
	}
	return elements, true
}

func refreshedWindow(prior types.Object, stored []catalog.Window, c clock) types.Object {
	switch elements, changed := refreshedWindows(windowType, windowsOf(prior), stored, c); {
	case !changed:
		return prior
	case len(elements) > 0:
		return elements[0].(types.Object)
	}
	return types.ObjectNull(windowType.AttrTypes)
}

func refreshedDayWindows(prior types.List, stored []catalog.Window, c clock) types.List {
	switch elements, changed := refreshedWindows(dayWindowType, windowsOf(prior.Elements()...), stored, c); {
	case !changed:
		return prior
	case len(elements) > 0:
		return types.ListValueMust(dayWindowType, elements)
	}
	return types.ListNull(dayWindowType)
}
