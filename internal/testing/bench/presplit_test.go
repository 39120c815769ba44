package bench

import (
	"fmt"
	"strconv"
	"testing"

	"github.com/mongoshard/terraform-provider-mongoshard/internal/testing/acctest"
)

func presplitConfig(collection string, chunks int, placement string) string {
	return fmt.Sprintf(`
resource "mongoshard_presplit" "it" {
  namespace = "TESTDB.%s"
  key       = [{ field = "n" }]
  spread    = { chunks = %d, over = "range", min = jsonencode({ n = 0 }), max = jsonencode({ n = %[2]d }) }
  placement = %q
}`, collection, chunks, placement)
}

func shardOnN(c *acctest.Cluster, collection string) {
	c.Admin(`{"shardCollection":"TESTDB.` + collection + `","key":{"n":1}}`)
}

func split(c *acctest.Cluster, collection string, chunks int) {
	for n := 1; n < chunks; n++ {
		c.Admin(fmt.Sprintf(`{"split":"TESTDB.%s","middle":{"n":%d}}`, collection, n))
	}
}

func BenchmarkPresplit(b *testing.B) {
	const chunks = 500
	c := fresh(b)
	for _, layout := range []struct {
		placement, target string
		shardOf           func(n int) int
	}{
		{"contiguous", "at least 8", func(n int) int { return n * 3 / chunks }},
		{"round_robin", "at least 1.3", func(n int) int { return n % 3 }},
	} {
		byHand := layout.placement + "_by_hand"
		shardOnN(c, layout.placement)
		shardOnN(c, byHand)
		w := direct(c).Write(presplitConfig(layout.placement, chunks, layout.placement))
		ours := timed(func() { w.Run("apply", "-auto-approve") })
		loop := timed(func() {
			split(c, byHand, chunks)
			for n := range chunks {
				c.Admin(fmt.Sprintf(`{"moveChunk":"TESTDB.%s","find":{"n":%d},"to":"shard%d"}`, byHand, n, layout.shardOf(n)))
			}
		})
		acctest.Equal(b, len(c.Chunks("TESTDB."+layout.placement)), chunks)
		ratio("500 chunks, "+layout.placement+": split each then move each / apply", loop, ours, layout.target)
	}

	for _, size := range []int{6, 5000} {
		collection := "plan" + strconv.Itoa(size)
		shardOnN(c, collection)
		w := c.Workspace().Write(presplitConfig(collection, size, "contiguous"))
		w.Run("apply", "-auto-approve")
		figure(fmt.Sprintf("%d chunks: commands in a plan with no changes", size), strconv.Itoa(commandsInPlan(w)), "constant")
	}
}
