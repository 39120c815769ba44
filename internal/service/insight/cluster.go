package insight

import (
	"context"

	"github.com/hashicorp/terraform-plugin-framework/datasource"
	"github.com/hashicorp/terraform-plugin-framework/datasource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/mongoshard/terraform-provider-mongoshard/internal/attrs"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/catalog"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/health"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/lifecycle"
)

func newCluster() datasource.DataSource {
	return &lifecycle.DataSource[types.Object, clusterModel]{
		Name:        "cluster",
		Fetch:       readCluster,
		Description: "What a cluster holds, and what is wrong with it.",
		Attributes: map[string]schema.Attribute{
			"version": attrs.TextOutput("The release of the mongos that answered."),
			"shards": attrs.ListOutput("The shards, in name order.", map[string]schema.Attribute{
				"name":     attrs.TextOutput("The shard's name."),
				"hosts":    attrs.TextOutput("Its replica set and visible members."),
				"zones":    attrs.NamesOutput("Its zones."),
				"draining": attrs.FlagOutput("Whether it is being removed."),
			}),
			"zones": attrs.ListOutput("The zones, in name order.", map[string]schema.Attribute{
				"name":   attrs.TextOutput("The zone's name."),
				"shards": attrs.NamesOutput("Its shards."),
			}),
			"collections": attrs.ListOutput("The sharded collections, in name order.", map[string]schema.Attribute{
				"namespace": attrs.TextOutput("The collection."),
				"key":       attrs.TextOutput("Its shard key, such as `{ region: 1, _id: hashed }`."),
				"balancing": attrs.FlagOutput("Whether the balancer may move its data."),
			}),
			"balancer": schema.SingleNestedAttribute{MarkdownDescription: "The balancer's state.", Computed: true, Attributes: map[string]schema.Attribute{
				"enabled":    attrs.FlagOutput("Whether it is started."),
				"auto_merge": attrs.FlagOutput("Whether the auto-merger is on."),
				"windows":    attrs.NamesOutput("When it may run, such as `23:00 to 06:00`. None means always."),
			}},
			"findings": attrs.ListOutput("What to look into.", map[string]schema.Attribute{
				"rule":     attrs.TextOutput("The rule's name."),
				"severity": attrs.TextOutput("`error`, `warning`, or `unchecked` if a missing privilege or route kept the rule from being applied."),
				"message":  attrs.TextOutput("What was found, and the remedy."),
			}),
			"import_ids": schema.MapAttribute{
				MarkdownDescription: "For each resource type, the IDs of everything that can be imported.",
				Computed:            true,
				ElementType:         types.ListType{ElemType: types.StringType},
			},
		},
	}
}

type clusterModel struct {
	Version     string              `tfsdk:"version"`
	Shards      []shardSummary      `tfsdk:"shards"`
	Zones       []zoneSummary       `tfsdk:"zones"`
	Collections []collectionSummary `tfsdk:"collections"`
	Balancer    balancerSummary     `tfsdk:"balancer"`
	Findings    []healthFinding     `tfsdk:"findings"`
	ImportIDs   map[string][]string `tfsdk:"import_ids"`
}

type shardSummary struct {
	Name     string   `tfsdk:"name"`
	Hosts    string   `tfsdk:"hosts"`
	Zones    []string `tfsdk:"zones"`
	Draining bool     `tfsdk:"draining"`
}

type zoneSummary struct {
	Name   string   `tfsdk:"name"`
	Shards []string `tfsdk:"shards"`
}

type collectionSummary struct {
	Namespace string `tfsdk:"namespace"`
	Key       string `tfsdk:"key"`
	Balancing bool   `tfsdk:"balancing"`
}

type balancerSummary struct {
	Enabled   bool     `tfsdk:"enabled"`
	AutoMerge bool     `tfsdk:"auto_merge"`
	Windows   []string `tfsdk:"windows"`
}

type healthFinding struct {
	Rule     string `tfsdk:"rule"`
	Severity string `tfsdk:"severity"`
	Message  string `tfsdk:"message"`
}

func readCluster(ctx context.Context, shared *lifecycle.Run, _ types.Object) (clusterModel, error) {
	client, err := shared.Connected()
	if err != nil {
		return clusterModel{}, err
	}
	survey, err := observeSurvey(ctx, client)
	if err != nil {
		return clusterModel{}, err
	}
	version, err := client.Version(ctx)
	balancer := survey.Balancer
	model := clusterModel{
		Version: version.String(),
		Shards: attrs.Mapped(survey.Topology, func(s catalog.Shard) shardSummary {
			return shardSummary{s.Name, s.Host, append([]string{}, s.Zones()...), s.Draining}
		}),
		Zones: attrs.Mapped(survey.Topology.Zones(), func(zone string) zoneSummary { return zoneSummary{zone, survey.Topology.InZone(zone).Names()} }),
		Collections: attrs.Mapped(survey.Sharded(), func(c catalog.CollectionState) collectionSummary {
			return collectionSummary{c.Namespace.String(), c.Sharding.Key.String(), !c.Sharding.Paused}
		}),
		Balancer: balancerSummary{
			Enabled: !balancer.Stopped, AutoMerge: balancer.HasAutoMerger && !balancer.AutoMergeOff,
			Windows: attrs.Mapped(append(balancer.Window, balancer.DayWindows...), catalog.Window.String),
		},
		Findings:  attrs.Mapped(health.Findings(survey), func(f health.Finding) healthFinding { return healthFinding(f) }),
		ImportIDs: make(map[string][]string),
	}
	for resource, listing := range shared.Listings(ctx, survey.Inventory) {
		model.ImportIDs[resource] = append([]string{}, listing.IDs...)
	}
	return model, err
}
