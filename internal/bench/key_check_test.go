package bench

import (
	"fmt"
	"testing"
	"time"

	"github.com/google/uuid"
	"go.mongodb.org/mongo-driver/v2/bson"

	"github.com/mongoshard/terraform-provider-mongoshard/internal/acctest"
)

func BenchmarkKeyCheck(b *testing.B) {
	c := acctest.Shared(b)
	planOn := func(collection string, documents int) time.Duration {
		c.Insert("TESTDB."+collection, documents, func(i int) bson.D {
			return bson.D{{Key: "customer", Value: uuid.NewString()}, {Key: "n", Value: i}}
		})
		config := func(field string) string {
			return fmt.Sprintf(`
resource "mongoshard_collection" "it" {
  namespace           = "TESTDB.%s"
  key                 = [{ field = %q }]
  initial_zone_ranges = {}
}`, collection, field)
		}
		// Only the data shows this fault, so the plan that is timed does sample.
		w := direct(c)
		w.Write(config("n")).Fail("plan").Has("monotonic")
		w.Write(config("customer"))
		return median(func() { w.Run("plan") })
	}
	small, big := planOn("small", 100_000), planOn("big", 1_000_000)
	ratio("key check: plan on 1,000,000 documents / on 100,000", big, small, "under 2")
	if !c.AtLeast(7, 0) {
		figure("key check: analyzeShardKey / plan", "needs MongoDB 7.0", "")
		return
	}
	c.Run("TESTDB", `{"createIndexes":"big","indexes":[{"key":{"customer":1},"name":"customer"}]}`)
	analyze := median(func() { c.Admin(`{"analyzeShardKey":"TESTDB.big","key":{"customer":1}}`) })
	ratio("key check: analyzeShardKey / plan, on 1,000,000 documents", analyze, big, "at least 5")
}
