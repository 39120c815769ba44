package provider

import (
	"context"

	"github.com/hashicorp/terraform-plugin-framework-validators/int64validator"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/schema/validator"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/mongoshard/terraform-provider-mongoshard/internal/change"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/cluster"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/keyspace"
)

func newChunkSize() resource.Resource {
	return &lifecycle[chunkSizeModel, *chunkSizeModel]{
		name:             "chunk_size",
		description:      "The chunk size of one collection, or the cluster's default.",
		subjectAttribute: "size_mb",
		timeout:          quickTimeout,
		attributes: map[string]schema.Attribute{
			"namespace": schema.StringAttribute{
				MarkdownDescription: "A sharded collection, as `database.collection`. Omit it to set the cluster's default.",
				Optional:            true,
				PlanModifiers:       identifying,
			},
			"size_mb": schema.Int64Attribute{
				MarkdownDescription: "The size in MB, from 1 to 1024.",
				Required:            true,
				Validators:          []validator.Int64{int64validator.Between(1, change.MaxChunkSizeMB)},
			},
		},
	}
}

type chunkSizeModel struct {
	common
	namespaced
	SizeMB types.Int64 `tfsdk:"size_mb"`
}

func (m *chunkSizeModel) ImportID() string {
	if m.Namespace.IsNull() {
		return change.ClusterScope
	}
	return m.namespaced.ImportID()
}

func (m *chunkSizeModel) Identify(id string) error {
	if id == change.ClusterScope {
		return nil
	}
	return m.setNamespace(id)
}

func (m *chunkSizeModel) Validate() error { return m.checkNamespace() }

func (m *chunkSizeModel) Refresh(ctx context.Context, client *cluster.Client) (bool, error) {
	now, err := client.ChunkSize(ctx, m.scope())
	m.SizeMB = types.Int64Value(now.MB)
	return now.MB != 0 || now.Unreadable, err
}

func (m *chunkSizeModel) Apply(prior *chunkSizeModel) (cluster.Planner, error) {
	return m.resize(m.SizeMB.ValueInt64(), prior), nil
}

func (m *chunkSizeModel) Destroy() (cluster.Planner, error) { return m.resize(0, m), nil }

func (m *chunkSizeModel) resize(size int64, prior *chunkSizeModel) cluster.Planner {
	var seen *int64
	if prior != nil {
		seen = prior.SizeMB.ValueInt64Pointer()
	}
	observe := func(ctx context.Context, client *cluster.Client) (change.ChunkSizeState, error) {
		return client.ChunkSize(ctx, m.scope(), cluster.Documents)
	}
	return planFrom(observe, func(now change.ChunkSizeState) (change.Plan, error) { return change.ChunkSize(size, seen, now) })
}

// scope is nil for the cluster.
func (m *chunkSizeModel) scope() *keyspace.Namespace {
	if m.Namespace.IsNull() {
		return nil
	}
	return new(m.namespace())
}
