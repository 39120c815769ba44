package bench

import (
	"fmt"
	"strconv"
	"sync"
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

func splitAt(c *acctest.Cluster, collection string, from, before int) {
	for n := from; n < before; n++ {
		c.Admin(fmt.Sprintf(`{"split":"TESTDB.%s","middle":{"n":%d}}`, collection, n))
	}
}

// moveThenSplit moves a third of the key space to each shard, then splits it in two lanes on each.
func moveThenSplit(c *acctest.Cluster, collection string, chunks int) {
	const lanes = 6
	start := func(lane int) int { return lane * chunks / lanes }
	for shard := 1; shard < 3; shard++ {
		c.Admin(fmt.Sprintf(`{"moveRange":"TESTDB.%s","min":{"n":%d},"max":{"n":{"$maxKey":1}},"toShard":"shard%d"}`, collection, start(2*shard), shard))
	}
	for lane := 1; lane < lanes; lane += 2 {
		splitAt(c, collection, start(lane), start(lane)+1)
	}
	var running sync.WaitGroup
	for lane := range lanes {
		running.Go(func() { splitAt(c, collection, start(lane)+1, start(lane+1)) })
	}
	running.Wait()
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
			splitAt(c, byHand, 1, chunks)
			for n := range chunks {
				c.Admin(fmt.Sprintf(`{"moveChunk":"TESTDB.%s","find":{"n":%d},"to":"shard%d"}`, byHand, n, layout.shardOf(n)))
			}
		})
		acctest.Equal(b, len(c.Chunks("TESTDB."+layout.placement)), chunks)
		ratio("500 chunks, "+layout.placement+": split each then move each / apply", loop, ours, layout.target)
	}

	// No command makes more than one split, so this is as fast as the server allows.
	shardOnN(c, "ours")
	shardOnN(c, "bare")
	w := direct(c).Write(presplitConfig("ours", chunks, "contiguous"))
	ratio("500 chunks, contiguous: apply / the same commands from a bare driver",
		timed(func() { w.Run("apply", "-auto-approve") }), timed(func() { moveThenSplit(c, "bare", chunks) }), "")

	for _, size := range []int{6, 5000} {
		collection := "plan" + strconv.Itoa(size)
		shardOnN(c, collection)
		w := c.Workspace().Write(presplitConfig(collection, size, "contiguous"))
		w.Run("apply", "-auto-approve")
		figure(fmt.Sprintf("%d chunks: commands in a plan with no changes", size), strconv.Itoa(commandsInPlan(w)), "constant")
	}
}
