package provider

import (
	"context"

	"github.com/hashicorp/terraform-plugin-framework/datasource"
	"github.com/hashicorp/terraform-plugin-framework/datasource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/mongoshard/terraform-provider-mongoshard/internal/change"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/health"
)

func newCluster() datasource.DataSource {
	return &reader[types.Object, clusterModel]{name: "cluster", read: readCluster, schema: schema.Schema{
		MarkdownDescription: "What a cluster holds, and what is wrong with it.",
		Attributes: map[string]schema.Attribute{
			"version": textOutput("The release of the mongos that answered."),
			"shards": listOutput("The shards, in name order.", map[string]schema.Attribute{
				"name":     textOutput("The shard's name."),
				"hosts":    textOutput("Its replica set and visible members."),
				"zones":    namesOutput("Its zones."),
				"draining": flagOutput("Whether it is being removed."),
			}),
			"zones": listOutput("The zones, in name order.", map[string]schema.Attribute{
				"name":   textOutput("The zone's name."),
				"shards": namesOutput("Its shards."),
			}),
			"collections": listOutput("The sharded collections, in name order.", map[string]schema.Attribute{
				"namespace": textOutput("The collection."),
				"key":       textOutput("Its shard key, such as `{ region: 1, _id: hashed }`."),
				"balancing": flagOutput("Whether the balancer may move its data."),
			}),
			"balancer": schema.SingleNestedAttribute{MarkdownDescription: "The balancer's state.", Computed: true, Attributes: map[string]schema.Attribute{
				"enabled":    flagOutput("Whether it is started."),
				"auto_merge": flagOutput("Whether the auto-merger is on."),
				"windows":    namesOutput("When it may run, such as `23:00 to 06:00`. None means always."),
			}},
			"findings": listOutput("What to look into.", map[string]schema.Attribute{
				"rule":     textOutput("The rule's name."),
				"severity": textOutput("`error`, `warning`, or `unchecked` if a missing privilege or route kept the rule from being applied."),
				"message":  textOutput("What was found, and the remedy."),
			}),
			"import_ids": schema.MapAttribute{
				MarkdownDescription: "For each resource type, the IDs of everything that can be imported.",
				Computed:            true,
				ElementType:         types.ListType{ElemType: types.StringType},
			},
		},
	}}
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

func readCluster(ctx context.Context, shared *run, _ types.Object) (clusterModel, error) {
	client, err := shared.connected()
	if err != nil {
		return clusterModel{}, err
	}
	survey, err := client.Survey(ctx)
	if err != nil {
		return clusterModel{}, err
	}
	version, err := client.Version(ctx)
	balancer := survey.Balancer
	model := clusterModel{
		Version: version.String(),
		Shards: mapped(survey.Topology, func(s change.Shard) shardSummary {
			return shardSummary{s.Name, s.Host, append([]string{}, s.Zones()...), s.Draining}
		}),
		Zones: mapped(survey.Topology.Zones(), func(zone string) zoneSummary { return zoneSummary{zone, survey.Topology.InZone(zone).Names()} }),
		Collections: mapped(survey.Sharded(), func(c change.CollectionState) collectionSummary {
			return collectionSummary{c.Namespace.String(), c.Sharding.Key.String(), !c.Sharding.Paused}
		}),
		Balancer: balancerSummary{
			Enabled: !balancer.Stopped, AutoMerge: balancer.HasAutoMerger && !balancer.AutoMergeOff,
			Windows: mapped(append(balancer.Window, balancer.DayWindows...), change.Window.String),
		},
		Findings:  mapped(health.Findings(survey), func(f health.Finding) healthFinding { return healthFinding(f) }),
		ImportIDs: make(map[string][]string),
	}
	for resource, ids := range importIDs(survey.Inventory) {
		model.ImportIDs[typeName+"_"+resource] = append([]string{}, ids...)
	}
	return model, err
}
