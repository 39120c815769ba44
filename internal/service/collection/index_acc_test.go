//go:build !unit

package collection_test

import (
	"strings"
	"testing"

	"github.com/hashicorp/terraform-plugin-testing/helper/resource"
	"github.com/hashicorp/terraform-plugin-testing/plancheck"

	"github.com/mongoshard/terraform-provider-mongoshard/internal/testing/acctest"
	. "github.com/mongoshard/terraform-provider-mongoshard/internal/testing/fixture"
)

func TestIndexLifecycle(t *testing.T) {
	c := Parallel(t)
	step := func(action plancheck.ResourceActionType, config string, has ...string) resource.TestStep {
		return resource.TestStep{
			Config:           Collection(Key("a:hashed")) + config,
			ConfigPlanChecks: resource.ConfigPlanChecks{PreApply: []plancheck.PlanCheck{plancheck.ExpectResourceAction("mongoshard_index.it", action)}},
			Check: Check(func() {
				acctest.Equal(t, Tally(strings.Fields(c.Indexes(Coll)["by/time"])), Tally(has))
			}),
		}
	}
	const filter = `partial_filter = jsonencode({ total = { "$gt" = 5 }, kind = "x" })`
	RunSteps(t, c, func() { acctest.Equal(t, c.Indexes(Coll)["by/time"], "") },
		step(plancheck.ResourceActionCreate, Index("by/time", Key("at:descending"), filter), "key:{at:-1}", "partialFilterExpression:{kind:x,total:{$gt:5}}"),
		ImportStep("mongoshard_index.it"),
		step(plancheck.ResourceActionUpdate,
			Index("by/time", Key("at:descending"), "hidden = true", "expire_after_seconds = 60", `partial_filter = "{\"total\": {\"$gt\": 5.0}, \"kind\": \"x\"}"`),
			"key:{at:-1}", "partialFilterExpression:{kind:x,total:{$gt:5}}", "hidden:true", "expireAfterSeconds:60"),
		step(plancheck.ResourceActionReplace, Index("by/time", Key("a", "at"), "unique = true"), "key:{a:1,at:1}", "unique:true"),
	)
}

func TestIndexMissingOnOneShardIsDrift(t *testing.T) {
	c := Parallel(t)
	config := Collection(Key("customer:hashed")) + Index("by_region", Key("region"))
	w := c.Workspace()
	w.Apply(config)
	c.Insert(Coll, 30, Customer)
	onShard := c.Shards[1].Client.Database(c.DB).Collection("c").Indexes()
	acctest.Must(t, onShard.DropOne(t.Context(), "by_region"))

	w.Apply(config).Has("on_every_shard = false -> true", "Index by_region will be built on TESTDB.c")
	specifications, err := onShard.ListSpecifications(t.Context())
	acctest.Must(t, err)
	acctest.Equal(t, len(specifications), 3)
}

func TestIndexRespectsTheShardKey(t *testing.T) {
	c := Parallel(t)
	sharded := Collection(Key("a:hashed"))
	w := c.Workspace()
	w.Apply(sharded + Index("a_hashed", Key("a:hashed")))
	w.Write(sharded + Index("a_hashed", Key("a:hashed"), "hidden = true")).Fail("plan").Has("only index that supports the shard key")
	w.Write(sharded + Index("a_hashed", Key("b"))).Fail("plan").Has("only index that supports the shard key")
	w.Write(sharded + Index("one_b", Key("b"), "unique = true")).Fail("plan").Has("must start with the fields of the shard key")

	w.Apply(sharded).Has("Index a_hashed stays on TESTDB.c")
	acctest.Equal(t, c.Indexes(Coll)["a_hashed"], "key:{a:hashed}")

	c.Run("TESTDB", `{"createIndexes":"c","indexes":[{"key":{"b":1},"name":"mine"}]}`)
	w.Write(sharded + Index("mine", Key("c"))).Fail("plan").Has("terraform import mongoshard_index.<name> 'TESTDB.c/mine'")
}

func TestIndexOnAViewIsRefused(t *testing.T) {
	c := Parallel(t)
	c.Run("TESTDB", `{"createIndexes":"c","indexes":[{"key":{"b":1},"name":"by_b"}]}`)
	for view, pipeline := range map[string]string{"same": `[]`, "filtered": `[{"$match":{"b":1}}]`} {
		c.Run("TESTDB", `{"create":"`+view+`","viewOn":"c","pipeline":`+pipeline+`}`)
		c.Workspace().Write(Block("index", `namespace = "TESTDB.`+view+`"`, `name = "by_b"`, "key = "+Key("b"))).Fail("plan").Has("It is a view")
	}
}

func TestIndexRefusedAtValidate(t *testing.T) {
	on := func(indexKey string, attributes ...string) string {
		return Collection(Key("a")) + Index("i", indexKey, attributes...)
	}
	RefusedAtValidate(t, map[string]Refusal{
		"compound expiry":    Refused(on(Key("a", "b"), "expire_after_seconds = 1"), "one date field"),
		"sparse and partial": Refused(on(Key("a"), "sparse = true", `partial_filter = "{\"a\":1}"`), "both sparse and partial"),
		"shell filter":       Refused(on(Key("a"), `partial_filter = "{a: 1}"`), "Extended JSON"),
	})
}
