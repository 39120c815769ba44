package collection

import (
	"context"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/mongoshard/terraform-provider-mongoshard/internal/attrs"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/catalog"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/keyspace"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/lifecycle"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/mongo"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/plan"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/service/placement"
)

func newDatabase() lifecycle.Definition {
	return &lifecycle.Resource[databaseModel, *databaseModel]{
		Name:             "database",
		Description:      "A database's primary shard, which holds its unsharded collections.",
		SubjectAttribute: "name",
		Timeout:          lifecycle.SlowTimeout,
		Upgraders:        []lifecycle.Upgrader{lifecycle.FromNested},
		NeededAtPlan:     []string{"primary_shard", "move_from"},
		Roles:            []string{"clusterManager", "clusterMonitor", "dbAdmin", "read"},
		Importable:       listDatabases,
		Attributes: map[string]schema.Attribute{
			"name":          schema.StringAttribute{MarkdownDescription: "The database's name.", Required: true, PlanModifiers: attrs.RequiresReplace},
			"primary_shard": schema.StringAttribute{MarkdownDescription: "The primary shard's name.", Required: true, Validators: attrs.NotEmpty},
			"move_from": schema.StringAttribute{
				MarkdownDescription: "Consent to one move: documents move only while this is the database's present primary shard.",
				Optional:            true,
			},
		},
	}
}

type databaseModel struct {
	lifecycle.Common
	Name         types.String `tfsdk:"name"`
	PrimaryShard types.String `tfsdk:"primary_shard"`
	MoveFrom     types.String `tfsdk:"move_from"`
}

func (m *databaseModel) ImportID() string { return m.Name.ValueString() }

func (m *databaseModel) LockKey() string { return "database " + m.ImportID() }

func (m *databaseModel) ParseImportID(id string) error {
	m.Name = types.StringValue(id)
	return keyspace.CheckDatabase(id)
}

func (m *databaseModel) Validate() error {
	if !attrs.Given(m.Name) {
		return nil
	}
	return plan.Invalid("name", keyspace.CheckDatabase(m.ImportID()))
}

func (m *databaseModel) Refresh(ctx context.Context, client *mongo.Client) (bool, error) {
	primary, err := client.PrimaryShard(ctx, m.ImportID())
	m.PrimaryShard = types.StringValue(primary)
	return primary != "", err
}

func (m *databaseModel) Settings() (s plan.Settings) {
	s.AddAdoptable(true, "primary_shard", "this database on %s", m.PrimaryShard.ValueString())
	return s
}

func (m *databaseModel) Announce() error { return announceDatabase(m.Run, "name", m.ImportID()) }

// announceDatabase refuses a name that differs only in case from one that the plan has met before.
func announceDatabase(run *lifecycle.Run, attribute, name string) error {
	return checkCase(attribute, name, lifecycle.Shared(run, "database "+strings.ToLower(name), name))
}

func (m *databaseModel) PlanApply(*databaseModel) (mongo.Planner, error) {
	wanted := databaseSpec{Name: m.ImportID(), Primary: m.PrimaryShard.ValueString(), MoveFrom: m.MoveFrom.ValueString()}
	return lifecycle.PlanFrom(m.observe, func(now databaseState) (plan.Plan, error) {
		p, err := planDatabase(wanted, now)
		if err == nil && len(now.Carried) > 0 {
			err = placement.AnnounceDeparture(m.Run, placement.Departure{Shard: now.Primary, Cause: "Moving the database " + wanted.Name, Attribute: "primary_shard", Collections: now.Carried})
		}
		return p, err
	}), nil
}

func (m *databaseModel) PlanDestroy() (mongo.Planner, error) {
	return lifecycle.PlanFrom(m.observe, func(now databaseState) (plan.Plan, error) { return planDatabaseDestroy(m.ImportID(), now) }), nil
}

func (m *databaseModel) observe(ctx context.Context, client *mongo.Client) (databaseState, error) {
	return observeDatabase(ctx, client, m.ImportID(), m.PrimaryShard.ValueString())
}

func listDatabases(_ context.Context, _ *mongo.Client, inventory catalog.Inventory) lifecycle.Listing {
	return lifecycle.Listing{IDs: inventory.Databases}
}
