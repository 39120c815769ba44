package bench

import (
	"fmt"
	"testing"
	"time"
)

func BenchmarkClusterSource(b *testing.B) {
	c := fresh(b)
	w := direct(c).Write(`data "mongoshard_cluster" "it" {}`)
	made := 0
	planOver := func(collections int) time.Duration {
		for ; made < collections; made++ {
			shardOnN(c, fmt.Sprint("c", made))
		}
		return median(func() { w.Run("plan") })
	}
	few := planOver(10)
	ratio("mongoshard_cluster: 1,000 collections / 10", planOver(1000), few, "at most 5")
	figure("mongoshard_cluster: provider's memory", peakMemory(b, w, "plan"), "under 150 MB")
}

func BenchmarkDistributionSource(b *testing.B) {
	c := fresh(b)
	c.Admin(`{"addShardToZone":"shard0","zone":"z"}`)
	planOver := func(chunks int) (time.Duration, string) {
		name := fmt.Sprint("c", chunks)
		shardOnN(c, name)
		direct(c).Write(presplitConfig(name, chunks, "contiguous")).Run("apply", "-auto-approve")
		// A zone makes it read every chunk, which is its worst case.
		c.Admin(`{"updateZoneKeyRange":"TESTDB.` + name + `","min":{"n":1},"max":{"n":2},"zone":"z"}`)
		w := direct(c).Write(`data "mongoshard_distribution" "it" { namespace = "TESTDB.` + name + `" }`)
		return median(func() { w.Run("plan") }), peakMemory(b, w, "plan")
	}
	few, _ := planOver(10)
	many, memory := planOver(10_000)
	ratio("mongoshard_distribution: 10,000 chunks / 10", many, few, "at most 2")
	figure("mongoshard_distribution: provider's memory", memory, "under 150 MB")
}
