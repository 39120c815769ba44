//go:build !unit

package topology_test

import (
	"fmt"
	"syscall"
	"testing"
	"time"

	"github.com/hashicorp/terraform-plugin-testing/helper/resource"

	"github.com/mongoshard/terraform-provider-mongoshard/internal/testing/acctest"
	. "github.com/mongoshard/terraform-provider-mongoshard/internal/testing/fixture"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/testing/sandbox"
)

func TestShardLifecycle(t *testing.T) {
	t.Parallel()
	c := acctest.Start(t, sandbox.Options{Spares: 1})
	set := c.Shards[0]
	added := func() { acctest.Equal(t, c.Field("shards", "first", "host"), set.Seed()) }
	drained := Shard("first", set.Seed(), `on_destroy = "drain"`, `drain_to = "other"`)
	RunSteps(t, c, added,
		resource.TestStep{Config: Shard("first", set.Seed()), Check: Check(added)},
		ImportStep("mongoshard_shard.first"),
		resource.TestStep{Config: Shard("first", " shard0 / DB7, db8:27018"), Check: Check(added)},
		resource.TestStep{Config: Shard("first", "other/db7"), ExpectError: Wrapped("is another replica set")},
		resource.TestStep{Config: Shard("second", set.Seed()), ExpectError: Wrapped("is already a shard")},
		resource.TestStep{Config: drained},
		resource.TestStep{Config: drained, Destroy: true, ExpectError: Wrapped("It is the last shard")},
		resource.TestStep{Config: Shard("first", set.Seed())},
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
	leaving := Shard("shard0", c.Shards[0].Seed(), `on_destroy = "drain"`, `drain_to = "shard2"`)
	rest := func(balancing string, europe ...string) string {
		return Zone("EU", europe...) + Zone("US", "shard2") + Collection(Key("region", "customer"), "balancing = "+balancing) + ZoneRanges(Germany, America)
	}
	w := c.Workspace()
	w.Apply(leaving + rest("false", "shard0"))
	c.Insert(Coll, 200, Order)
	w.Write(rest("false", "shard0")).Fail("plan").Has("only shard of the zone TESTDB-EU")

	w.Apply(leaving + rest("false", "shard0", "shard1"))
	w.Write(rest("false", "shard1")).Fail("plan").Has("Balancing is paused for TESTDB.c")

	w.Apply(leaving + rest("true", "shard0", "shard1"))
	c.Admin(`{"balancerStop":1}`)
	w.Write(rest("true", "shard1")).Fail("plan").Has("The balancer is stopped")
	c.Admin(`{"balancerStart":1}`)

	verify, verifyUnsharded := c.KeepWriting(Coll, Order), c.KeepWriting("TESTDB.settings", Order)
	w.Run("plan").Has("The shard shard0 will be drained and removed", "on disk", "move to shard2")
	_, killed := w.Interrupt(syscall.SIGKILL, func(r sandbox.Request) bool { return r.Name == "movePrimary" }, "apply", "-auto-approve")
	acctest.Equal(t, killed, true)
	w.Apply(rest("true", "shard1"))
	verify()
	verifyUnsharded()

	acctest.Equal(t, c.Field("shards", "shard0", "host"), "")
	acctest.Equal(t, c.Field("databases", "TESTDB", "primary"), "shard2")
	acctest.Equal(t, c.Held(Coll, `{"region":"DE"}`)["shard1"], c.Count(Coll, `{"region":"DE"}`))
	if c.AtLeast(8, 0) {
		acctest.Equal(t, c.Held("other.moved", `{}`), Counts{"shard2": 1})
	}
}

func TestShardRefusedAtValidate(t *testing.T) {
	RefusedAtValidate(t, map[string]Refusal{
		"no set name": Refused(Shard("s", "db7:27017"), "the replica set's name, a slash"),
		"no drain_to": Refused(Shard("s", "s/db7", `on_destroy = "drain"`), "needs drain_to"),
		"to itself":   Refused(Shard("s", "s/db7", `drain_to = "s"`), "drained to itself"),
	})
}

func TestDrainByRebalance(t *testing.T) {
	t.Parallel()
	c := acctest.Start(t, sandbox.Options{Shards: 3})
	c.Admin(`{"balancerStop":1}`)
	// This has the server shard its own collection of sessions, which must move too.
	c.Set(c.Config).Admin(`{"refreshLogicalSessionCacheNow":1}`)
	Lopsided(c, `{"a":1}`, 300, Numbered)
	shard := func(lines ...string) string { return Shard("shard0", c.Shards[0].Seed(), lines...) }
	w := c.Workspace()

	c.Run("config", `{"update":"chunks","updates":[{"q":{"min.a":{"$exists":true}},"u":{"$set":{"jumbo":true}}}]}`)
	StoreSetting(c, "balancer", `{"attemptToBalanceJumboChunks":true}`)
	w.Write(shard("draining = true")).Fail("plan").Has("TESTDB.c has 1 jumbo chunk on it", "Run mongoshard_rebalance")
	c.Admin(`{"clearJumboFlag":"TESTDB.c","find":{"a":1}}`)

	closed := time.Now().Add(6 * time.Hour)
	StoreSetting(c, "balancer", fmt.Sprintf(`{"stopped":false,"mode":"full","activeWindow":{"start":%q,"stop":%q}}`, closed.Format("15:04"), closed.Add(time.Hour).Format("15:04")))
	w.Apply(shard("draining = true")).Has("The shard shard0 will start to drain", "window is closed")
	acctest.Equal(t, c.Field("shards", "shard0", "draining"), "true")
	if c.AtLeast(8, 3) {
		w.Apply(shard("draining = false")).Has("will be called off")
		acctest.Equal(t, c.Field("shards", "shard0", "draining") == "true", false)
	} else {
		w.Write(shard("draining = false")).Fail("plan").Has("calling a drain off")
	}

	c.Admin(`{"balancerStop":1}`)
	verify := c.KeepWriting(Coll, Order)
	w.Apply(shard("draining = true") + Block("rebalance", "depends_on = [mongoshard_shard.shard0]"))
	acctest.Equal(t, c.Count("config.chunks", `{"shard":"shard0"}`), 0)
	IsEven(t, c, 2)
	w.Fail("destroy", "-auto-approve").Has("First apply drain_to")
	w.Apply(shard("draining = true", `drain_to = "shard1"`))
	w.Destroy()
	verify()
	acctest.Equal(t, c.Field("shards", "shard0", "host"), "")
}
