package bench

import (
	"fmt"
	"strconv"
	"testing"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/mongoshard/terraform-provider-mongoshard/internal/testing/acctest"
)

// estate is collections that are sharded on tenant and _id, with more resources for each.
func estate(collections int, more string) string {
	return fmt.Sprintf(`resource "mongoshard_collection" "it" {
  count     = %d
  namespace = "TESTDB.c${count.index}"
  key       = [{ field = "tenant" }, { field = "_id" }]
}
`, collections) + more
}

// tenAtATime works as Terraform does by default.
func tenAtATime(b *testing.B, n int, work func(i int)) {
	b.Helper()
	var group errgroup.Group
	group.SetLimit(10)
	for i := range n {
		group.Go(func() error {
			work(i)
			return nil
		})
	}
	acctest.Must(b, group.Wait())
}

func BenchmarkEstatePlan(b *testing.B) {
	const collections = 200
	config := estate(collections, fmt.Sprintf(`resource "mongoshard_index" "it" {
  count     = %d
  namespace = mongoshard_collection.it[count.index].namespace
  name      = "by_day"
  key       = [{ field = "day" }]
}
resource "mongoshard_chunk_size" "it" {
  count     = %[1]d
  namespace = mongoshard_collection.it[count.index].namespace
  size_mb   = 64
}`, collections))
	c := fresh(b)
	w, idle := distant(c, farAway).Write(config), c.WorkspaceFor(idleCLI(b)).Write(config)
	w.Run("apply", "-auto-approve")
	idle.Run("apply", "-auto-approve")
	ours, own := medians(w.Settled, idle.Settled)
	ratio("600 resources, 20 ms of latency: empty plan / an idle provider's", ours, own, "at most 1.25")
	figure("its commands, for 200 collections", strconv.Itoa(commandsInPlan(w)), "about 200")
}

func BenchmarkEstateApply(b *testing.B) {
	const collections = 500
	// The server slows as it gains collections, so each side has a cluster of its own.
	var ours, idle, bare time.Duration
	b.Run("apply", func(b *testing.B) {
		c := fresh(b)
		w, nothing := direct(c).Write(estate(collections, "")), c.WorkspaceFor(idleCLI(b)).Write(estate(collections, ""))
		idle = timed(func() { nothing.Run("apply", "-auto-approve") })
		ours = timed(func() { w.Run("apply", "-auto-approve") })
		acctest.Equal(b, c.Count("config.collections", `{"key.tenant":1}`), collections)
	})
	b.Run("bare", func(b *testing.B) {
		c := fresh(b)
		bare = timed(func() {
			tenAtATime(b, collections, func(i int) { c.Admin(fmt.Sprintf(`{"shardCollection":"TESTDB.c%d","key":{"tenant":1,"_id":1}}`, i)) })
		})
	})
	ratio("sharding 500 collections: apply / an idle one and a bare driver", ours, idle+bare, "at most 1.5")
}

// BenchmarkRefusal times input that is ten times past a limit.
func BenchmarkRefusal(b *testing.B) {
	c, idle := acctest.Wrap(b, nil), idleCLI(b)
	for _, input := range []struct{ what, config, says string }{
		{"50,000 ranges", rangesConfig("c", 50_000), "the limit is 5000"},
		{"100,000 split points", `resource "mongoshard_presplit" "it" {
  namespace    = "TESTDB.c"
  key          = [{ field = "n" }]
  split_points = [for i in flatten([for a in range(0, 100000, 1000) : range(a, a + 1000)]) : jsonencode({ n = i })]
}`, "the limit is 9999"},
	} {
		w, own := c.Workspace().Write(input.config), c.WorkspaceFor(idle).Write(input.config)
		ratio(input.what+": a refusal / an idle provider's validate", timed(func() { w.Fail("validate").Has(input.says) }), timed(func() { own.Run("validate") }), "")
	}
}
