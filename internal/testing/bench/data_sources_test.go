package bench

import (
	"fmt"
	"testing"
	"time"

	"go.mongodb.org/mongo-driver/v2/bson"

	"github.com/mongoshard/terraform-provider-mongoshard/internal/testing/acctest"
)

func BenchmarkClusterSource(b *testing.B) {
	c := fresh(b)
	w := direct(c).Write(`data "mongoshard_cluster" "it" {}`)
	made := 0
	planOver := func(collections int) (first, later time.Duration) {
		for ; made < collections; made++ {
			shardOnN(c, fmt.Sprint("c", made))
		}
		// Or the checkpoint of the new collections would be timed with the plans.
		c.Admin(`{"fsync":1}`)
		plan := func() { w.Run("plan") }
		return timed(plan), median(plan)
	}
	firstOfFew, few := planOver(10)
	firstOfMany, many := planOver(1000)
	ratio("mongoshard_cluster: 1,000 collections / 10", many, few, "at most 5")
	ratio("mongoshard_cluster: the same, on the first read of new collections", firstOfMany, firstOfFew, "")
	if c.AtLeast(7, 0) {
		figure("mongoshard_cluster: of that, checkMetadataConsistency", median(func() { c.Run("TESTDB", `{"checkMetadataConsistency":1}`) }).Round(10*time.Millisecond).String(), "")
	}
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

func BenchmarkReport(b *testing.B) {
	c := fresh(b)
	if c.AtLeast(8, 0) {
		figure("mongoshard_report: 1,000 collections / 10", "needs MongoDB 6.0 or 7.0", "")
		return
	}
	c.Admin(`{"balancerStop":1}`)
	w := direct(c).Write(`data "mongoshard_report" "it" {}`)
	made := 0
	planOver := func(collections int) time.Duration {
		for ; made < collections; made++ {
			// Later releases ignore numInitialChunks, and 100,000 splits would take an hour.
			c.Admin(fmt.Sprintf(`{"shardCollection":"TESTDB.c%d","key":{"n":"hashed"},"numInitialChunks":100}`, made))
			c.Insert(fmt.Sprint("TESTDB.c", made), 30, func(i int) bson.D { return bson.D{{Key: "n", Value: i}} })
		}
		return median(func() { w.Run("plan") })
	}
	few := planOver(10)
	ratio("mongoshard_report: 1,000 collections with 100,000 chunks / 10", planOver(1000), few, "at most 10")
	figure("mongoshard_report: provider's memory", peakMemory(b, w, "plan"), "under 150 MB")
	figure("mongoshard_report: rules that could not be applied", fmt.Sprint(acctest.Read[int](w, `data "mongoshard_cluster" "it" {}`,
		`length([for f in data.mongoshard_cluster.it.findings : f if f.severity == "unchecked"])`)), "0")
}

func BenchmarkDeadShard(b *testing.B) {
	c := fresh(b)
	shardOnN(c, "c")
	w := direct(c).Write(`data "mongoshard_cluster" "it" {}`)
	c.Shards[0].Members[0].Kill()
	ratio("a dead shard: mongoshard_cluster / a read that mongos gives up on", median(func() { w.Run("plan") }),
		timed(func() { _, _ = c.Try("TESTDB", `{"find":"c"}`) }), "under 10 s")
}
