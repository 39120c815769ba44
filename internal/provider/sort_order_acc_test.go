//go:build !unit

package provider_test

import (
	"slices"
	"testing"

	"go.mongodb.org/mongo-driver/v2/bson"

	"github.com/mongoshard/terraform-provider-mongoshard/internal/keyspace"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/testing/acctest"
	. "github.com/mongoshard/terraform-provider-mongoshard/internal/testing/fixture"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/testing/keyspacetest"
)

func TestBoundOrderIsTheServers(t *testing.T) {
	c := Parallel(t)
	values, order := make([]bson.RawValue, 5000), make([]int, 5000)
	generator := keyspacetest.Value()
	for seed := range values {
		values[seed], order[seed] = generator.Example(seed), seed
	}
	c.Insert(Coll, len(values), func(i int) bson.D { return bson.D{{Key: "_id", Value: i}, {Key: "v", Value: values[i]}} })
	c.Run("TESTDB", `{"createIndexes":"c","indexes":[{"key":{"v":1,"_id":1},"name":"order"}]}`)

	slices.SortStableFunc(order, func(a, b int) int { return keyspace.CompareValues(values[a], values[b]) })
	sorted := c.Find(Coll, `{}`, `{"v":1,"_id":1}`)
	acctest.Equal(t, len(sorted), len(order))
	for place, document := range sorted {
		if theirs := document.Lookup("_id").AsInt64(); theirs != int64(order[place]) {
			t.Fatalf("at place %d the server has %s, and CompareValues %s", place, values[theirs], values[order[place]])
		}
	}
}
