//go:build !unit

package collection_test

import (
	"testing"

	"github.com/mongoshard/terraform-provider-mongoshard/internal/testing/acctest"
	. "github.com/mongoshard/terraform-provider-mongoshard/internal/testing/fixture"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/testing/sandbox"
)

func TestUnshardedCollectionOnItsShard(t *testing.T) {
	c := ReshardingAlone(t)
	on := func(shard string, attributes ...string) string {
		return Unsharded(append(attributes, `shard = "`+shard+`"`, "depends_on = [mongoshard_database.it]")...)
	}
	w := c.Workspace()
	if !c.AtLeast(8, 0) {
		w.Write(Database("shard1") + on("shard1")).Fail("plan").Has("choosing the shard of a collection needs MongoDB 8.0.0")
		return
	}
	w.Apply(Database("shard1") + on("shard1"))
	c.Insert(Coll, 20, Order)
	w.Write(Database("shard0", `move_from = "shard1"`) + on("shard1")).Fail("plan").Has("TESTDB.c would be carried off shard1")
	w.Write(Database("shard1") + on("shard2")).Fail("plan").Has(`move_from = "shard1"`)

	verify := c.KeepWriting(Coll, Order)
	w.Apply(Database("shard1")+on("shard2", `move_from = "shard1"`)).Has("TESTDB.c will move to shard2", "is a reshard", "five minutes")
	verify()
	w.Apply(Database("shard0") + on("shard2"))
	acctest.Equal(t, c.Held(Coll, `{}`), Counts{"shard2": c.Count(Coll, `{}`)})

	c.Admin(`{"moveCollection":"TESTDB.c","toShard":"shard1"}`)
	w.Fail("plan").Has("The documents of TESTDB.c would move")
}

func TestShardingAMovedCollectionKeepsItsIndexes(t *testing.T) {
	c := ReshardingAlone(t)
	if !c.AtLeast(8, 0) {
		return // No collection can be moved.
	}
	c.Admin(`{"enableSharding":"TESTDB","primaryShard":"shard0"}`)
	c.Insert(Coll, 20, Order)
	c.Run("TESTDB", `{"createIndexes":"c","indexes":[{"key":{"customer":1,"ref":1},"name":"once","unique":true},{"key":{"ref":1},"name":"unused","hidden":true}]}`)
	c.Admin(`{"moveCollection":"TESTDB.c","toShard":"shard1"}`)
	w, before, sharded := c.Workspace(), c.Indexes(Coll), Collection(Key("customer"), NoZones)
	if c.AtLeast(8, 1) {
		w.Write(sharded).Fail("plan").Has("would drop once", "unused", `shard = "shard0"`, `move_from = "shard1"`)
		w.Apply(Unsharded(`shard = "shard0"`, `move_from = "shard1"`))
	}
	w.Apply(sharded)
	acctest.Equal(t, c.Key(Coll), "{customer:1}")
	acctest.Equal(t, c.Indexes(Coll), before)
}

func TestRemovingTheKeyUnshards(t *testing.T) {
	c := ReshardingAlone(t)
	shardKey := Key("region", "customer")
	w := c.Workspace()
	w.Apply(TwoZones + Collection(shardKey) + ZoneRanges(Germany))
	c.Insert(Coll, 20, Order)
	w.Write(TwoZones+Unsharded()).Fail("plan").Has("To unshard it", "change_key_from = "+shardKey)
	unsharded := func(attributes ...string) string {
		return TwoZones + Unsharded(append(attributes, "change_key_from = "+shardKey, `shard = "shard2"`)...)
	}
	refusal := w.Write(unsharded()).Fail("plan")
	if !c.AtLeast(8, 0) {
		refusal.Has("unsharding needs MongoDB 8.0.0")
		return
	}
	w.Apply(unsharded(Consent(t, refusal.Has("Documents would leave their zone", "10 documents")))).Has("TESTDB.c will be unsharded")
	acctest.Equal(t, c.Key(Coll), "")
	acctest.Equal(t, c.Held(Coll, `{}`), Counts{"shard2": 20})
}

func TestFeaturesFollowTheFCV(t *testing.T) {
	t.Parallel()
	c := acctest.Start(t, sandbox.Options{Shards: 1})
	fcv, config := "6.0", Unsharded()+Index("wide", Key("a", "b.$**"))
	switch {
	case c.AtLeast(8, 3):
		fcv, config = "8.0", Block("balancer", `day_windows = [{ day = "Monday", start = "1:00", stop = "2:00" }]`)
	case c.AtLeast(8, 0):
		fcv, config = "7.0", Collection(Key("a"), `on_destroy = "unshard"`, `unshard_to = "shard0"`)
	case !c.AtLeast(7, 0):
		c.Workspace().Write(config).Fail("plan").Has("needs MongoDB 7.0.0")
		return
	}
	w := c.Workspace().Write(config)
	w.Run("plan")
	c.Admin(`{"setFeatureCompatibilityVersion":"` + fcv + `","confirm":true}`)
	w.Fail("plan").Has("needs the feature compatibility version", "the cluster's is "+fcv)
}
