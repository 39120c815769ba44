package provider_test

import (
	"fmt"
	"testing"

	"github.com/hashicorp/terraform-plugin-testing/helper/resource"
	"github.com/hashicorp/terraform-plugin-testing/plancheck"
	"go.mongodb.org/mongo-driver/v2/bson"

	"github.com/mongoshard/terraform-provider-mongoshard/internal/acctest"
)

// noZones lets a collection with documents be sharded while other tests have zones.
const noZones = "initial_zone_ranges = {}"

func TestCollectionLifecycle(t *testing.T) {
	c := parallel(t)
	const address = "mongoshard_collection.it"
	shardKey := key("region", "_id:hashed")
	updated := resource.ConfigPlanChecks{PreApply: []plancheck.PlanCheck{plancheck.ExpectResourceAction(address, plancheck.ResourceActionUpdate)}}
	paused := func(want string) resource.TestCheckFunc {
		return check(func() { acctest.Equal(t, c.Field("collections", coll, "noBalance"), want) })
	}
	runSteps(t, c, func() { acctest.Equal(t, c.Key(coll), "{region:1,_id:hashed}") },
		resource.TestStep{
			Config: collection(shardKey),
			Check:  check(func() { acctest.Equal(t, c.Key(coll), "{region:1,_id:hashed}") }),
		},
		importStep(address),
		resource.TestStep{Config: collection(shardKey, "balancing = false"), Check: paused("true")},
		resource.TestStep{Config: collection(shardKey), Check: paused("false")},
		resource.TestStep{
			PreConfig: func() {
				c.Run("config", `{"update":"collections","updates":[{"q":{"_id":"TESTDB.c"},"u":{"$set":{"noBalance":true}}}]}`)
				c.Run("TESTDB", `{"dropIndexes":"c","index":"region_1__id_hashed"}`)
			},
			Config:           collection(shardKey),
			ConfigPlanChecks: updated,
			Check: resource.ComposeTestCheckFunc(paused("false"), check(func() {
				acctest.Equal(t, c.Indexes(coll)["region_1__id_hashed"], "key:{region:1,_id:hashed}")
			})),
		},
		resource.TestStep{Config: collection(key("b")), ExpectError: wrapped("change_key_from = " + shardKey)},
		resource.TestStep{Config: collection(shardKey)},
	)
}

func TestCollectionNames(t *testing.T) {
	c := parallel(t)
	var config string
	names := []string{"TESTDB.fs.chunks", "TESTDB.my orders", "TESTDB.café.*"}
	var imports []resource.TestStep
	for i, name := range names {
		config += named("collection", fmt.Sprint("c", i), fmt.Sprintf("namespace = %q", name), "key = "+key("_id:hashed"), `on_destroy = "drop"`)
		imports = append(imports, importStep(fmt.Sprint("mongoshard_collection.c", i), "on_destroy"))
	}
	allHave := func(want string) func() {
		return func() {
			for _, name := range names {
				acctest.Equal(t, c.Key(name), want)
			}
		}
	}
	runSteps(t, c, allHave(""), append([]resource.TestStep{{Config: config, Check: check(allHave("{_id:hashed}"))}}, imports...)...)
}

func TestCollectionRefusedAtValidate(t *testing.T) {
	refusedAtValidate(t, map[string]refusal{
		"two hashed fields":  {collection(key("a:hashed", "b:hashed")), []string{"Invalid shard key for TESTDB.c", "two hashed fields"}},
		"unique with hashed": {collection(key("a:hashed"), "unique = true"), []string{"cannot be unique"}},
		"null field":         {collection("[null]"), []string{"Error"}},
		"no collection":      {block("collection", `namespace = "shop"`, "key = "+key("a")), []string{`write "database.collection"`}},
		"unshard to nowhere": {collection(key("a"), `on_destroy = "unshard"`), []string{"needs unshard_to"}},
		"bad initial range":  {collection(key("a"), `initial_zone_ranges = { x = { zone = "z", min = jsonencode({ b = 1 }) } }`), []string{`"x"`, "not in the key"}},
	})
}

func TestCollectionRefusedAtPlan(t *testing.T) {
	c := parallel(t)
	w := c.Workspace()
	c.Run("TESTDB",
		`{"createIndexes":"c","indexes":[{"key":{"email":1},"name":"one_per_email","unique":true}]}`,
		`{"create":"log","capped":true,"size":4096}`,
		`{"create":"view","viewOn":"c","pipeline":[]}`)
	w.Write(collection(key("_id:hashed"))).Fail("plan").Has("Invalid shard key for TESTDB.c", `"one_per_email"`, `key = [{ field = "email" }]`)
	w.Write(block("collection", `namespace = "TESTDB.log"`, "key = "+key("_id:hashed"))).Fail("plan").Has("capped")
	w.Write(block("collection", `namespace = "TESTDB.view"`, "key = "+key("_id:hashed"))).Fail("plan").Has("is a view")
	w.Write(collection(key("email")) + named("collection", "twin", `namespace = "TESTDB.c"`, "key = "+key("email"))).Fail("plan").Has("Two resources manage TESTDB.c")

	w.Apply(collection(key("email"), "unique = true"))
	acctest.Equal(t, c.Field("collections", coll, "unique"), "true")
	w.Write(collection(key("email"))).Fail("plan").Has("Cannot change unique")
}

func customer(i int) bson.D {
	return bson.D{{Key: "region", Value: []string{"DE", "US"}[i%2]}, {Key: "customer", Value: fmt.Sprintf("%08x", uint32(i)*2654435761)}}
}

func TestCollectionWithDocumentsGetsItsIndex(t *testing.T) {
	c := parallel(t)
	c.Run("TESTDB", `{"create":"c","collation":{"locale":"fr"}}`, `{"createIndexes":"c","indexes":[{"key":{"customer":1},"name":"customer_1"}]}`)
	c.Insert(coll, 50, customer)

	w := c.Workspace()
	w.Apply(collection(key("customer"), noZones)).Has("Index customer_1_shard_key will be built on TESTDB.c", "50 documents", "Data will move")
	acctest.Equal(t, c.Key(coll), "{customer:1}")
	acctest.Equal(t, c.Indexes(coll)["customer_1_shard_key"], "key:{customer:1}")

	w.Destroy().Has("TESTDB.c stays sharded")
	acctest.Equal(t, c.Count(coll, `{}`), 50)
}

func TestCollectionDropNeedsForce(t *testing.T) {
	c := parallel(t)
	w := c.Workspace()
	w.Apply(collection(key("_id:hashed"), `on_destroy = "drop"`))

	w.Run("plan", "-destroy", "-out=saved")
	c.Insert(coll, 3, customer)
	w.Fail("apply", "saved").Has("TESTDB.c has documents")
	w.Fail("plan", "-destroy").Has("force_destroy = true")

	w.Apply(collection(key("_id:hashed"), `on_destroy = "drop"`, "force_destroy = true"))
	w.Destroy().Has("TESTDB.c will be dropped")
	acctest.Equal(t, c.Count(coll, `{}`), 0)
}

func TestCollectionTakesOverOnlyWhatAgrees(t *testing.T) {
	c := parallel(t)
	c.Admin(`{"shardCollection":"TESTDB.c","key":{"a":1}}`)
	c.Run("config", `{"update":"collections","updates":[{"q":{"_id":"TESTDB.c"},"u":{"$set":{"noBalance":true}}}]}`)
	w := c.Workspace()
	w.Write(collection(key("b"), "balancing = false")).Fail("plan").Has("is sharded on { a: 1 }")
	w.Write(collection(key("a"))).Fail("plan").Has("balancing paused", "terraform import mongoshard_collection.<name> 'TESTDB.c'")
	w.Apply(collection(key("a"), "balancing = false"))
	acctest.Equal(t, w.Writes(), nil)

	c.Run("TESTDB", `{"drop":"c"}`)
	c.Admin(`{"shardCollection":"TESTDB.c","key":{"b":1}}`)
	c.Add(coll, `{"b":1}`)
	w.Fail("apply", "-auto-approve").Has("The shard key of TESTDB.c would change")
	acctest.Equal(t, c.Count(coll, `{}`), 1)
}

func TestCollectionThatWasOnlyMovedIsNotSharded(t *testing.T) {
	c := parallel(t)
	c.Admin(`{"enableSharding":"TESTDB","primaryShard":"shard0"}`)
	c.Run("TESTDB", `{"create":"c"}`)
	if c.AtLeast(8, 0) {
		acctest.Eventually(t, "no other reshard runs", func() bool {
			_, err := c.Try("admin", `{"moveCollection":"TESTDB.c","toShard":"shard1"}`)
			return err == nil
		})
		acctest.Equal(t, c.Field("collections", coll, "unsplittable"), "true")
	}
	w := c.Workspace().Write(collection(key("a")))
	w.Fail("import", "mongoshard_collection.it", coll).Has("non-existent")
	w.Apply(collection(key("a")))
	acctest.Equal(t, c.Key(coll), "{a:1}")
}

func TestCollectionWithDocumentsNeverLeavesItsZones(t *testing.T) {
	c := parallel(t)
	c.Admin(`{"enableSharding":"TESTDB","primaryShard":"shard0"}`)
	c.Insert(coll, 400, customer)
	zones, shardKey := zone("EU", "shard1")+zone("US", "shard2"), key("region", "customer")
	w := c.Workspace()
	w.Apply(zones)
	w.Write(zones + collection(shardKey)).Fail("plan").Has("Zones must be decided before sharding TESTDB.c")

	entries := []string{`de EU prefix = jsonencode({ region = "DE" })`, `us US prefix = jsonencode({ region = "US" })`}
	w.Writes()
	w.Apply(zones + collection(shardKey, "initial_zone_ranges = "+ranges(entries...)) + zoneRanges(entries...))
	acctest.Equal(t, w.Writes(), []string{"createIndexes", "updateZoneKeyRange", "updateZoneKeyRange", "shardCollection"})

	acctest.Eventually(t, "the balancer has moved both zones", func() bool {
		german, american := c.Held(coll, `{"region":"DE"}`), c.Held(coll, `{"region":"US"}`)
		acctest.Equal(t, german["shard2"]+american["shard1"], 0)
		return german["shard1"] == 200 && american["shard2"] == 200
	})
}
