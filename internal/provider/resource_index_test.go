package provider_test

import (
	"strings"
	"testing"

	"github.com/hashicorp/terraform-plugin-testing/helper/resource"
	"github.com/hashicorp/terraform-plugin-testing/plancheck"

	"github.com/mongoshard/terraform-provider-mongoshard/internal/acctest"
)

func index(name, indexKey string, attributes ...string) string {
	return block("index", append(attributes, "namespace = mongoshard_collection.it.namespace", `name = "`+name+`"`, "key = "+indexKey)...)
}

func TestIndexLifecycle(t *testing.T) {
	c := parallel(t)
	step := func(action plancheck.ResourceActionType, config string, has ...string) resource.TestStep {
		return resource.TestStep{
			Config:           collection(key("a:hashed")) + config,
			ConfigPlanChecks: resource.ConfigPlanChecks{PreApply: []plancheck.PlanCheck{plancheck.ExpectResourceAction("mongoshard_index.it", action)}},
			Check: check(func() {
				acctest.Equal(t, tally(strings.Fields(c.Indexes(coll)["by/time"])), tally(has))
			}),
		}
	}
	const filter = `partial_filter = jsonencode({ total = { "$gt" = 5 }, kind = "x" })`
	runSteps(t, c, func() { acctest.Equal(t, c.Indexes(coll)["by/time"], "") },
		step(plancheck.ResourceActionCreate, index("by/time", key("at:descending"), filter), "key:{at:-1}", "partialFilterExpression:{kind:x,total:{$gt:5}}"),
		importStep("mongoshard_index.it"),
		step(plancheck.ResourceActionUpdate,
			index("by/time", key("at:descending"), "hidden = true", "expire_after_seconds = 60", `partial_filter = "{\"total\": {\"$gt\": 5.0}, \"kind\": \"x\"}"`),
			"key:{at:-1}", "partialFilterExpression:{kind:x,total:{$gt:5}}", "hidden:true", "expireAfterSeconds:60"),
		step(plancheck.ResourceActionReplace, index("by/time", key("a", "at"), "unique = true"), "key:{a:1,at:1}", "unique:true"),
	)
}

func TestIndexMissingOnOneShardIsDrift(t *testing.T) {
	c := parallel(t)
	config := collection(key("customer:hashed")) + index("by_region", key("region"))
	w := c.Workspace()
	w.Apply(config)
	c.Insert(coll, 30, customer)
	onShard := c.Shards[1].Client.Database(c.DB).Collection("c").Indexes()
	acctest.Must(t, onShard.DropOne(t.Context(), "by_region"))

	w.Apply(config).Has("on_every_shard = false -> true", "Index by_region will be built on TESTDB.c")
	specifications, err := onShard.ListSpecifications(t.Context())
	acctest.Must(t, err)
	acctest.Equal(t, len(specifications), 3)
}

func TestIndexRespectsTheShardKey(t *testing.T) {
	c := parallel(t)
	sharded := collection(key("a:hashed"))
	w := c.Workspace()
	w.Apply(sharded + index("a_hashed", key("a:hashed")))
	w.Write(sharded + index("a_hashed", key("a:hashed"), "hidden = true")).Fail("plan").Has("only index that supports the shard key")
	w.Write(sharded + index("a_hashed", key("b"))).Fail("plan").Has("only index that supports the shard key")
	w.Write(sharded + index("one_b", key("b"), "unique = true")).Fail("plan").Has("must start with the fields of the shard key")

	w.Apply(sharded).Has("Index a_hashed stays on TESTDB.c")
	acctest.Equal(t, c.Indexes(coll)["a_hashed"], "key:{a:hashed}")

	c.Run("TESTDB", `{"createIndexes":"c","indexes":[{"key":{"b":1},"name":"mine"}]}`)
	w.Write(sharded + index("mine", key("c"))).Fail("plan").Has("terraform import mongoshard_index.<name> 'TESTDB.c/mine'")
}

func TestIndexOnAViewIsRefused(t *testing.T) {
	c := parallel(t)
	c.Run("TESTDB", `{"createIndexes":"c","indexes":[{"key":{"b":1},"name":"by_b"}]}`)
	for view, pipeline := range map[string]string{"same": `[]`, "filtered": `[{"$match":{"b":1}}]`} {
		c.Run("TESTDB", `{"create":"`+view+`","viewOn":"c","pipeline":`+pipeline+`}`)
		c.Workspace().Write(block("index", `namespace = "TESTDB.`+view+`"`, `name = "by_b"`, "key = "+key("b"))).Fail("plan").Has("It is a view")
	}
}

func TestIndexRefusedAtValidate(t *testing.T) {
	on := func(indexKey string, attributes ...string) string {
		return collection(key("a")) + index("i", indexKey, attributes...)
	}
	refusedAtValidate(t, map[string]refusal{
		"compound expiry":    {on(key("a", "b"), "expire_after_seconds = 1"), []string{"one date field"}},
		"sparse and partial": {on(key("a"), "sparse = true", `partial_filter = "{\"a\":1}"`), []string{"both sparse and partial"}},
		"shell filter":       {on(key("a"), `partial_filter = "{a: 1}"`), []string{"Extended JSON"}},
	})
}
