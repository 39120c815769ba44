package provider

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework-validators/setvalidator"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/schema/validator"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/mongoshard/terraform-provider-mongoshard/internal/change"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/cluster"
)

func newZone() resource.Resource {
	return &lifecycle[zoneModel, *zoneModel]{
		name:             "zone",
		description:      "A zone and the shards that belong to it.",
		subjectAttribute: "name",
		timeout:          quickTimeout,
		attributes: map[string]schema.Attribute{
			"name": schema.StringAttribute{MarkdownDescription: "The zone's name.", Required: true, PlanModifiers: identifying},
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
	common
	Name   types.String `tfsdk:"name"`
	Shards types.Set    `tfsdk:"shards"`
}

func (m *zoneModel) ImportID() string { return m.Name.ValueString() }

func (m *zoneModel) Turn() string { return "zone " + m.ImportID() }

func (m *zoneModel) Identify(id string) error {
	m.Name = types.StringValue(id)
	return checkZoneName(id)
}

func (m *zoneModel) Validate() error {
	if !given(m.Name) {
		return nil
	}
	return invalid("name", checkZoneName(m.ImportID()))
}

func checkZoneName(name string) error {
	if name == "" {
		return errors.New("the zone's name is empty: give it one")
	}
	if strings.HasPrefix(name, change.ReservedZonePrefix) {
		return fmt.Errorf("zone names that start with %q mark the provider's unfinished work: choose another", change.ReservedZonePrefix)
	}
	return nil
}

func (m *zoneModel) spec() *change.ZoneSpec {
	if m == nil {
		return nil
	}
	return &change.ZoneSpec{Name: m.ImportID(), Shards: stringsOf(m.Shards.Elements())}
}

func (m *zoneModel) Refresh(ctx context.Context, client *cluster.Client) (bool, error) {
	topology, err := client.Topology(ctx)
	members := topology.InZone(m.ImportID()).Names()
	m.Shards = types.SetValueMust(types.StringType, stringValues(members))
	return len(members) > 0, err
}

func (m *zoneModel) Apply(prior *zoneModel) (cluster.Planner, error) {
	return planFrom(m.observe, func(now change.ZoneState) (change.Plan, error) {
		return change.Zone(*m.spec(), prior.spec(), now)
	}), nil
}

func (m *zoneModel) Destroy() (cluster.Planner, error) {
	return planFrom(m.observe, func(now change.ZoneState) (change.Plan, error) {
		return change.DestroyZone(*m.spec(), now)
	}), nil
}

func (m *zoneModel) observe(ctx context.Context, client *cluster.Client) (change.ZoneState, error) {
	return client.Zone(ctx, m.ImportID())
}
