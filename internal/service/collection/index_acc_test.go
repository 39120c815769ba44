//go:build !unit

package collection_test

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/hashicorp/terraform-plugin-testing/helper/resource"
	"github.com/hashicorp/terraform-plugin-testing/plancheck"
	"go.mongodb.org/mongo-driver/v2/bson"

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
		step(plancheck.ResourceActionUpdate, Index("by/time", Key("a", "at"), "unique = true"), "key:{a:1,at:1}", "unique:true"),
	)
}

func TestIndexMissingOnOneShardIsDrift(t *testing.T) {
	c := Parallel(t)
	config := Collection(Key("customer:hashed")) + Index("by_region", Key("region"))
	w := c.Workspace()
	w.Apply(config)
	c.Insert(Coll, 30, Customer)
	dropOnShard(t, c, 1, "by_region")

	w.Apply(config).Has("on_every_shard = false -> true", "Index by_region will be built on TESTDB.c")
	acctest.Equal(t, len(copiesOf(t, c, "by_region")), 3)

	for shard := range 2 {
		hide := c.Document(`{"collMod":"c","index":{"name":"by_region","hidden":true}}`)
		acctest.Must(t, c.Shards[shard].Client.Database(c.DB).RunCommand(t.Context(), hide).Err())
		w.Run("apply", "-refresh-only", "-auto-approve")
		w.Run("plan", "-refresh-only", "-detailed-exitcode")
		w.Apply(config).Has("on_every_shard = false -> true")
		acctest.Equal(t, countWith(copiesOf(t, c, "by_region"), "hidden"), 0)
	}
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
	w.Write(sharded+Index("yours", Key("b"))).Run("plan").Has("The same index is already on TESTDB.c", `name = "mine"`)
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
		"not null":           Refused(on(Key("a"), "unique = true", `partial_filter = jsonencode({ a = { "$ne" = null } })`), "does not allow $ne", `"$type" = "string"`),
		"misspelt collation": Refused(on(Key("b"), `collation = { locale = "en", strngth = 2 }`), `Did you mean "strength"`),
		"shell filter":       Refused(on(Key("a"), `partial_filter = "{a: 1}"`), "Extended JSON"),
	})
}

func TestIndexKinds(t *testing.T) {
	c := Parallel(t)
	named := func(name, indexKey string, attributes ...string) string {
		return Named("index", name, append(attributes, "namespace = mongoshard_collection.it.namespace", `name = "`+name+`"`, "key = "+indexKey)...)
	}
	kinds := func(weight string) string {
		return Collection(Key("a:hashed")) +
			named("words", `[{ field = "a" }, { field = "body", type = "text" }, { field = "title", type = "text" }]`, "weights = { title = "+weight+" }", `default_language = "french"`) +
			named("place", `[{ field = "at", type = "2dsphere" }]`) + named("grid", `[{ field = "xy", type = "2d" }]`, "sparse = "+fmt.Sprint(weight == "9")) +
			named("attrs", Key("attrs.$**")) + named("all", Key("$**"), `wildcard_projection = jsonencode({ "w`+weight+`" = 0 })`) +
			named("name", Key("name"), `collation = { locale = "de", strength = 1, numeric_ordering = true }`)
	}
	steps := []resource.TestStep{{Config: kinds("5")}}
	for _, name := range []string{"words", "place", "grid", "attrs", "all", "name"} {
		steps = append(steps, ImportStep("mongoshard_index."+name))
	}
	RunSteps(t, c, func() { acctest.Equal(t, len(c.Indexes(Coll)), 2) }, append(steps, resource.TestStep{Config: kinds("9"), Check: Check(func() {
		indexes := c.Indexes(Coll)
		acctest.Equal(t, len(indexes), 8)
		acctest.Equal(t, strings.Contains(indexes["words"], "weights:{body:1,title:9}"), true)
		acctest.Equal(t, strings.Contains(indexes["all"], "wildcardProjection:{w9:0}"), true)
	})})...)
}

func TestIndexWithAnOptionThatCannotBeExpressed(t *testing.T) {
	c := Parallel(t)
	c.Run("TESTDB", `{"createIndexes":"c","indexes":[{"key":{"xy":"2d"},"name":"grid","bits":20}]}`)
	grid := func(attributes ...string) string {
		return unmanaged("grid", `[{ field = "xy", type = "2d" }]`, attributes...)
	}
	w := c.Workspace().Write(grid())
	w.Fail("import", "mongoshard_index.it", Coll+"/grid").Has("cannot express its options: bits")
	w.Apply(grid())
	w.Write(grid("sparse = true")).Fail("plan").Has("would lose what this resource cannot express: bits")
}

func TestIndexOnATimeSeriesOrACollatedCollection(t *testing.T) {
	c := Parallel(t)
	w := c.Workspace()
	w.Write(Collection(Key("m"), series("hours")) + Index("old", Key("t"), "expire_after_seconds = 60")).Fail("plan").Has("set expire_after_seconds on its mongoshard_collection")

	c.Run("TESTDB", `{"create":"c","collation":{"locale":"en","strength":2}}`)
	sharded := Collection(Key("email"))
	w.Write(sharded + Index("one", Key("email", "site"), "unique = true")).Fail("plan").Has(`collation = { locale = "simple" }`)
	w.Write(sharded+Index("name", Key("name"), `collation = { locale = "english" }`)).Fail("plan").Has("Invalid collation", "english")
	w.Apply(sharded + Index("one", Key("email", "site"), "unique = true", `collation = { locale = "simple" }`))
	acctest.Equal(t, Tally(strings.Fields(c.Indexes(Coll)["one"])), Counts{"key:{email:1,site:1}": 1, "unique:true": 1})
}

func TestIndexOnTheKeysFieldsIsTheKeysIndex(t *testing.T) {
	for _, name := range []string{"a_1_b_1", "by_ab"} {
		for order, config := range map[string]string{
			"collection first": Collection(Key("a", "b")) + Index(name, Key("a", "b"), "unique = true"),
			"index first":      Collection(Key("a", "b"), "depends_on = [mongoshard_index.it]") + unmanaged(name, Key("a", "b"), "unique = true"),
		} {
			t.Run(name+" "+order, func(t *testing.T) {
				c := Parallel(t)
				c.Run("TESTDB", `{"create":"c"}`)
				c.Workspace().Apply(config)
				acctest.Equal(t, slices.Sorted(maps.Keys(c.Indexes(Coll))), []string{"_id_", name})
				acctest.Equal(t, strings.Contains(c.Indexes(Coll)[name], "unique:true"), true)
			})
		}
	}
}

// unmanaged writes an index of a collection that has no resource.
func unmanaged(name, indexKey string, attributes ...string) string {
	return Block("index", append(attributes, `namespace = "TESTDB.c"`, `name = "`+name+`"`, "key = "+indexKey)...)
}

func dropOnShard(t *testing.T, c *acctest.Cluster, shard int, name string) {
	t.Helper()
	acctest.Must(t, c.Shards[shard].Client.Database(c.DB).Collection("c").Indexes().DropOne(t.Context(), name))
}

// copiesOf lists each shard's definition of the indexes whose names start with name.
func copiesOf(t *testing.T, c *acctest.Cluster, name string) (copies []string) {
	t.Helper()
	cursor, err := c.Collection(Coll).Aggregate(t.Context(), []bson.D{c.Document(`{"$indexStats":{}}`)})
	acctest.Must(t, err)
	for cursor.Next(t.Context()) {
		if strings.HasPrefix(cursor.Current.Lookup("name").StringValue(), name) {
			copies = append(copies, c.Text(cursor.Current.Lookup("spec")))
		}
	}
	acctest.Must(t, cursor.Err())
	return copies
}

func countWith(texts []string, part string) int {
	return len(slices.DeleteFunc(slices.Clone(texts), func(text string) bool { return !strings.Contains(text, part) }))
}
