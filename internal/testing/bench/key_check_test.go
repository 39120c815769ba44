package bench

import (
	"fmt"
	"math/rand/v2"
	"strconv"
	"testing"
	"time"

	"github.com/google/uuid"
	"go.mongodb.org/mongo-driver/v2/bson"

	"github.com/mongoshard/terraform-provider-mongoshard/internal/testing/acctest"
)

func keyConfig(collection, field string) string {
	return fmt.Sprintf(`
resource "mongoshard_collection" "it" {
  namespace           = "TESTDB.%s"
  key                 = [{ field = %q }]
  initial_zone_ranges = {}
}`, collection, field)
}

// withFields is a document with an integer key, a counter, and other fields up to the given number.
func withFields(fields int, id any, i int) bson.D {
	document := bson.D{{Key: "_id", Value: id}, {Key: "customer", Value: rand.Int32N(200_000)}, {Key: "n", Value: i}}
	for field := len(document); field < fields; field++ {
		values := []any{rand.Int32N(1 << field), strconv.Itoa(rand.IntN(1 << field)), rand.Float64(), time.Unix(1.7e9+int64(i), 0)}
		document = append(document, bson.E{Key: fmt.Sprint("f", field), Value: values[field%len(values)]})
	}
	return document
}

// onAMillion runs measure for each kind of _id, with the time of a plan that judges one key.
func onAMillion(b *testing.B, fields int, measure func(b *testing.B, c *acctest.Cluster, oneKey time.Duration)) {
	b.Helper()
	for name, id := range map[string]func() any{
		"ObjectId": func() any { return bson.NewObjectID() },
		"string":   func() any { return uuid.NewString() },
	} {
		b.Run(name, func(b *testing.B) {
			c := fresh(b)
			c.Insert("TESTDB.big", 1_000_000, func(i int) bson.D { return withFields(fields, id(), i) })
			c.Run("TESTDB", `{"createIndexes":"big","indexes":[{"key":{"customer":1},"name":"customer"}]}`)
			// Only the data shows this fault, so the plan that is timed does sample.
			w := direct(c)
			w.Write(keyConfig("big", "n")).Fail("plan").Has("monotonic")
			w.Write(keyConfig("big", "customer"))
			fmt.Printf("\n  1,000,000 documents of %d fields, with %s ids\n", fields, name)
			measure(b, c, median(func() { w.Run("plan") }))
		})
	}
}

func BenchmarkKeyCheck(b *testing.B) {
	onAMillion(b, 3, func(_ *testing.B, c *acctest.Cluster, oneKey time.Duration) {
		far := distant(c, farAway).Write(keyConfig("big", "customer"))
		ratio("key check: a plan with 20 ms of latency / with none", median(func() { far.Run("plan") }), oneKey, "at most 2")
		if !c.AtLeast(7, 0) {
			figure("key check: analyzeShardKey / plan", "needs MongoDB 7.0", "")
			return
		}
		analyze := median(func() { c.Admin(`{"analyzeShardKey":"TESTDB.big","key":{"customer":1},"readWriteDistribution":false}`) })
		ratio("key check: analyzeShardKey / plan", analyze, oneKey, "at least 5")
	})
}

func BenchmarkKeyAdvice(b *testing.B) {
	onAMillion(b, 30, func(b *testing.B, c *acctest.Cluster, oneKey time.Duration) {
		b.Helper()
		w := direct(c).Write(`data "mongoshard_key_advice" "it" { namespace = "TESTDB.big" }`)
		ratio("key advice / a plan that judges one key", median(func() { w.Run("plan") }), oneKey, "at most 3")
		figure("key advice: provider's memory", peakMemory(b, w, "plan"), "under 150 MB")
	})
}
