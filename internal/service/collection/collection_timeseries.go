package collection

import (
	"github.com/hashicorp/terraform-plugin-framework-validators/stringvalidator"
	"github.com/hashicorp/terraform-plugin-framework/attr"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/schema/validator"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/mongoshard/terraform-provider-mongoshard/internal/attrs"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/keyspace"
)

var timeSeriesTypes = map[string]attr.Type{"time_field": types.StringType, "meta_field": types.StringType, "granularity": types.StringType}

func timeSeriesAttribute() schema.Attribute {
	return schema.SingleNestedAttribute{
		MarkdownDescription: "Makes, or describes, a time series. Keys and bounds use these field names, never those of the buckets.",
		Optional:            true,
		Attributes: map[string]schema.Attribute{
			"time_field": schema.StringAttribute{MarkdownDescription: "The field that holds each measurement's time.", Required: true},
			"meta_field": schema.StringAttribute{MarkdownDescription: "The field that names each measurement's source.", Optional: true, Validators: attrs.NotEmpty},
			"granularity": schema.StringAttribute{
				MarkdownDescription: "`seconds`, `minutes` or `hours`. It can only become coarser. If omitted, it is left as it is.",
				Optional:            true,
				Validators:          []validator.String{stringvalidator.OneOf(Granularities...)},
			},
		},
	}
}

func timeSeriesOf(object types.Object) *keyspace.TimeSeries {
	if object.IsNull() {
		return nil
	}
	f := attrs.FieldsOf(object)
	return &keyspace.TimeSeries{TimeField: f.Text("time_field"), MetaField: f.Text("meta_field"), Granularity: f.Text("granularity")}
}

func refreshedTimeSeries(prior types.Object, series *keyspace.TimeSeries) types.Object {
	if series == nil {
		return types.ObjectNull(timeSeriesTypes)
	}
	granularity := series.Granularity
	if earlier := timeSeriesOf(prior); earlier != nil && earlier.Granularity == "" {
		granularity = ""
	}
	return types.ObjectValueMust(timeSeriesTypes, attrs.Fields{
		"time_field":  types.StringValue(series.TimeField),
		"meta_field":  attrs.TextOrNull(series.MetaField),
		"granularity": attrs.TextOrNull(granularity),
	})
}
