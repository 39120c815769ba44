package bench

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/mongoshard/terraform-provider-mongoshard/internal/acctest"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/sandbox"
)

// job is a configuration to take through every command. Its resources are named "it".
type job struct {
	name   string
	config string
	// imports maps each address to its ID.
	imports map[string]string
}

func counted(kind string, n int, body, id string) job {
	j := job{
		name:    fmt.Sprintf("%s x %d", kind, n),
		config:  fmt.Sprintf("resource \"mongoshard_%s\" \"it\" {\ncount = %d\n%s\n}\n", kind, n, strings.ReplaceAll(body, "#", "${count.index}")),
		imports: map[string]string{},
	}
	for i := range n {
		j.imports[fmt.Sprintf("mongoshard_%s.it[%d]", kind, i)] = strings.ReplaceAll(id, "#", fmt.Sprint(i))
	}
	return j
}

func single(name, kind, config, id string) job {
	return job{name, config, map[string]string{"mongoshard_" + kind + ".it": id}}
}

// jobs are in an order in which each finds what it needs.
func jobs(c *acctest.Cluster, times int) []job {
	shardOnN(c, "chunks")
	return []job{
		counted("collection", 50*times, "namespace = \"TESTDB.c#\"\nkey = [{ field = \"tenant\" }, { field = \"_id\" }]", "TESTDB.c#"),
		counted("chunk_size", 50*times, "namespace = \"TESTDB.c#\"\nsize_mb = 64", "TESTDB.c#"),
		counted("index", 50*times, "namespace = \"TESTDB.c#\"\nname = \"i\"\nkey = [{ field = \"x\" }]", "TESTDB.c#/i"),
		counted("database", 5*times, "name = \"TESTDB_#\"\nprimary_shard = \"shard1\"", "TESTDB_#"),
		counted("zone", 5*times, "name = \"z#\"\nshards = [\"shard1\"]", "z#"),
		single(fmt.Sprint("ranges x ", 200*times), "zone_ranges", rangesConfig("ranges", 200*times), "TESTDB.ranges"),
		single(fmt.Sprint("chunks x ", 500*times), "presplit", presplitConfig("chunks", 500*times, "contiguous"), "TESTDB.chunks"),
		single("balancer", "balancer", `resource "mongoshard_balancer" "it" { wait_for_delete = true }`, "balancer"),
		single("shard", "shard", fmt.Sprintf("resource \"mongoshard_shard\" \"it\" {\nname = \"shard3\"\nhosts = %q\n}", c.Shards[3].Seed()), "shard3"),
	}
}

func BenchmarkScale(b *testing.B) {
	for _, run := range []struct {
		times   int
		latency time.Duration
	}{{1, 0}, {10, 0}, {1, 20 * time.Millisecond}, {10, 20 * time.Millisecond}} {
		b.Run(fmt.Sprintf("x%d+%s", run.times, run.latency), func(b *testing.B) {
			c := acctest.Start(b, sandbox.Options{Shards: 3, Spares: 1})
			c.Admin(`{"addShardToZone":"shard0","zone":"TESTDB"}`)
			empty := c.Workspace().Write(`data "mongoshard_key_analysis" "it" { key = [{ field = "a" }] }`)
			unit := median(func() { empty.Run("plan") })
			fmt.Printf("\n  Added latency %s. Times are multiples of a plan that needs no cluster (%.2f s).\n", run.latency, unit.Seconds())
			fmt.Printf("  %-18s %9s %9s %9s %9s %9s %14s %8s\n", "", "validate", "apply", "plan", "import", "destroy", "plan commands", "memory")
			for _, j := range jobs(c, run.times) {
				j.measure(b, c, run.latency, unit)
			}
		})
	}
}

func (j job) measure(b *testing.B, c *acctest.Cluster, latency, unit time.Duration) {
	b.Helper()
	w, importer := c.Workspace().Write(j.config), c.Workspace()
	for _, each := range []*acctest.Workspace{w, importer} {
		each.Tap.SetGate(func(sandbox.Request) bool {
			time.Sleep(latency)
			return true
		})
	}
	blocks := j.config
	for address, id := range j.imports {
		blocks += fmt.Sprintf("\nimport {\nto = %s\nid = %q\n}", address, id)
	}
	var memory string
	var commands int
	row := fmt.Sprintf("  %-18s", j.name)
	for _, work := range []func(){
		func() { w.Run("validate") },
		func() { memory = peakMemory(b, w, "apply", "-auto-approve") },
		func() { commands = commandsInPlan(w) },
		func() { importer.Write(blocks).Run("apply", "-auto-approve") },
		func() { w.Destroy() },
	} {
		row += fmt.Sprintf(" %9.1f", timed(work).Seconds()/unit.Seconds())
	}
	fmt.Printf("%s %14d %8s\n", row, commands, memory)
}
