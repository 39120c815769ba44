package provider_test

import (
	"fmt"
	"syscall"
	"testing"

	"github.com/hashicorp/terraform-plugin-testing/helper/resource"

	"github.com/mongoshard/terraform-provider-mongoshard/internal/acctest"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/sandbox"
)

func shard(name, hosts string, attributes ...string) string {
	return named("shard", name, append(attributes, fmt.Sprintf("name = %q", name), fmt.Sprintf("hosts = %q", hosts))...)
}

func TestShardLifecycle(t *testing.T) {
	t.Parallel()
	c := acctest.Start(t, sandbox.Options{Spares: 1})
	set := c.Shards[0]
	added := func() { acctest.Equal(t, c.Field("shards", "first", "host"), set.Seed()) }
	drained := shard("first", set.Seed(), `on_destroy = "drain"`, `drain_to = "other"`)
	runSteps(t, c, added,
		resource.TestStep{Config: shard("first", set.Seed()), Check: check(added)},
		importStep("mongoshard_shard.first"),
		resource.TestStep{Config: shard("first", " shard0 / DB7, db8:27018"), Check: check(added)},
		resource.TestStep{Config: shard("first", "other/db7"), ExpectError: wrapped("is another replica set")},
		resource.TestStep{Config: shard("second", set.Seed()), ExpectError: wrapped("is already a shard")},
		resource.TestStep{Config: drained},
		resource.TestStep{Config: drained, Destroy: true, ExpectError: wrapped("It is the last shard")},
		resource.TestStep{Config: shard("first", set.Seed())},
	)
}

func TestDrainUnderWrites(t *testing.T) {
	t.Parallel()
	c := acctest.Start(t, sandbox.Options{Shards: 3})
	c.Admin(`{"enableSharding":"TESTDB","primaryShard":"shard0"}`)
	c.Add("TESTDB.settings", `{"a":1}`)
	if c.AtLeast(8, 0) {
		c.Admin(`{"enableSharding":"other","primaryShard":"shard1"}`)
		c.Add("other.moved", `{"a":1}`)
		c.Admin(`{"moveCollection":"other.moved","toShard":"shard0"}`)
	}
	leaving := shard("shard0", c.Shards[0].Seed(), `on_destroy = "drain"`, `drain_to = "shard2"`)
	rest := func(balancing string, europe ...string) string {
		return zone("EU", europe...) + zone("US", "shard2") + collection(key("region", "customer"), "balancing = "+balancing) + zoneRanges(germany, america)
	}
	w := c.Workspace()
	w.Apply(leaving + rest("false", "shard0"))
	c.Insert(coll, 200, order)
	w.Write(rest("false", "shard0")).Fail("plan").Has("only shard of the zone TESTDB-EU")

	w.Apply(leaving + rest("false", "shard0", "shard1"))
	w.Write(rest("false", "shard1")).Fail("plan").Has("Balancing is paused for TESTDB.c")

	w.Apply(leaving + rest("true", "shard0", "shard1"))
	c.Admin(`{"balancerStop":1}`)
	w.Write(rest("true", "shard1")).Fail("plan").Has("The balancer is stopped")
	c.Admin(`{"balancerStart":1}`)

	verify, verifyUnsharded := c.KeepWriting(coll, order), c.KeepWriting("TESTDB.settings", order)
	w.Run("plan").Has("The shard shard0 will be drained and removed", "on disk", "move to shard2")
	_, killed := w.Interrupt(syscall.SIGKILL, func(r sandbox.Request) bool { return r.Name == "movePrimary" }, "apply", "-auto-approve")
	acctest.Equal(t, killed, true)
	w.Apply(rest("true", "shard1"))
	verify()
	verifyUnsharded()

	acctest.Equal(t, c.Field("shards", "shard0", "host"), "")
	acctest.Equal(t, c.Field("databases", "TESTDB", "primary"), "shard2")
	acctest.Equal(t, c.Held(coll, `{"region":"DE"}`)["shard1"], c.Count(coll, `{"region":"DE"}`))
	if c.AtLeast(8, 0) {
		acctest.Equal(t, c.Held("other.moved", `{}`), counts{"shard2": 1})
	}
}

func TestShardRefusedAtValidate(t *testing.T) {
	refusedAtValidate(t, map[string]refusal{
		"no set name": {shard("s", "db7:27017"), []string{"the replica set's name, a slash"}},
		"no drain_to": {shard("s", "s/db7", `on_destroy = "drain"`), []string{"needs drain_to"}},
		"to itself":   {shard("s", "s/db7", `drain_to = "s"`), []string{"drained to itself"}},
	})
}
