package keyspace_test

import (
	"testing"

	"github.com/mongoshard/terraform-provider-mongoshard/internal/keyspace"
)

// The outcomes are those of MongoDB 6.0 to 8.3.
func TestPartialFilters(t *testing.T) {
	series := &keyspace.TimeSeries{TimeField: "t", MetaField: "m"}
	for text, want := range map[string]struct{ allowed, inSeries bool }{
		`{"a":{"$gt":1,"$lt":5},"b":{"$in":[1,2]}}`:                            {true, true},
		`{"$or":[{"$and":[{"$or":[{"a":1},{"b":2}]},{"c":1}]},{"d":1}]}`:       {true, true},
		`{"$or":[{"$and":[{"$or":[{"a":1,"z":1},{"b":2}]},{"c":1}]},{"d":1}]}`: {false, true},
		`{"y":1,"$or":[{"$and":[{"$or":[{"a":1},{"b":2}]},{"c":1}]},{"d":1}]}`: {false, true},
		`{"m":{"$type":"string"},"a":{"$exists":true}}`:                        {true, true},
		`{"a":{"$type":"string"}}`:                                             {true, false},
		`{"a":{"x":1}}`:                                                        {true, false},
		`{"t":{"$gt":1}}`:                                                      {true, false},
		`{"a":{"$ne":null}}`:                                                   {false, false},
		`{"a":{"$exists":false}}`:                                              {false, true},
		`{"$nor":[{"a":1}]}`:                                                   {false, true},
	} {
		filter, err := keyspace.ParseDocument(text)
		if err != nil {
			t.Fatal(err)
		}
		if err := keyspace.CheckPartialFilter(filter); (err == nil) != want.allowed {
			t.Errorf("%s: %v", text, err)
		}
		if err := series.CheckPartialFilter(filter); want.allowed && (err == nil) != want.inSeries {
			t.Errorf("%s in a time series: %v", text, err)
		}
	}
}
