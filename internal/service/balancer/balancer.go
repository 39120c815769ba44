package balancer

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"regexp"

	"github.com/hashicorp/terraform-plugin-framework-validators/listvalidator"
	"github.com/hashicorp/terraform-plugin-framework-validators/stringvalidator"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/schema/validator"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/mongoshard/terraform-provider-mongoshard/internal/attrs"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/catalog"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/lifecycle"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/mongo"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/plan"
)

const balancerID = "balancer"

var throttlePattern = regexp.MustCompile(`^(majority|true|false|[1-9]|[1-4][0-9]|50)$`)

func newBalancer() lifecycle.Definition {
	option := func(description string) schema.Attribute {
		return schema.BoolAttribute{MarkdownDescription: description, Optional: true}
	}
	return &lifecycle.Resource[balancerModel, *balancerModel]{
		Name:        "balancer",
		Description: "The balancer's schedule and options. A cluster has one.",
		Timeout:     lifecycle.QuickTimeout,
		Upgraders:   []lifecycle.Upgrader{lifecycle.FromNested},
		Roles:       []string{"clusterManager"},
		Importable:  listBalancer,
		Attributes: map[string]schema.Attribute{
			"enabled":    option("Start or stop the balancer. `false` returns once no migration runs. If omitted it is left as it is, since backup tools switch it."),
			"auto_merge": option("Let the auto-merger (MongoDB 7.0+) join neighbouring chunks. If omitted it is left as it is."),
			"window": schema.SingleNestedAttribute{
				MarkdownDescription: "The daily time for balancing. By default it is all day.",
				Optional:            true,
				Attributes:          windowAttributes(),
			},
			"day_windows": schema.ListNestedAttribute{
				MarkdownDescription: "Times for balancing on given days of the week (MongoDB 8.3+). With any, the server ignores `window`.",
				Optional:            true,
				NestedObject:        schema.NestedAttributeObject{Attributes: dayWindowAttributes()},
				Validators:          []validator.List{listvalidator.NoNullValues()},
			},
			"server_time_zone": schema.StringAttribute{
				MarkdownDescription: "The zone of the config servers' clocks, for `time_zone`. By default their primary is asked, which must then be within reach.",
				Optional:            true,
			},
			"secondary_throttle": schema.StringAttribute{
				MarkdownDescription: "Who must acknowledge each migrated document: `majority`, a number of members, `true` (one secondary) or `false` (the default).",
				Optional:            true,
				Validators:          []validator.String{stringvalidator.RegexMatches(throttlePattern, `must be "majority", a number of members up to 50, "true" or "false"`)},
			},
			"wait_for_delete":      option("Finish deleting a migrated range before the next migration starts. Off by default."),
			"balance_jumbo_chunks": option("Also move chunks that are too large for an ordinary migration, which blocks writes to them meanwhile. Off by default."),
			"readable":             attrs.Health("False if a stored setting is one that the server cannot read, which stops all balancing. The next apply repairs it."),
		},
	}
}

type balancerModel struct {
	lifecycle.Common
	Enabled            types.Bool   `tfsdk:"enabled"`
	AutoMerge          types.Bool   `tfsdk:"auto_merge"`
	Window             types.Object `tfsdk:"window"`
	DayWindows         types.List   `tfsdk:"day_windows"`
	ServerTimeZone     types.String `tfsdk:"server_time_zone"`
	SecondaryThrottle  types.String `tfsdk:"secondary_throttle"`
	WaitForDelete      types.Bool   `tfsdk:"wait_for_delete"`
	BalanceJumboChunks types.Bool   `tfsdk:"balance_jumbo_chunks"`
	Readable           types.Bool   `tfsdk:"readable"`
}

func (m *balancerModel) ImportID() string { return balancerID }

func (m *balancerModel) LockKey() string { return balancerID }

func (m *balancerModel) ParseImportID(id string) error {
	if id != balancerID {
		return fmt.Errorf("a cluster has one balancer, so the ID is %q, not %q", balancerID, id)
	}
	return nil
}

func (m *balancerModel) Validate() error {
	return errors.Join(checkWindows("window", m.Window), checkWindows("day_windows", m.DayWindows.Elements()...),
		plan.Invalid("server_time_zone", checkZone(m.ServerTimeZone.ValueString())))
}

func (m *balancerModel) spec() *balancerSpec {
	spec := balancerSpec{
		Zoned:     m.hasZones(),
		Enabled:   m.Enabled.ValueBoolPointer(),
		AutoMerge: m.AutoMerge.ValueBoolPointer(),
		BalancerSettings: catalog.BalancerSettings{
			Window:        m.clock().toServer(windowsOf(m.Window)),
			DayWindows:    m.clock().toServer(windowsOf(m.DayWindows.Elements()...)),
			WaitForDelete: m.WaitForDelete.ValueBool(),
			BalanceJumbo:  m.BalanceJumboChunks.ValueBool(),
		},
	}
	if throttle := m.SecondaryThrottle.ValueString(); throttle != "false" {
		spec.Throttle = throttle
	}
	return &spec
}

func (m *balancerModel) Refresh(ctx context.Context, client *mongo.Client) (bool, error) {
	now, err := client.Balancer(ctx)
	if err == nil {
		err = m.askClock(ctx, client)
	}
	if !m.Enabled.IsNull() {
		m.Enabled = types.BoolValue(!now.Stopped)
	}
	if !m.AutoMerge.IsNull() {
		m.AutoMerge = types.BoolValue(!now.AutoMergeOff)
	}
	if m.spec().Throttle != now.Throttle {
		m.SecondaryThrottle = attrs.TextOrNull(now.Throttle)
	}
	c := m.clock()
	m.Window, m.DayWindows = refreshedWindow(m.Window, now.Window, c), refreshedDayWindows(m.DayWindows, now.DayWindows, c)
	m.WaitForDelete = attrs.RefreshedFlag(m.WaitForDelete, now.WaitForDelete)
	m.BalanceJumboChunks = attrs.RefreshedFlag(m.BalanceJumboChunks, now.BalanceJumbo)
	m.Readable = types.BoolValue(now.Fault == "")
	return true, err
}

// Settings leaves out a window that the server cannot read, which is repaired wherever it is found.
func (m *balancerModel) Settings() (s plan.Settings) {
	spec := m.spec()
	for _, each := range storedForms(spec.BalancerSettings) {
		s.Add(each.text != "" && !each.malformed, each.attribute, "%s %s", each.attribute, each.text)
	}
	s.AddAdoptable(spec.Enabled != nil, "enabled", "enabled = %s", m.Enabled)
	// Only "on" is a setting, as balancerStop passes through "off".
	s.AddAdoptable(m.AutoMerge.ValueBool(), "auto_merge", "the auto-merger on")
	s.Add(m.Readable.ValueBool(), "readable", "settings that it can read")
	return s
}

func (m *balancerModel) PlanApply(prior *balancerModel) (mongo.Planner, error) {
	return func(ctx context.Context, client *mongo.Client) (plan.Plan, error) {
		if err := cmp.Or(m.askClock(ctx, client), prior.askClock(ctx, client)); err != nil {
			return plan.Plan{}, err
		}
		return planFor(ctx, client, *m.spec())
	}, nil
}

func (m *balancerModel) PlanDestroy() (mongo.Planner, error) {
	return func(ctx context.Context, client *mongo.Client) (plan.Plan, error) {
		if err := m.askClock(ctx, client); err != nil {
			return plan.Plan{}, err
		}
		return planFor(ctx, client, balancerSpec{})
	}, nil
}

func planFor(ctx context.Context, client *mongo.Client, wanted balancerSpec) (plan.Plan, error) {
	now, err := client.Balancer(ctx)
	if err == nil && wanted.AutoMerge != nil {
		err = client.Require(ctx, mongo.AutoMerger, "auto_merge")
	}
	if err == nil && len(wanted.DayWindows) > 0 {
		err = client.Require(ctx, mongo.BalancerDayWindows, "day_windows")
	}
	if err == nil && wanted.Enabled != nil && !*wanted.Enabled {
		now.InRound, err = client.InBalancerRound(ctx)
	}
	if err != nil {
		return plan.Plan{}, err
	}
	return planBalancer(wanted, now), nil
}

func listBalancer(_ context.Context, _ *mongo.Client, inventory catalog.Inventory) (listing lifecycle.Listing) {
	// Generated configuration could not describe a setting that the server cannot read.
	listing.Add(len(inventory.Topology) > 0 && inventory.Balancer.Fault == "", balancerID)
	if fault := inventory.Balancer.Fault; fault != "" {
		listing.Incomplete = fmt.Errorf("the balancer is left out, as the server cannot read its %s: write a mongoshard_balancer, which repairs that", fault)
	}
	return listing
}
