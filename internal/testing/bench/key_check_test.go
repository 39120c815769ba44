package bench

import (
	"fmt"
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

func BenchmarkKeyCheck(b *testing.B) {
	c := acctest.Shared(b)
	planOn := func(collection string, documents int) time.Duration {
		c.Insert("TESTDB."+collection, documents, func(i int) bson.D {
			return bson.D{{Key: "customer", Value: uuid.NewString()}, {Key: "n", Value: i}}
		})
		// Only the data shows this fault, so the plan that is timed does sample.
		w := direct(c)
		w.Write(keyConfig(collection, "n")).Fail("plan").Has("monotonic")
		w.Write(keyConfig(collection, "customer"))
		return median(func() { w.Run("plan") })
	}
	small, big := planOn("small", 100_000), planOn("big", 1_000_000)
	ratio("key check: plan on 1,000,000 documents / on 100,000", big, small, "under 2")
	far := distant(c, farAway).Write(keyConfig("big", "customer"))
	ratio("key check: the same plan with 20 ms of latency / with none", median(func() { far.Run("plan") }), big, "")
	if !c.AtLeast(7, 0) {
		figure("key check: analyzeShardKey / plan", "needs MongoDB 7.0", "")
		return
	}
	c.Run("TESTDB", `{"createIndexes":"big","indexes":[{"key":{"customer":1},"name":"customer"}]}`)
	analyze := median(func() { c.Admin(`{"analyzeShardKey":"TESTDB.big","key":{"customer":1}}`) })
	ratio("key check: analyzeShardKey / plan, on 1,000,000 documents", analyze, big, "at least 5")
}
