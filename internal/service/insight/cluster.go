package insight

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/datasource"
	"github.com/hashicorp/terraform-plugin-framework/datasource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/mongoshard/terraform-provider-mongoshard/internal/attrs"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/catalog"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/health"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/keyspace"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/lifecycle"
)

var (
	bytesOutput     = attrs.CountOutput("The size of its documents before compression, without orphans. Null if it could not be read.")
	documentsOutput = attrs.CountOutput("How many documents it has. For a time series, the buckets. Null if it could not be read.")
)

func newCluster() datasource.DataSource {
	return &lifecycle.DataSource[struct{}, clusterModel]{
		Name:        "cluster",
		Fetch:       readCluster,
		Description: "What a cluster holds, and what is wrong with it.",
		Attributes: map[string]schema.Attribute{
			"version":                       attrs.TextOutput("The release of the mongos that answered."),
			"feature_compatibility_version": attrs.TextOutput("Such as `8.0`. Null if it could not be read."),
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
				"bytes":     bytesOutput,
				"documents": documentsOutput,
			}),
			"unsharded_collections": attrs.ListOutput("The other collections, in name order.", map[string]schema.Attribute{
				"namespace": attrs.TextOutput("The collection."),
				"shard":     attrs.TextOutput("The shard that holds it."),
				"bytes":     bytesOutput,
				"documents": documentsOutput,
			}),
			"operations": attrs.ListOutput("Long work that the cluster has begun or owes.", map[string]schema.Attribute{
				"kind":     attrs.TextOutput("`drain`, `reshard`, `migration` or `index_build`."),
				"subject":  attrs.TextOutput("The shard that is draining, or else the collection."),
				"progress": attrs.TextOutput("How far it has come."),
				"reason":   attrs.TextOutput("Why it is stuck, such as a stopped balancer. Null if it is not."),
			}),
			"balancer": schema.SingleNestedAttribute{MarkdownDescription: "The balancer's state.", Computed: true, Attributes: map[string]schema.Attribute{
				"enabled":    attrs.FlagOutput("Whether it is started."),
				"auto_merge": attrs.FlagOutput("Whether the auto-merger is on."),
				"windows":    attrs.NamesOutput("When it may run, such as `23:00 to 06:00`. None means always."),
			}},
			"findings": attrs.ListOutput("What to look into.", map[string]schema.Attribute{
				"rule":     attrs.TextOutput("The rule's name."),
				"severity": attrs.TextOutput("`error` (act now), `warning`, or `unchecked` if a missing privilege or route kept the rule from being applied."),
				"subject":  attrs.TextOutput("The collection or shard that it is about, if there is one."),
				"message":  attrs.TextOutput("What was found, and the remedy."),
			}),
			"import_omissions": attrs.NamesOutput("What `import_ids` leaves out, and why."),
			"import_ids": schema.MapAttribute{
				MarkdownDescription: "For each resource type, the IDs of everything that can be imported.",
				Computed:            true,
				ElementType:         types.ListType{ElemType: types.StringType},
			},
		},
	}
}

type clusterModel struct {
	Version         string              `tfsdk:"version"`
	Shards          []shardSummary      `tfsdk:"shards"`
	Zones           []zoneSummary       `tfsdk:"zones"`
	Collections     []collectionSummary `tfsdk:"collections"`
	FCV             types.String        `tfsdk:"feature_compatibility_version"`
	Unsharded       []unshardedSummary  `tfsdk:"unsharded_collections"`
	Operations      []operationSummary  `tfsdk:"operations"`
	Balancer        balancerSummary     `tfsdk:"balancer"`
	Findings        []healthFinding     `tfsdk:"findings"`
	ImportOmissions []string            `tfsdk:"import_omissions"`
	ImportIDs       map[string][]string `tfsdk:"import_ids"`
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
	sizeSummary
}

type unshardedSummary struct {
	Namespace string `tfsdk:"namespace"`
	Shard     string `tfsdk:"shard"`
	sizeSummary
}

type sizeSummary struct {
	Bytes     *int64 `tfsdk:"bytes"`
	Documents *int64 `tfsdk:"documents"`
}

func sizeOf(survey health.Survey, namespace keyspace.Namespace) sizeSummary {
	held, known := survey.Sizes.Value[namespace]
	if !known {
		return sizeSummary{}
	}
	return sizeSummary{new(held.Total().Bytes), new(held.Total().Documents)}
}

type operationSummary struct {
	Kind     health.Kind  `tfsdk:"kind"`
	Subject  string       `tfsdk:"subject"`
	Progress string       `tfsdk:"progress"`
	Reason   types.String `tfsdk:"reason"`
}

type balancerSummary struct {
	Enabled   bool     `tfsdk:"enabled"`
	AutoMerge bool     `tfsdk:"auto_merge"`
	Windows   []string `tfsdk:"windows"`
}

type healthFinding struct {
	Rule     string          `tfsdk:"rule"`
	Severity health.Severity `tfsdk:"severity"`
	Subject  types.String    `tfsdk:"subject"`
	Message  string          `tfsdk:"message"`
}

func readCluster(ctx context.Context, shared *lifecycle.Run, _ struct{}) (clusterModel, error) {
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
			return collectionSummary{c.Namespace.String(), c.Sharding.Key.String(), !c.Sharding.Paused, sizeOf(survey, c.Namespace)}
		}),
		FCV: attrs.TextOrNull(survey.FCV.Value),
		Unsharded: attrs.Mapped(survey.Unsharded(), func(namespace keyspace.Namespace) unshardedSummary {
			return unshardedSummary{namespace.String(), survey.HomeOf(namespace), sizeOf(survey, namespace)}
		}),
		Operations: attrs.Mapped(health.Operations(survey), func(o health.Operation) operationSummary {
			return operationSummary{o.Kind, o.Subject, o.Progress, attrs.TextOrNull(o.Stuck)}
		}),
		Balancer: balancerSummary{
			Enabled: !balancer.Stopped, AutoMerge: balancer.HasAutoMerger && !balancer.AutoMergeOff,
			Windows: survey.Windows(),
		},
		Findings: attrs.Mapped(health.Findings(survey), func(f health.Finding) healthFinding {
			return healthFinding{f.Rule, f.Severity, attrs.TextOrNull(cmp.Or(f.Collection, f.Shard)), f.Message}
		}),
		ImportOmissions: []string{},
		ImportIDs:       make(map[string][]string),
	}
	ctx, cancel := limitedInOutage(ctx, &survey)
	defer cancel()
	for resource, listing := range shared.Listings(ctx, survey.Inventory) {
		model.ImportIDs[resource] = append([]string{}, listing.IDs...)
		if listing.Incomplete != nil {
			model.ImportOmissions = append(model.ImportOmissions, strings.Split(listing.Incomplete.Error(), "\n")...)
		}
	}
	slices.Sort(model.ImportOmissions)
	model.ImportOmissions = slices.Compact(model.ImportOmissions)
	return model, err
}
