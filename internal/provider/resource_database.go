package provider

import (
	"context"

	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/mongoshard/terraform-provider-mongoshard/internal/change"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/cluster"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/keyspace"
)

func newDatabase() resource.Resource {
	return &lifecycle[databaseModel, *databaseModel]{
		name:             "database",
		description:      "A database's primary shard, which holds its unsharded collections.",
		subjectAttribute: "name",
		timeout:          slowTimeout,
		attributes: map[string]schema.Attribute{
			"name":          schema.StringAttribute{MarkdownDescription: "The database's name.", Required: true, PlanModifiers: identifying},
			"primary_shard": schema.StringAttribute{MarkdownDescription: "The primary shard's name.", Required: true, Validators: notEmpty},
			"move_from": schema.StringAttribute{
				MarkdownDescription: "Consent to one move: documents move only while this is the database's present primary shard.",
				Optional:            true,
			},
		},
	}
}

type databaseModel struct {
	common
	Name         types.String `tfsdk:"name"`
	PrimaryShard types.String `tfsdk:"primary_shard"`
	MoveFrom     types.String `tfsdk:"move_from"`
}

func (m *databaseModel) ImportID() string { return m.Name.ValueString() }

func (m *databaseModel) Turn() string { return "database " + m.ImportID() }

func (m *databaseModel) Identify(id string) error {
	m.Name = types.StringValue(id)
	return keyspace.CheckDatabase(id)
}

func (m *databaseModel) Validate() error {
	if !given(m.Name) {
		return nil
	}
	return invalid("name", keyspace.CheckDatabase(m.ImportID()))
}

func (m *databaseModel) Refresh(ctx context.Context, client *cluster.Client) (bool, error) {
	primary, err := client.PrimaryShard(ctx, m.ImportID())
	m.PrimaryShard = types.StringValue(primary)
	return primary != "", err
}

func (m *databaseModel) Apply(*databaseModel) (cluster.Planner, error) {
	wanted := change.DatabaseSpec{Name: m.ImportID(), Primary: m.PrimaryShard.ValueString(), MoveFrom: m.MoveFrom.ValueString()}
	return planFrom(m.observe, func(now change.DatabaseState) (change.Plan, error) { return change.Database(wanted, now) }), nil
}

func (m *databaseModel) Destroy() (cluster.Planner, error) {
	return planFrom(m.observe, func(now change.DatabaseState) (change.Plan, error) { return change.DestroyDatabase(m.ImportID(), now) }), nil
}

func (m *databaseModel) observe(ctx context.Context, client *cluster.Client) (change.DatabaseState, error) {
	return client.Database(ctx, m.ImportID(), m.PrimaryShard.ValueString())
}
