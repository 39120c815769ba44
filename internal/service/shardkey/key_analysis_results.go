package shardkey

import (
	"github.com/hashicorp/terraform-plugin-framework/datasource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/mongoshard/terraform-provider-mongoshard/internal/attrs"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/keycheck"
)

type keyAnalysisResults struct {
	Verdict       types.String       `tfsdk:"verdict"`
	Findings      []keyFindingModel  `tfsdk:"findings"`
	SuggestedKeys [][]keyFieldModel  `tfsdk:"suggested_keys"`
	Scorecard     *scorecardModel    `tfsdk:"scorecard"`
	Sample        *measurementsModel `tfsdk:"sample"`
	Forecast      *forecastModel     `tfsdk:"forecast"`
	Routing       *routingModel      `tfsdk:"routing"`
}

type keyFindingModel struct {
	Rule     keycheck.Rule     `tfsdk:"rule"`
	Severity keycheck.Severity `tfsdk:"severity"`
	Message  string            `tfsdk:"message"`
}

type scorecardModel struct {
	Cardinality       keycheck.Grade `tfsdk:"cardinality"`
	WriteDistribution keycheck.Grade `tfsdk:"write_distribution"`
	QueryIsolation    keycheck.Grade `tfsdk:"query_isolation"`
	Reliability       keycheck.Grade `tfsdk:"reliability"`
	IndexLocality     keycheck.Grade `tfsdk:"index_locality"`
}

type measurementsModel struct {
	Documents      int      `tfsdk:"documents"`
	DistinctValues int      `tfsdk:"distinct_values"`
	TopValueShare  float64  `tfsdk:"top_value_share"`
	Correlation    *float64 `tfsdk:"correlation"`
}

type routingModel struct {
	Reads  routesModel `tfsdk:"reads"`
	Writes routesModel `tfsdk:"writes"`
}

type routesModel struct {
	Sampled       int64   `tfsdk:"sampled"`
	SingleShard   float64 `tfsdk:"single_shard"`
	MultiShard    float64 `tfsdk:"multi_shard"`
	ScatterGather float64 `tfsdk:"scatter_gather"`
}

// resultsOf gives empty lists, not null ones, so that a configuration can always loop over them.
func resultsOf(judged keycheck.Report, sampled int, unread bool) keyAnalysisResults {
	scorecard := scorecardModel(judged.Scorecard)
	results := keyAnalysisResults{
		Verdict: types.StringValue(string(judged.Verdict)), Scorecard: &scorecard,
		Findings: []keyFindingModel{}, SuggestedKeys: attrs.Mapped(judged.SuggestedKeys(), keyFieldsOf), Forecast: forecastOf(judged.Forecast),
	}
	for _, f := range judged.Findings {
		results.Findings = append(results.Findings, keyFindingModel{f.Rule, f.Severity, f.Message()})
	}
	if unread {
		results.Findings = append(results.Findings, keyFindingModel{"not_checked", keycheck.Warning, unreadDetail})
		if !judged.Rejected() {
			results.Verdict = types.StringValue(string(keycheck.Caution))
		}
	}
	if m := judged.Measured; m != nil {
		results.Sample = &measurementsModel{sampled, m.DistinctValues, m.TopValueShare, m.Correlation}
	}
	return results
}

func keyAnalysisResultAttributes() map[string]schema.Attribute {
	type attributes = map[string]schema.Attribute
	routes := attributes{
		"sampled":        attrs.CountOutput("How many the server has sampled. If none, the shares are 0."),
		"single_shard":   attrs.FractionOutput("The share, from 0 to 1, that would go to one shard."),
		"multi_shard":    attrs.FractionOutput("The share that would go to several shards."),
		"scatter_gather": attrs.FractionOutput("The share that would go to every shard."),
	}
	return attributes{
		"verdict":  attrs.TextOutput(verdicts),
		"forecast": forecastAttribute(),
		"findings": attrs.ListOutput("What is wrong with the key.", attributes{
			"rule":     attrs.TextOutput("`invalid`, " + codeList(keycheck.Waivable) + ", or `not_checked` if the provider's user may not read the collection."),
			"severity": attrs.TextOutput("`error` or `warning`."),
			"message":  attrs.TextOutput("The evidence, what would go wrong, and a better key."),
		}),
		"suggested_keys": schema.ListAttribute{
			MarkdownDescription: "Better keys, each in the form that `key` takes.",
			Computed:            true,
			ElementType:         keyOutput("").GetType(),
		},
		"scorecard": attrs.ObjectOutput("Each side of the key as `good`, `caution`, `poor` or `unknown`.", attributes{
			"cardinality":        attrs.TextOutput("Whether chunks can keep splitting."),
			"write_distribution": attrs.TextOutput("Whether inserts reach all shards."),
			"query_isolation":    attrs.TextOutput("Whether the declared `queries` reach few shards."),
			"reliability":        attrs.TextOutput("Whether the loss of one shard leaves most users untouched."),
			"index_locality":     attrs.TextOutput("Whether inserts touch a small part of the key's index."),
		}),
		"sample": attrs.ObjectOutput("The key's figures in the sample. Null if there were too few documents to tell.", attributes{
			"documents":       attrs.CountOutput("How many documents were sampled."),
			"distinct_values": attrs.CountOutput("How many values of the whole key they have."),
			"top_value_share": attrs.FractionOutput("The share of them, from 0 to 1, with the most common value."),
			"correlation":     attrs.FractionOutput("From -1 to 1, how the first field goes with the order of insertion. Null if the sample cannot say."),
		}),
		"routing": attrs.ObjectOutput("Where the server's sampled queries would go under the key. Null without `analyze_queries`, "+
			"and where the server cannot say: an empty collection, a time series, or a key with under 100 values.", attributes{
			"reads":  attrs.ObjectOutput("Reads.", routes),
			"writes": attrs.ObjectOutput("Writes.", routes),
		}),
	}
}
