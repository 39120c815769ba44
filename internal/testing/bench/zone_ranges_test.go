package bench

import (
	"fmt"
	"strconv"
	"testing"

	"github.com/mongoshard/terraform-provider-mongoshard/internal/testing/acctest"
)

func rangesConfig(collection string, n int) string {
	return fmt.Sprintf(`
resource "mongoshard_zone_ranges" "it" {
  namespace = "TESTDB.%s"
  key       = [{ field = "tenant" }]
  ranges = { for i in flatten([for a in range(0, %[2]d, 1000) : range(a, min(a + 1000, %[2]d))]) :
    "r${i}" => { zone = "TESTDB", min = jsonencode({ tenant = i * 10 }), max = jsonencode({ tenant = i * 10 + 10 }) }
  }
}`, collection, n)
}

func BenchmarkZoneRanges(b *testing.B) {
	const n = 500
	c := fresh(b)
	c.Admin(`{"addShardToZone":"shard0","zone":"TESTDB"}`)
	sendInTurn := func(zone string) func() {
		return func() {
			for i := range n {
				c.Admin(fmt.Sprintf(`{"updateZoneKeyRange":"TESTDB.bare","min":{"tenant":%d},"max":{"tenant":%d},"zone":%s}`, i*10, i*10+10, zone))
			}
		}
	}
	one, many := direct(c).Write(rangesConfig("one", 1)), direct(c).Write(rangesConfig("many", n))
	one.Run("apply", "-auto-approve")

	ratio("500 ranges: apply / the same commands from a bare driver", timed(func() { many.Run("apply", "-auto-approve") }), timed(sendInTurn(`"TESTDB"`)), "at most 1.5")
	acctest.Equal(b, len(c.Ranges("TESTDB.many")), n)
	ratio("500 ranges: plan with no changes / that of one range", median(many.Settled), median(one.Settled), "at most 5")
	ratio("500 ranges: destroy / the same commands from a bare driver", timed(func() { many.Destroy() }), timed(sendInTurn("null")), "")

	for _, size := range []int{1, n} {
		w := c.Workspace().Write(rangesConfig("tapped"+strconv.Itoa(size), size))
		memory := peakMemory(b, w, "apply", "-auto-approve")
		requests, connections := w.Tap.Take()
		figure(fmt.Sprintf("apply of %d: reads, connections, provider's memory", size),
			fmt.Sprintf("%d, %d, %s", len(requests)-size, connections, memory), "constant, at most 20, under 150 MB")
	}
}
