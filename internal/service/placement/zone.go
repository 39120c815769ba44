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
		Roles:            []string{"clusterManager"},
		Importable:       listZones,
		Attributes: map[string]schema.Attribute{
			"name": schema.StringAttribute{MarkdownDescription: "The zone's name.", Required: true, PlanModifiers: attrs.RequiresReplace},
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
	Name   types.String `tfsdk:"name"`
	Shards types.Set    `tfsdk:"shards"`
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

func (m *zoneModel) spec() *zoneSpec {
	if m == nil {
		return nil
	}
	return &zoneSpec{Name: m.ImportID(), Shards: attrs.StringsOf(m.Shards.Elements())}
}

func (m *zoneModel) Refresh(ctx context.Context, client *mongo.Client) (bool, error) {
	topology, err := client.Topology(ctx)
	members := topology.InZone(m.ImportID()).Names()
	m.Shards = types.SetValueMust(types.StringType, attrs.StringValues(members))
	return len(members) > 0, err
}

func (m *zoneModel) PlanApply(prior *zoneModel) (mongo.Planner, error) {
	return lifecycle.PlanFrom(m.observe, func(now zoneState) (plan.Plan, error) {
		return planZone(*m.spec(), prior.spec(), now)
	}), nil
}

func (m *zoneModel) PlanDestroy() (mongo.Planner, error) {
	return lifecycle.PlanFrom(m.observe, func(now zoneState) (plan.Plan, error) {
		return planZoneDestroy(*m.spec(), now)
	}), nil
}

func (m *zoneModel) observe(ctx context.Context, client *mongo.Client) (zoneState, error) {
	return observeZone(ctx, client, m.ImportID())
}

func listZones(_ context.Context, _ *mongo.Client, inventory catalog.Inventory) lifecycle.Listing {
	return lifecycle.Listing{IDs: inventory.Topology.Zones()}
}
