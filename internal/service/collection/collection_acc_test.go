//go:build !unit

package collection_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/hashicorp/terraform-plugin-testing/helper/resource"
	"github.com/hashicorp/terraform-plugin-testing/plancheck"

	"github.com/mongoshard/terraform-provider-mongoshard/internal/testing/acctest"
	. "github.com/mongoshard/terraform-provider-mongoshard/internal/testing/fixture"
)

func TestCollectionLifecycle(t *testing.T) {
	c := Parallel(t)
	const address = "mongoshard_collection.it"
	shardKey := Key("region", "_id:hashed")
	updated := resource.ConfigPlanChecks{PreApply: []plancheck.PlanCheck{plancheck.ExpectResourceAction(address, plancheck.ResourceActionUpdate)}}
	paused := func(want string) resource.TestCheckFunc {
		return Check(func() { acctest.Equal(t, c.Field("collections", Coll, "noBalance"), want) })
	}
	RunSteps(t, c, func() { acctest.Equal(t, c.Key(Coll), "{region:1,_id:hashed}") },
		resource.TestStep{
			Config: Collection(shardKey),
			Check:  Check(func() { acctest.Equal(t, c.Key(Coll), "{region:1,_id:hashed}") }),
		},
		ImportStep(address),
		resource.TestStep{Config: Collection(shardKey, "balancing = false"), Check: paused("true")},
		resource.TestStep{Config: Collection(shardKey), Check: paused("false")},
		resource.TestStep{
			PreConfig: func() {
				c.Run("config", `{"update":"collections","updates":[{"q":{"_id":"TESTDB.c"},"u":{"$set":{"noBalance":true}}}]}`)
				c.Run("TESTDB", `{"dropIndexes":"c","index":"region_1__id_hashed"}`)
			},
			Config:           Collection(shardKey),
			ConfigPlanChecks: updated,
			Check: resource.ComposeTestCheckFunc(paused("false"), Check(func() {
				acctest.Equal(t, c.Indexes(Coll)["region_1__id_hashed"], "key:{region:1,_id:hashed}")
			})),
		},
		resource.TestStep{Config: Collection(Key("b")), ExpectError: Wrapped("change_key_from = " + shardKey)},
		resource.TestStep{Config: Collection(shardKey)},
	)
}

func TestCollectionNames(t *testing.T) {
	c := Parallel(t)
	var config string
	names := []string{"TESTDB.fs.chunks", "TESTDB.my orders", "TESTDB.café.*"}
	var imports []resource.TestStep
	for i, name := range names {
		config += Named("collection", fmt.Sprint("c", i), fmt.Sprintf("namespace = %q", name), "key = "+Key("_id:hashed"), `on_destroy = "drop"`)
		imports = append(imports, ImportStep(fmt.Sprint("mongoshard_collection.c", i), "on_destroy", "destroy_effect"))
	}
	allHave := func(want string) func() {
		return func() {
			for _, name := range names {
				acctest.Equal(t, c.Key(name), want)
			}
		}
	}
	RunSteps(t, c, allHave(""), append([]resource.TestStep{{Config: config, Check: Check(allHave("{_id:hashed}"))}}, imports...)...)
}

func TestCollectionRefusedAtValidate(t *testing.T) {
	RefusedAtValidate(t, map[string]Refusal{
		"two hashed fields":  Refused(Collection(Key("a:hashed", "b:hashed")), "Invalid shard key for TESTDB.c", "two hashed fields"),
		"unique with hashed": Refused(Collection(Key("a:hashed"), "unique = true"), "cannot be unique"),
		"shard with a key":   Refused(Collection(Key("a"), `shard = "shard1"`), "Only an unsharded collection is on one shard"),
		"nested too deep":    Refused(Unsharded(`validator = jsonencode(`+strings.Repeat("{ a = ", 190)+"1"+strings.Repeat(" }", 190)+`)`), "nested more than 100 levels"),
		"null field":         Refused(Collection("[null]"), "key[0] is null"),
		"no collection":      Refused(Block("collection", `namespace = "shop"`, "key = "+Key("a")), `write "database.collection"`),
		"unshard to nowhere": Refused(Collection(Key("a"), `on_destroy = "unshard"`), "needs unshard_to"),
		"bad initial range":  Refused(Collection(Key("a"), `initial_zone_ranges = { x = { zone = "z", min = jsonencode({ b = 1 }) } }`), `"x"`, "not in the key"),
	})
}

func TestCollectionRefusedAtPlan(t *testing.T) {
	c := Parallel(t)
	w := c.Workspace()
	c.Run("TESTDB",
		`{"createIndexes":"c","indexes":[{"key":{"email":1},"name":"one_per_email","unique":true}]}`,
		`{"create":"log","capped":true,"size":4096}`,
		`{"create":"view","viewOn":"c","pipeline":[]}`)
	w.Write(Collection(Key("_id:hashed"))).Fail("plan").Has("Invalid shard key for TESTDB.c", `"one_per_email"`, `key = [{ field = "email" }]`)
	w.Write(Block("collection", `namespace = "TESTDB.log"`, "key = "+Key("_id:hashed"))).Fail("plan").Has("capped")
	w.Write(Block("collection", `namespace = "TESTDB.view"`, "key = "+Key("_id:hashed"))).Fail("plan").Has("TESTDB.view is a view")
	w.Write(Block("collection", `namespace = "`+strings.ToUpper(c.DB)+`.c"`)).Fail("plan").Has(`There is also a database named "TESTDB"`)
	w.Write(Unsharded(`validator = jsonencode({ "$jsonSchema" = { requird = ["a"] } })`)).Fail("plan").Has("Invalid validator", "requird")
	w.Write(Unsharded(`collation = { locale = "fr" }`)).Fail("plan").Has("Cannot change collation")
	w.Write(Unsharded("expire_after_seconds = 5")).Fail("plan").Has("Set expire_after_seconds on a mongoshard_index")
	w.Write(Collection(Key("email")) + Named("collection", "twin", `namespace = "TESTDB.c"`, "key = "+Key("email"))).Fail("plan").Has("Two resources manage TESTDB.c")

	w.Apply(Collection(Key("email"), "unique = true"))
	acctest.Equal(t, c.Field("collections", Coll, "unique"), "true")
	w.Write(Collection(Key("email"))).Fail("plan").Has("Cannot change unique")
}

func TestCollectionWithDocumentsGetsItsIndex(t *testing.T) {
	c := Parallel(t)
	c.Run("TESTDB", `{"create":"c","collation":{"locale":"fr"}}`, `{"createIndexes":"c","indexes":[{"key":{"customer":1},"name":"customer_1"}]}`)
	c.Insert(Coll, 50, Customer)

	w := c.Workspace()
	w.Apply(Collection(Key("customer"), NoZones)).Has("Index customer_1_shard_key will be built on TESTDB.c", "50 documents", "Data will move")
	acctest.Equal(t, c.Key(Coll), "{customer:1}")
	acctest.Equal(t, c.Indexes(Coll)["customer_1_shard_key"], "key:{customer:1}")

	w.Destroy().Has("TESTDB.c stays sharded")
	acctest.Equal(t, c.Count(Coll, `{}`), 50)
}

func TestCollectionDropNeedsForce(t *testing.T) {
	c := Parallel(t)
	w := c.Workspace()
	w.Apply(Collection(Key("_id:hashed"), `on_destroy = "drop"`))

	w.Run("plan", "-destroy", "-out=saved")
	c.Insert(Coll, 3, Customer)
	w.Fail("apply", "saved").Has("TESTDB.c has documents")
	w.Fail("plan", "-destroy").Has("force_destroy = true")

	w.Apply(Collection(Key("_id:hashed"), `on_destroy = "drop"`, "force_destroy = true"))
	w.Destroy().Has("TESTDB.c will be dropped")
	acctest.Equal(t, c.Count(Coll, `{}`), 0)
}

func TestCollectionTakesOverOnlyWhatAgrees(t *testing.T) {
	c := Parallel(t)
	c.Admin(`{"shardCollection":"TESTDB.c","key":{"a":1}}`)
	c.Run("config", `{"update":"collections","updates":[{"q":{"_id":"TESTDB.c"},"u":{"$set":{"noBalance":true}}}]}`)
	w := c.Workspace()
	w.Write(Collection(Key("b"), "balancing = false")).Fail("plan").Has("is sharded on { a: 1 }")
	w.Write(Collection(Key("a"))).Fail("plan").Has("balancing paused", "terraform import mongoshard_collection.<name> 'TESTDB.c'")
	w.Apply(Collection(Key("a"), "balancing = false"))
	acctest.Equal(t, w.Writes(), nil)

	c.Run("TESTDB", `{"drop":"c"}`)
	c.Admin(`{"shardCollection":"TESTDB.c","key":{"b":1}}`)
	c.Add(Coll, `{"b":1}`)
	w.Fail("apply", "-auto-approve").Has("The shard key of TESTDB.c would change")
	acctest.Equal(t, c.Count(Coll, `{}`), 1)
}

func TestCollectionThatWasOnlyMovedIsNotSharded(t *testing.T) {
	c := Parallel(t)
	c.Admin(`{"enableSharding":"TESTDB","primaryShard":"shard0"}`)
	c.Run("TESTDB", `{"create":"c"}`)
	if c.AtLeast(8, 0) {
		acctest.Eventually(t, "no other reshard runs", func() bool {
			_, err := c.Try("admin", `{"moveCollection":"TESTDB.c","toShard":"shard1"}`)
			return err == nil
		})
		acctest.Equal(t, c.Field("collections", Coll, "unsplittable"), "true")
	}
	w := c.Workspace().Write(Unsharded())
	w.Run("import", "mongoshard_collection.it", Coll)
	w.Apply(Unsharded())
	acctest.Equal(t, w.Writes(), nil)
	w.Apply(Collection(Key("a")))
	acctest.Equal(t, c.Key(Coll), "{a:1}")
}

func TestCollectionWithDocumentsNeverLeavesItsZones(t *testing.T) {
	c := Parallel(t)
	c.Admin(`{"enableSharding":"TESTDB","primaryShard":"shard0"}`)
	c.Insert(Coll, 400, Customer)
	zones, shardKey := Zone("EU", "shard1")+Zone("US", "shard2"), Key("region", "customer")
	w := c.Workspace()
	w.Apply(zones)
	w.Write(zones + Collection(shardKey)).Fail("plan").Has("Zones must be decided before sharding TESTDB.c")

	entries := []string{`de EU prefix = jsonencode({ region = "DE" })`, `us US prefix = jsonencode({ region = "US" })`}
	w.Writes()
	w.Apply(zones + Collection(shardKey, "initial_zone_ranges = "+Ranges(entries...)) + ZoneRanges(entries...))
	acctest.Equal(t, w.Writes(), []string{"createIndexes", "updateZoneKeyRange", "updateZoneKeyRange", "shardCollection"})

	acctest.Eventually(t, "the balancer has moved both zones", func() bool {
		german, american := c.Held(Coll, `{"region":"DE"}`), c.Held(Coll, `{"region":"US"}`)
		acctest.Equal(t, german["shard2"]+american["shard1"], 0)
		return german["shard1"] == 200 && american["shard2"] == 200
	})
}
