package insight

import (
	"context"

	"github.com/hashicorp/terraform-plugin-framework/datasource"
	"github.com/hashicorp/terraform-plugin-framework/datasource/schema"

	"github.com/mongoshard/terraform-provider-mongoshard/internal/attrs"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/keyspace"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/lifecycle"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/plan"
)

func newDistribution() datasource.DataSource {
	return &lifecycle.DataSource[attrs.Namespaced, distributionModel]{
		Name:        "distribution",
		Fetch:       readDistribution,
		Description: "How a sharded collection lies over the shards. It comes from the catalog and the shards' statistics, and scans no documents.",
		Attributes: map[string]schema.Attribute{
			"namespace": schema.StringAttribute{MarkdownDescription: "The collection, as `database.collection`.", Required: true},
			"shards": attrs.ListOutput("Every shard, in name order.", map[string]schema.Attribute{
				"name":              attrs.TextOutput("The shard's name."),
				"chunks":            attrs.CountOutput("Its chunks of the collection."),
				"documents":         attrs.CountOutput("The documents that it owns. For a time series, the buckets."),
				"bytes":             attrs.CountOutput("Their size before compression."),
				"orphans":           attrs.CountOutput("Documents that have moved away and are yet to be deleted."),
				"reclaimable_bytes": attrs.CountOutput("Space on disk that deleted documents have left free."),
			}),
			"balanced":         attrs.FlagOutput("Whether the balancer has nothing to do for the collection."),
			"jumbo_chunks":     attrs.CountOutput("Chunks that are too large to move and cannot be split."),
			"misplaced_chunks": attrs.CountOutput("Chunks that are wholly or partly outside their zone."),
			"chart":            attrs.TextOutput("A text bar chart of each shard's part of the bytes."),
		},
	}
}

type distributionModel struct {
	Namespace       string       `tfsdk:"namespace"`
	Shards          []shareModel `tfsdk:"shards"`
	Balanced        bool         `tfsdk:"balanced"`
	JumboChunks     int64        `tfsdk:"jumbo_chunks"`
	MisplacedChunks int64        `tfsdk:"misplaced_chunks"`
	Chart           string       `tfsdk:"chart"`
}

type shareModel struct {
	Name             string `tfsdk:"name"`
	Chunks           int64  `tfsdk:"chunks"`
	Documents        int64  `tfsdk:"documents"`
	Bytes            int64  `tfsdk:"bytes"`
	Orphans          int64  `tfsdk:"orphans"`
	ReclaimableBytes int64  `tfsdk:"reclaimable_bytes"`
}

func readDistribution(ctx context.Context, shared *lifecycle.Run, config attrs.Namespaced) (distributionModel, error) {
	namespace, err := keyspace.ParseNamespace(config.Namespace.ValueString())
	if err != nil {
		return distributionModel{}, plan.Invalid("namespace", err)
	}
	client, err := shared.Connected()
	if err != nil {
		return distributionModel{}, err
	}
	found, err := client.Distribution(ctx, namespace)
	model := distributionModel{
		Namespace: namespace.String(), Balanced: found.Balanced, Chart: found.Chart(),
		JumboChunks: found.Total().Jumbo, MisplacedChunks: found.Total().Misplaced,
	}
	for _, s := range found.Shares {
		model.Shards = append(model.Shards, shareModel{s.Shard, s.Chunks, s.Documents, s.Bytes, s.Orphans, s.Reclaimable})
	}
	return model, err
}
