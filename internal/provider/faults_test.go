package provider_test

import (
	"context"
	"fmt"
	"strings"
	"sync"
	"syscall"
	"testing"

	"go.mongodb.org/mongo-driver/v2/bson"

	"github.com/mongoshard/terraform-provider-mongoshard/internal/acctest"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/sandbox"
)

// stepByStep kills apply after every single command, until one run ends by itself.
func stepByStep(t *testing.T, w *acctest.Workspace, config string) (sent counts) {
	t.Helper()
	w.Write(config).Writes()
	acctest.Eventually(t, "an apply ends by itself", func() bool {
		_, killed := w.Interrupt(syscall.SIGKILL, acctest.AfterWrites(1), "apply", "-auto-approve", "-parallelism=1")
		return !killed
	})
	w.Settled()
	return tally(w.Writes())
}

func includes(t *testing.T, sent counts, commands ...string) {
	t.Helper()
	for _, command := range commands {
		if sent[command] == 0 {
			t.Errorf("%s was never sent, so never interrupted: %v", command, sent)
		}
	}
}

func TestEveryStepCanBeInterrupted(t *testing.T) {
	t.Parallel()
	c := acctest.Start(t, sandbox.Options{Shards: 2, Spares: 1})
	c.Admin(`{"enableSharding":"TESTDB","primaryShard":"shard0"}`)
	c.Insert(coll, 100, order)
	third := shard("shard2", c.Shards[2].Seed(), `on_destroy = "drain"`, `drain_to = "shard0"`)
	const ofNamespace, japan = "namespace = mongoshard_collection.it.namespace", `jp EU prefix = jsonencode({ region = "JP" })`
	chunks := func(n int) string {
		return block("presplit", ofCollection, fmt.Sprintf(`spread = { chunks = %d, over = "hex", prefixes = [jsonencode({ region = "ZA" })] }`, n))
	}
	first, second := key("region", "customer"), key("region", "customer", "ref")
	w := c.Workspace()
	w.Apply(database("shard0"))

	includes(t, stepByStep(t, w, database("shard0")+third+zone("EU", "shard0", "shard1")+
		collection(first, "initial_zone_ranges = "+ranges(germany), "balancing = false", "depends_on = [mongoshard_shard.shard2]")+
		zoneRanges(germany, japan)+chunks(3)+index("by_ref", key("ref"))+block("chunk_size", ofNamespace, "size_mb = 8")+block("balancer", "wait_for_delete = true")),
		"addShard", "addShardToZone", "createIndexes", "shardCollection", "updateZoneKeyRange", "moveRange", "configureCollectionBalancing", "update")

	includes(t, stepByStep(t, w, database("shard1")+third+zone("EU", "shard1")+collection(second, "change_key_from = "+first)+
		zoneRanges(`de EU min = jsonencode({ region = "DA" }), max = jsonencode({ region = "DF" })`, japan)+chunks(6)+
		index("by_ref", key("ref"), "hidden = true", "expire_after_seconds = 9")+block("chunk_size", ofNamespace, "size_mb = 16")+block("balancer", "enabled = false")),
		"movePrimary", "removeShardFromZone", "refineCollectionShardKey", "split", "collMod", "balancerStop")
	acctest.Equal(t, c.Ranges(coll), []string{
		"{region:DA,customer:MinKey,ref:MinKey} {region:DF,customer:MinKey,ref:MinKey} TESTDB-EU",
		"{region:JP,customer:MinKey,ref:MinKey} {region:JP,customer:MaxKey,ref:MinKey} TESTDB-EU",
	})
	acctest.Equal(t, c.Field("collections", coll, "noBalance"), "false")

	c.Admin(`{"balancerStart":1}`)
	includes(t, stepByStep(t, w, ""), "dropIndexes", "updateZoneKeyRange", "configureCollectionBalancing", "removeShard")
	acctest.Equal(t, c.Field("shards", "shard2", "host"), "")
	acctest.Equal(t, c.Zones(), zones{"TESTDB-EU": {"shard1"}})
	acctest.Equal(t, c.Count(coll, `{}`), 100)
}

func TestEveryStepOfAKeyChangeCanBeInterrupted(t *testing.T) {
	c := reshardingAlone(t)
	before, after := key("region", "customer"), key("region", "ref:hashed")
	removed := block("zone_ranges", ofCollection, "ranges = "+ranges(germany, america), `on_destroy = "remove"`)
	end, lastStep, left := `on_destroy = "unshard"`+"\n"+`unshard_to = "shard2"`, "unshardCollection", counts{"shard2": 100}
	if !c.AtLeast(8, 0) {
		end, lastStep, left = `on_destroy = "drop"`+"\nforce_destroy = true", "drop", nil
	}
	w := c.Workspace()
	w.Apply(twoZones + collection(before) + removed)
	c.Insert(coll, 100, order)

	includes(t, stepByStep(t, w, twoZones+collection(after, end, "change_key_from = "+before, "initial_zone_ranges = "+ranges(germany, america))+removed), "reshardCollection")
	acctest.Equal(t, c.Key(coll), "{region:1,ref:hashed}")
	acctest.Equal(t, c.Count(coll, `{}`), 100)
	staysInItsZones(t, c)

	includes(t, stepByStep(t, w, ""), "updateZoneKeyRange", lastStep)
	acctest.Equal(t, c.Key(coll), "")
	acctest.Equal(t, c.Held(coll, `{}`), left)
}

func TestEveryStepOfAMemberCanBeInterrupted(t *testing.T) {
	t.Parallel()
	s := acctest.StartSet(t, 3)
	primary, _ := s.Roles()
	spare, w := s.Spare().Host, s.Workspace().TapMembers()
	s.KeepWriting()

	former := func(attributes ...string) string {
		return member("former", primary.Host, append(attributes, "step_down = true")...)
	}
	includes(t, stepByStep(t, w, former(hiddenMember)), "replSetStepDown", "replSetReconfig")
	acctest.Equal(t, s.Member(primary.Host), hiddenVoter)

	// It first loses its delay, and votes only once it has caught up.
	w.Apply(former(hiddenMember, "delay_seconds = 1"))
	acctest.Equal(t, stepByStep(t, w, former(hiddenMember, "votes = 1")), counts{"replSetReconfig": 2})
	acctest.Equal(t, s.Member(primary.Host), hiddenVoter)

	w.Apply(former(hiddenMember, "votes = 0"))
	acctest.Equal(t, stepByStep(t, w, ""), counts{"replSetReconfig": 2})
	acctest.Equal(t, s.Member(primary.Host), ordinaryMember)

	acctest.Equal(t, stepByStep(t, w, member("added", spare, hiddenMember, "add = true", "votes = 1")), counts{"replSetReconfig": 2})
	acctest.Equal(t, s.Member(spare), hiddenVoter)
}

// numbered has enough steps for a disturbance to land among them. Each round shifts every range.
func numbered(round int) string {
	return zone("EU", "shard0") + zone("US", "shard1") + collection(key("a")) + block("zone_ranges", ofCollection, fmt.Sprintf(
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
	c.Insert(coll, 50, func(i int) bson.D { return bson.D{{Key: "a", Value: 20 + i}} })
	round := 0
	converged := func() {
		t.Helper()
		w.Settled()
		acctest.Equal(t, len(strings.Fields(w.Run("state", "list").Text)), 4)
		acctest.Equal(t, len(c.Ranges(coll)), 6)
		acctest.Equal(t, c.Ranges(coll)[0], fmt.Sprintf("{a:%d} {a:%d} TESTDB-%s", round, 100+round, []string{"EU", "US"}[round%2]))
		acctest.Equal(t, c.Field("collections", coll, "noBalance"), "false")
		acctest.Equal(t, c.Zones(), zones{"TESTDB-EU": {"shard0"}, "TESTDB-US": {"shard1"}})
		acctest.Equal(t, c.Count(coll, `{}`), 50)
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
