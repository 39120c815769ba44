package placement

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework-validators/setvalidator"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/schema/validator"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/mongoshard/terraform-provider-mongoshard/internal/attrs"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/catalog"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/lifecycle"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/mongo"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/plan"
)

func newZone() lifecycle.Definition {
	return &lifecycle.Resource[zoneModel, *zoneModel]{
		Name:             "zone",
		Description:      "A zone and the shards that belong to it.",
		SubjectAttribute: "name",
		Timeout:          lifecycle.QuickTimeout,
		Upgraders:        []lifecycle.Upgrader{lifecycle.FromNested},
		NeededAtPlan:     []string{"shards"},
		Roles:            []string{"clusterManager"},
		Importable:       listZones,
		Attributes: map[string]schema.Attribute{
			"name": schema.StringAttribute{MarkdownDescription: "The zone's name.", Required: true, PlanModifiers: attrs.RequiresReplace},
			"move_empty_ranges": schema.BoolAttribute{
				MarkdownDescription: "Before a shard leaves, move the zone's ranges that hold no documents off it, even with the balancer off. Defaults to `true`.",
				Optional:            true,
			},
			"shards": schema.SetAttribute{
				MarkdownDescription: "Every shard in the zone. Shards join before others leave, so the zone is never empty.",
				ElementType:         types.StringType,
				Required:            true,
				Validators:          []validator.Set{setvalidator.SizeAtLeast(1), setvalidator.NoNullValues()},
			},
		},
	}
}

type zoneModel struct {
	lifecycle.Common
	Name            types.String `tfsdk:"name"`
	Shards          types.Set    `tfsdk:"shards"`
	MoveEmptyRanges types.Bool   `tfsdk:"move_empty_ranges"`
}

func (m *zoneModel) ImportID() string { return m.Name.ValueString() }

func (m *zoneModel) LockKey() string { return "zone " + m.ImportID() }

func (m *zoneModel) ParseImportID(id string) error {
	m.Name = types.StringValue(id)
	return checkZoneName(id)
}

func (m *zoneModel) Validate() error {
	if !attrs.Given(m.Name) {
		return nil
	}
	return plan.Invalid("name", checkZoneName(m.ImportID()))
}

func checkZoneName(name string) error {
	if name == "" {
		return errors.New("the zone's name is empty: give it one")
	}
	if strings.HasPrefix(name, catalog.ReservedZonePrefix) {
		return fmt.Errorf("zone names that start with %q mark the provider's unfinished work: choose another", catalog.ReservedZonePrefix)
	}
	return nil
}

func (m *zoneModel) spec() zoneSpec {
	return zoneSpec{Name: m.ImportID(), Shards: attrs.StringsOf(m.Shards.Elements()), MoveEmpty: !m.MoveEmptyRanges.Equal(types.BoolValue(false))}
}

func (m *zoneModel) Refresh(ctx context.Context, client *mongo.Client) (bool, error) {
	topology, err := client.Topology(ctx)
	members := topology.InZone(m.ImportID()).Names()
	m.Shards = types.SetValueMust(types.StringType, attrs.StringValues(members))
	return len(members) > 0, err
}

func (m *zoneModel) Settings() (s plan.Settings) {
	for _, shard := range m.spec().Shards {
		s.AddElement("shards", shard, "%s in this zone", shard)
	}
	return s
}

func (m *zoneModel) Announce() error {
	if m.Run.Bring(plan.ZoneExists(m.ImportID())); !attrs.Known(m.Shards) {
		m.Run.Bring(plan.ZoneShrinks(m.ImportID()))
	}
	return nil
}

func (m *zoneModel) PlanApply(*zoneModel) (mongo.Planner, error) {
	wanted, met := m.spec(), obstaclesByCollection{}
	return lifecycle.PlanFrom(wanted.observe, func(now zoneState) (plan.Plan, error) {
		now.Obstacles = met
		return planZone(wanted, now), nil
	}), nil
}

func (m *zoneModel) PlanDestroy() (mongo.Planner, error) {
	return lifecycle.PlanFrom(zoneSpec{Name: m.ImportID()}.observe, func(now zoneState) (plan.Plan, error) { return planZoneDestroy(m.ImportID(), now), nil }), nil
}

func listZones(_ context.Context, _ *mongo.Client, inventory catalog.Inventory) lifecycle.Listing {
	return lifecycle.Listing{IDs: inventory.Topology.Zones()}
}
