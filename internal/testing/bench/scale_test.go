package bench

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/mongoshard/terraform-provider-mongoshard/internal/testing/acctest"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/testing/fixture"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/testing/sandbox"
)

// job is a configuration to take through every command. Its resources are named "it".
type job struct {
	name   string
	config string
	// imports maps each address to its ID. An operation has none.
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

func (j job) withImports() string {
	blocks := []string{j.config}
	for address, id := range j.imports {
		blocks = append(blocks, fmt.Sprintf("import {\nto = %s\nid = %q\n}", address, id))
	}
	return strings.Join(blocks, "\n")
}

// jobs are in an order in which each finds what it needs.
func jobs(c *acctest.Cluster, times int) []job {
	shardOnN(c, "chunks")
	spare := c.Set(c.Shards[2]).Spare().Host
	version := c.Find("admin.system.version", `{"_id":"featureCompatibilityVersion"}`, `{}`)[0].Lookup("version").StringValue()
	return []job{
		single("added member", "reporting_member",
			fmt.Sprintf("resource \"mongoshard_reporting_member\" \"it\" {\nshard = \"shard2\"\nhost = %q\nhidden = true\nadd = true\n}", spare), "shard2/"+spare),
		counted("collection", 50*times, "namespace = \"TESTDB.c#\"\nkey = [{ field = \"tenant\" }, { field = \"_id\" }]", "TESTDB.c#"),
		counted("chunk_size", 50*times, "namespace = \"TESTDB.c#\"\nsize_mb = 64", "TESTDB.c#"),
		counted("index", 50*times, "namespace = \"TESTDB.c#\"\nname = \"i\"\nkey = [{ field = \"x\" }]", "TESTDB.c#/i"),
		counted("database", 5*times, "name = \"TESTDB_#\"\nprimary_shard = \"shard1\"", "TESTDB_#"),
		counted("zone", 5*times, "name = \"z#\"\nshards = [\"shard1\"]", "z#"),
		single(fmt.Sprint("ranges x ", 200*times), "zone_ranges", rangesConfig("ranges", 200*times), "TESTDB.ranges"),
		single(fmt.Sprint("chunks x ", 500*times), "presplit", presplitConfig("chunks", 500*times, "contiguous"), "TESTDB.chunks"),
		single("balancer", "balancer", `resource "mongoshard_balancer" "it" { wait_for_delete = true }`, "balancer"),
		counted("role", 5*times, "name = \"r#\"\nprivileges = [{ database = \"TESTDB\", collection = \"c#\", actions = [\"find\"] }]", "admin.r#"),
		counted("user", 5*times, "name = \"u#\"\npassword_env = \"APP_PASSWORD\"", "admin.u#"),
		single("parameter", "parameter", fixture.Block("parameter", `name = "orphanCleanupDelaySecs"`, "value = 60", `on = "shards"`), "shards/orphanCleanupDelaySecs"),
		single("defaults", "read_write_defaults", fixture.Block("read_write_defaults", `write_concern = "majority"`), "defaults"),
		single("compatibility", "feature_compatibility", fixture.Block("feature_compatibility", fmt.Sprintf("version = %q", version)), "feature_compatibility"),
		single("replica set", "replica_set", fixture.Block("replica_set", `name = "shard1"`, fmt.Sprintf("members = { %q = {} }", c.Shards[1].Members[0].Host)), "shard1"),
		{name: "rebalance", config: fixture.Block("rebalance")},
		{name: "await_balance", config: fixture.Block("await_balance", `namespace = "TESTDB.chunks"`)},
		{name: "compact", config: fixture.Block("compact", `namespace = "TESTDB.chunks"`)},
		{name: "flush", config: fixture.Block("flush_router_config")},
		single("shard", "shard", fmt.Sprintf("resource \"mongoshard_shard\" \"it\" {\nname = \"shard3\"\nhosts = %q\n}", c.Shards[3].Seed()), "shard3"),
	}
}

func BenchmarkScale(b *testing.B) {
	idle := idleCLI(b)
	for _, latency := range []time.Duration{0, farAway} {
		for _, times := range []int{1, 10} {
			b.Run(fmt.Sprintf("x%d+%s", times, latency), func(b *testing.B) {
				c := acctest.Start(b, sandbox.Options{Shards: 3, Spares: 1})
				c.Admin(`{"addShardToZone":"shard0","zone":"TESTDB"}`)
				empty := c.Workspace().Write(`data "mongoshard_key_analysis" "it" { key = [{ field = "a" }] }`)
				s := scale{b, c, idle, latency, median(func() { empty.Run("plan") })}
				fmt.Printf("\n  Added latency %s. Times are multiples of a plan that needs no cluster (%.2f s); in brackets, those of an idle provider.\n", latency, s.unit.Seconds())
				fmt.Printf(scaleRow, "", "validate", "apply", "plan", "import", "destroy", "plan commands", "connections", "memory")
				for _, j := range jobs(c, times) {
					s.measure(j)
				}
			})
		}
	}
}

const scaleRow = "  %-18s %12s %14s %14s %8s %14s %14v %12v %8s\n"

type scale struct {
	b             *testing.B
	cluster       *acctest.Cluster
	idle          *sandbox.CLI
	latency, unit time.Duration
}

func (s scale) measure(j job) {
	s.b.Helper()
	w, idle, importer := distant(s.cluster, s.latency).Write(j.config), s.cluster.WorkspaceFor(s.idle).Write(j.config), distant(s.cluster, s.latency).Write(j.withImports())
	for _, each := range []*acctest.Workspace{w, importer} {
		each.Env = append(each.Env, "APP_PASSWORD="+fixture.AppPassword)
	}
	var (
		memory   string
		commands int
	)
	beside := func(work func(), args ...string) string {
		return fmt.Sprintf("%s (%s)", s.units(work), s.units(func() { idle.Run(args...) }))
	}
	validate := beside(func() { w.Run("validate") }, "validate")
	apply := beside(func() { memory = peakMemory(s.b, w, "apply", "-auto-approve") }, "apply", "-auto-approve")
	_, connections := w.Tap.Take()
	plan := beside(func() { commands = commandsInPlan(w) }, "plan", "-detailed-exitcode")
	imported := ""
	if j.imports != nil {
		imported = s.units(func() { importer.Run("apply", "-auto-approve") })
	}
	destroy := beside(func() { w.Destroy() }, "destroy", "-auto-approve")
	fmt.Printf(scaleRow, j.name, validate, apply, plan, imported, destroy, commands, connections, memory)
}

func (s scale) units(work func()) string {
	return fmt.Sprintf("%.1f", timed(work).Seconds()/s.unit.Seconds())
}
