package balancer

import (
	"context"

	"github.com/hashicorp/terraform-plugin-framework-validators/int64validator"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/schema/validator"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/mongoshard/terraform-provider-mongoshard/internal/attrs"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/catalog"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/keyspace"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/lifecycle"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/mongo"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/plan"
)

func newChunkSize() lifecycle.Definition {
	return &lifecycle.Resource[chunkSizeModel, *chunkSizeModel]{
		Name:             "chunk_size",
		Description:      "The chunk size of one collection, or the cluster's default.",
		SubjectAttribute: "size_mb",
		Timeout:          lifecycle.QuickTimeout,
		Upgraders:        []lifecycle.Upgrader{lifecycle.FromNested},
		NeededAtPlan:     []string{"size_mb"},
		Roles:            []string{"clusterManager", "clusterMonitor", "read"},
		Importable:       listChunkSizes,
		Attributes: map[string]schema.Attribute{
			"namespace": schema.StringAttribute{
				MarkdownDescription: "A sharded collection, as `database.collection`. Omit it to set the cluster's default.",
				Optional:            true,
				PlanModifiers:       attrs.RequiresReplace,
			},
			"size_mb": schema.Int64Attribute{
				MarkdownDescription: "The size in MB, from 1 to 1024.",
				Required:            true,
				Validators:          []validator.Int64{int64validator.Between(1, catalog.MaxChunkSizeMB)},
			},
		},
	}
}

type chunkSizeModel struct {
	lifecycle.Common
	attrs.Namespaced
	SizeMB types.Int64 `tfsdk:"size_mb"`
}

func (m *chunkSizeModel) ImportID() string {
	if m.Namespace.IsNull() {
		return clusterScope
	}
	return m.Namespaced.ImportID()
}

func (m *chunkSizeModel) ParseImportID(id string) error {
	if id == clusterScope {
		return nil
	}
	return m.SetNamespace(id)
}

func (m *chunkSizeModel) Validate() error { return m.CheckNamespace() }

func (m *chunkSizeModel) Refresh(ctx context.Context, client *mongo.Client) (bool, error) {
	now, err := client.ChunkSize(ctx, m.scope())
	m.SizeMB = types.Int64Value(now.MB)
	return now.MB != 0 || now.Unreadable, err
}

func (m *chunkSizeModel) Settings() (s plan.Settings) {
	s.Add(m.SizeMB.ValueInt64() != 0, "size_mb", "a chunk size of %d MB", m.SizeMB.ValueInt64())
	return s
}

func (m *chunkSizeModel) PlanApply(*chunkSizeModel) (mongo.Planner, error) {
	return m.resize(m.SizeMB.ValueInt64()), nil
}

func (m *chunkSizeModel) PlanDestroy() (mongo.Planner, error) { return m.resize(0), nil }

func (m *chunkSizeModel) resize(size int64) mongo.Planner {
	observe := func(ctx context.Context, client *mongo.Client) (catalog.ChunkSizeState, error) {
		return client.ChunkSize(ctx, m.scope(), mongo.Documents)
	}
	return lifecycle.PlanFrom(observe, func(now catalog.ChunkSizeState) (plan.Plan, error) { return planChunkSize(size, now), nil })
}

// scope is nil for the cluster.
func (m *chunkSizeModel) scope() *keyspace.Namespace {
	if m.Namespace.IsNull() {
		return nil
	}
	return new(m.Parsed())
}

func listChunkSizes(_ context.Context, _ *mongo.Client, inventory catalog.Inventory) (listing lifecycle.Listing) {
	listing.Add(inventory.ChunkSize.MB != 0, clusterScope)
	for _, c := range inventory.Sharded() {
		listing.Add(c.Sharding.ChunkSizeBytes != 0, c.Namespace.String())
	}
	return listing
}
