package shardkey

import (
	"github.com/hashicorp/terraform-plugin-framework/datasource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/mongoshard/terraform-provider-mongoshard/internal/attrs"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/keycheck"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/keyspace"
)

const verdicts = "`good`, `caution` (warnings only), `poor`, `invalid`, or `unknown` if nothing speaks for or against the key."

type forecastModel struct {
	BusiestWriteShare     *float64 `tfsdk:"busiest_write_share"`
	BusiestDataShare      float64  `tfsdk:"busiest_data_share"`
	LargestValueBytes     int64    `tfsdk:"largest_value_bytes"`
	SingleShardQueryShare *float64 `tfsdk:"single_shard_query_share"`
}

func forecastOf(f *keycheck.Forecast) *forecastModel {
	if f == nil {
		return nil
	}
	return &forecastModel{f.BusiestWriteShare, f.BusiestDataShare, f.LargestValueBytes, f.SingleShardQueryShare}
}

func forecastAttribute() schema.Attribute {
	return attrs.ObjectOutput("How the key would do, from a replay of the sample on a model of the cluster. Null if there are too few documents to tell.", map[string]schema.Attribute{
		"busiest_write_share": attrs.FractionOutput("Of the newest tenth of the documents, the share from 0 to 1 on the busiest shard, had the rest been spread evenly. " +
			"Null if the order of insertion is unknown."),
		"busiest_data_share":       attrs.FractionOutput("The share of all documents on the fullest shard, at best."),
		"largest_value_bytes":      attrs.CountOutput("The size of the largest chunk that cannot be split."),
		"single_shard_query_share": attrs.FractionOutput("The share of the queries that reach one shard. Null if none are known."),
	})
}

type keyFieldModel struct {
	Field  string     `tfsdk:"field"`
	Hashed types.Bool `tfsdk:"hashed"`
}

// keyFieldsOf is a key in the form that a key attribute takes.
func keyFieldsOf(key keyspace.Key) []keyFieldModel {
	return attrs.Mapped(key, func(field keyspace.Field) keyFieldModel {
		return keyFieldModel{field.Name, attrs.RefreshedFlag(types.BoolNull(), field.Hashed)}
	})
}

func keyOutput(description string) schema.ListAttribute {
	return schema.ListAttribute{MarkdownDescription: description, Computed: true, ElementType: attrs.Key("").NestedObject.Type()}
}
