package collection

import (
	"slices"

	"go.mongodb.org/mongo-driver/v2/bson"

	"github.com/mongoshard/terraform-provider-mongoshard/internal/catalog"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/plan"
)

// Granularities lists a time series' granularities. The server can only go up the list.
var Granularities = []string{"seconds", "minutes", "hours"}

// alignTimeSeries makes the one change that the server allows in place, and refuses others.
func alignTimeSeries(p *plan.Plan, wanted collectionSpec, now catalog.CollectionState) error {
	want, have := wanted.TimeSeries, now.TimeSeries
	summary := "Cannot change timeseries on " + now.Namespace.String()
	switch {
	case want == nil && have == nil:
		return nil
	case have == nil:
		return plan.Refuse("timeseries", summary, "It is not a time series, and the server cannot convert it. Remove timeseries, or use a new namespace.")
	case want == nil || want.TimeField != have.TimeField || want.MetaField != have.MetaField:
		return plan.Refuse("timeseries", summary,
			"It is a time series with time_field = %q and meta_field = %q, which the server cannot change. Give those in timeseries, or use a new namespace.",
			have.TimeField, have.MetaField)
	case want.Granularity == "" || want.Granularity == have.Granularity:
		return nil
	case have.Granularity == "":
		return plan.Refuse("timeseries", summary, "It has a bucket span of its own in place of a granularity. Omit granularity.")
	case slices.Index(Granularities, want.Granularity) < slices.Index(Granularities, have.Granularity):
		return plan.Refuse("timeseries", summary, "Its granularity is %q, and the server can only make it coarser. Give that value, or omit granularity.", have.Granularity)
	}
	p.Then(modifyCollection(now.Namespace, "coarsen the time series", plan.Field("timeseries", bson.D{plan.Field("granularity", want.Granularity)})).
		WithWarning("The granularity of "+now.Namespace.String()+" cannot be lowered again", "New buckets will use %q. Existing buckets stay as they are.", want.Granularity))
	return nil
}
