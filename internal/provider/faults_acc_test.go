//go:build !unit

package provider_test

import (
	"context"
	"fmt"
	"strings"
	"sync"
	"syscall"
	"testing"

	"go.mongodb.org/mongo-driver/v2/bson"

	"github.com/mongoshard/terraform-provider-mongoshard/internal/testing/acctest"
	. "github.com/mongoshard/terraform-provider-mongoshard/internal/testing/fixture"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/testing/sandbox"
)

func TestEveryStepCanBeInterrupted(t *testing.T) {
	t.Parallel()
	c := acctest.Start(t, sandbox.Options{Shards: 2, Spares: 1})
	c.Admin(`{"enableSharding":"TESTDB","primaryShard":"shard0"}`)
	c.Insert(Coll, 100, Order)
	third := Shard("shard2", c.Shards[2].Seed(), `on_destroy = "drain"`, `drain_to = "shard0"`)
	const ofNamespace, japan = "namespace = mongoshard_collection.it.namespace", `jp EU prefix = jsonencode({ region = "JP" })`
	chunks := func(n int) string {
		return Block("presplit", OfCollection, fmt.Sprintf(`spread = { chunks = %d, over = "hex", prefixes = [jsonencode({ region = "ZA" })] }`, n))
	}
	first, second := Key("region", "customer"), Key("region", "customer", "ref")
	w := c.Workspace()
	w.Apply(Database("shard0"))

	Includes(t, StepByStep(t, w, Database("shard0")+third+Zone("EU", "shard0", "shard1")+
		Collection(first, "initial_zone_ranges = "+Ranges(Germany, japan), "balancing = false", "depends_on = [mongoshard_shard.shard2]")+
		ZoneRanges(Germany, japan)+chunks(3)+Index("by_ref", Key("ref"))+Block("chunk_size", ofNamespace, "size_mb = 8")+Block("balancer", "wait_for_delete = true")),
		"addShard", "addShardToZone", "createIndexes", "shardCollection", "updateZoneKeyRange", "moveRange", "configureCollectionBalancing", "update")

	Includes(t, StepByStep(t, w, Database("shard1")+third+Zone("EU", "shard1")+Collection(second, "change_key_from = "+first)+
		ZoneRanges(`de EU min = jsonencode({ region = "DA" }), max = jsonencode({ region = "DF" })`, japan)+chunks(6)+
		Index("by_ref", Key("ref"), "hidden = true", "expire_after_seconds = 9")+Block("chunk_size", ofNamespace, "size_mb = 16")+Block("balancer", "enabled = false")),
		"movePrimary", "removeShardFromZone", "refineCollectionShardKey", "split", "collMod", "balancerStop")
	acctest.Equal(t, c.Ranges(Coll), []string{
		"{region:DA,customer:MinKey,ref:MinKey} {region:DF,customer:MinKey,ref:MinKey} TESTDB-EU",
		"{region:JP,customer:MinKey,ref:MinKey} {region:JP,customer:MaxKey,ref:MinKey} TESTDB-EU",
	})
	acctest.Equal(t, c.Field("collections", Coll, "noBalance"), "false")

	c.Admin(`{"balancerStart":1}`)
	Includes(t, StepByStep(t, w, ""), "dropIndexes", "configureCollectionBalancing", "removeShard")
	acctest.Equal(t, c.Field("shards", "shard2", "host"), "")
	acctest.Equal(t, len(c.Ranges(Coll)), 2)
	acctest.Equal(t, c.Zones(), Zones{"TESTDB-EU": {"shard1"}})
	acctest.Equal(t, c.Count(Coll, `{}`), 100)
}

func TestEveryStepOfAKeyChangeCanBeInterrupted(t *testing.T) {
	c := ReshardingAlone(t)
	before, after := Key("region", "customer"), Key("region", "ref:hashed")
	removed := Block("zone_ranges", OfCollection, "ranges = "+Ranges(Germany, America), `on_destroy = "remove"`)
	end, lastStep, left := `on_destroy = "unshard"`+"\n"+`unshard_to = "shard2"`, "unshardCollection", Counts{"shard2": 100}
	if !c.AtLeast(8, 0) {
		end, lastStep, left = `on_destroy = "drop"`+"\nforce_destroy = true", "drop", nil
	}
	w := c.Workspace()
	w.Apply(TwoZones + Collection(before) + removed)
	c.Insert(Coll, 100, Order)

	Includes(t, StepByStep(t, w, TwoZones+Collection(after, end, "change_key_from = "+before, "initial_zone_ranges = "+Ranges(Germany, America))+removed), "reshardCollection")
	acctest.Equal(t, c.Key(Coll), "{region:1,ref:hashed}")
	acctest.Equal(t, c.Count(Coll, `{}`), 100)
	StaysInItsZones(t, c)

	Includes(t, StepByStep(t, w, ""), "updateZoneKeyRange", lastStep)
	acctest.Equal(t, c.Key(Coll), "")
	acctest.Equal(t, c.Held(Coll, `{}`), left)
}

func TestEveryStepOfAMemberCanBeInterrupted(t *testing.T) {
	t.Parallel()
	s := acctest.StartSet(t, 3)
	primary, _ := s.Roles()
	spare, w := s.Spare().Host, s.Workspace().TapMembers()
	s.KeepWriting()

	former := func(attributes ...string) string {
		return Member("former", primary.Host, append(attributes, "step_down = true")...)
	}
	Includes(t, StepByStep(t, w, former(HiddenMember)), "replSetStepDown", "replSetReconfig")
	acctest.Equal(t, s.Member(primary.Host), HiddenVoter)

	// It first loses its delay, and votes only once it has caught up.
	w.Apply(former(HiddenMember, "delay_seconds = 1"))
	acctest.Equal(t, StepByStep(t, w, former(HiddenMember, "votes = 1")), Counts{"replSetReconfig": 2})
	acctest.Equal(t, s.Member(primary.Host), HiddenVoter)

	w.Apply(former(HiddenMember, "votes = 0"))
	acctest.Equal(t, StepByStep(t, w, ""), Counts{"replSetReconfig": 2})
	acctest.Equal(t, s.Member(primary.Host), OrdinaryMember)

	// It joins, gets its vote, and loses the tag that marked it as added.
	acctest.Equal(t, StepByStep(t, w, Member("added", spare, HiddenMember, "add = true", "votes = 1")), Counts{"replSetReconfig": 3})
	acctest.Equal(t, s.Member(spare), HiddenVoter)
}

// numbered has enough steps for a disturbance to land among them. Each round shifts every range.
func numbered(round int) string {
	return Zone("EU", "shard0") + Zone("US", "shard1") + Collection(Key("a")) + Block("zone_ranges", OfCollection, fmt.Sprintf(
		`ranges = { for i in range(6) : i => { zone = [mongoshard_zone.EU, mongoshard_zone.US][(i + %d) %% 2].name, min = jsonencode({ a = 100 * i + %[1]d }), max = jsonencode({ a = 100 * i + 100 + %[1]d }) } }`, round))
}

func TestApplyRidesOutDisturbances(t *testing.T) {
	t.Parallel()
	c := acctest.Start(t, sandbox.Options{Shards: 2, Members: 2})
	elect := func(set *sandbox.ReplicaSet) func() error {
		return func() error {
			return set.Client.Database("admin").RunCommand(context.Background(), bson.D{{Key: "replSetStepDown", Value: 11}}).Err()
		}
	}
	w := c.Workspace()
	w.Apply(numbered(0))
	c.Insert(Coll, 50, func(i int) bson.D { return bson.D{{Key: "a", Value: 20 + i}} })
	round := 0
	converged := func() {
		t.Helper()
		w.Settled()
		acctest.Equal(t, len(strings.Fields(w.Run("state", "list").Text)), 4)
		acctest.Equal(t, len(c.Ranges(Coll)), 6)
		acctest.Equal(t, c.Ranges(Coll)[0], fmt.Sprintf("{a:%d} {a:%d} TESTDB-%s", round, 100+round, []string{"EU", "US"}[round%2]))
		acctest.Equal(t, c.Field("collections", Coll, "noBalance"), "false")
		acctest.Equal(t, c.Zones(), Zones{"TESTDB-EU": {"shard0"}, "TESTDB-US": {"shard1"}})
		acctest.Equal(t, c.Count(Coll, `{}`), 50)
	}

	// The first range keeps changing zone with documents in it, so the balancer is busy throughout.
	for _, disturb := range []func() error{
		elect(c.Config),
		elect(c.Shards[0]),
		func() error { c.Router.Kill(); return c.Router.Start(context.Background()) },
	} {
		round++
		due, done := acctest.AfterWrites(4), make(chan error, 1)
		start := sync.OnceFunc(func() { go func() { done <- disturb() }() })
		w.Tap.SetGate(func(r sandbox.Request) bool {
			if due(r) {
				start()
			}
			return true
		})
		w.Write(numbered(round)).Run("apply", "-auto-approve")
		acctest.Must(t, <-done)
		converged()
	}

	round++
	output, _ := w.Write(numbered(round)).Interrupt(syscall.SIGINT, acctest.AfterWrites(4), "apply", "-auto-approve")
	output.Has("apply again")
	w.Run("apply", "-auto-approve")
	converged()

	// A second apply from a copy of the state, which no lock keeps out. Either may lose, but a rerun clears it.
	round++
	rival := c.Workspace().Write(numbered(round))
	rival.WriteFile("terraform.tfstate", w.ReadFile("terraform.tfstate").Text)
	w.Write(numbered(round))
	var both sync.WaitGroup
	for _, each := range []*acctest.Workspace{w, rival} {
		both.Go(func() {
			if output, err := each.Try("apply", "-auto-approve"); err != nil && !output.Contains("Error: ") {
				t.Errorf("ended with no message: %v\n%s", err, output.Text)
			}
		})
	}
	both.Wait()
	w.Run("apply", "-auto-approve")
	converged()
}
