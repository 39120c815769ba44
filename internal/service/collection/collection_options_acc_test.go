//go:build !unit

package collection_test

import (
	"testing"
	"time"

	"github.com/hashicorp/terraform-plugin-testing/helper/resource"
	"go.mongodb.org/mongo-driver/v2/bson"

	"github.com/mongoshard/terraform-provider-mongoshard/internal/testing/acctest"
	. "github.com/mongoshard/terraform-provider-mongoshard/internal/testing/fixture"
)

// optionOf is one of Coll's options as short text, or "" if it has none.
func optionOf(c *acctest.Cluster, path ...string) string {
	listing := c.Run("TESTDB", `{"listCollections":1,"filter":{"name":"c"}}`).Lookup("cursor", "firstBatch", "0", "options").Document()
	if value := listing.Lookup(path...); !value.IsZero() {
		return c.Text(value)
	}
	return ""
}

func TestCollectionOptions(t *testing.T) {
	c := Parallel(t)
	const fixed = "clustered = true\n" + `collation = { locale = "en", strength = 2 }`
	all := Unsharded(fixed, `validator = jsonencode({ "$jsonSchema" = { required = ["name"] } })`, `validation_level = "moderate"`, `validation_action = "warn"`,
		"change_stream_images = true", "expire_after_seconds = 60")
	has := func(want ...string) resource.TestCheckFunc {
		return Check(func() {
			acctest.Equal(t, []string{
				optionOf(c, "validator"), optionOf(c, "validationLevel"), optionOf(c, "validationAction"), optionOf(c, "changeStreamPreAndPostImages"), optionOf(c, "expireAfterSeconds"),
			}, want)
		})
	}
	hasAll := has("{$jsonSchema:{required:[name]}}", "moderate", "warn", "{enabled:true}", "60")
	RunSteps(t, c, func() { acctest.Equal(t, optionOf(c, "collation", "strength"), "2") },
		resource.TestStep{Config: all, Check: hasAll},
		ImportStep("mongoshard_collection.it"),
		resource.TestStep{
			PreConfig: func() {
				c.Run("TESTDB", `{"collMod":"c","validator":{},"validationLevel":"off","validationAction":"error","changeStreamPreAndPostImages":{"enabled":false},"expireAfterSeconds":"off"}`)
			},
			Config: all, Check: hasAll,
		},
		resource.TestStep{Config: Unsharded(), Check: hasAll},
		resource.TestStep{Config: Unsharded("clustered = false"), ExpectError: Wrapped("Cannot change clustered")},
		resource.TestStep{
			Config: Collection(Key("name"), fixed, `validator = "{}"`, "change_stream_images = false", "expire_after_seconds = -1"),
			Check:  resource.ComposeTestCheckFunc(has("", "moderate", "warn", "", ""), Check(func() { acctest.Equal(t, c.Key(Coll), "{name:1}") })),
		},
	)
}

func TestValidatorIsEvidenceForTheKey(t *testing.T) {
	w := Parallel(t).Workspace()
	w.Write(Collection(Key("x"), `validator = jsonencode({ "$jsonSchema" = { properties = { x = { bsonType = "bool" } } } })`)).Fail("plan").Has("Poor shard key for TESTDB.c: low_cardinality")
}

func TestExpiryOfACollectionNeedsConsent(t *testing.T) {
	c := Parallel(t)
	w := c.Workspace()
	w.Apply(Unsharded(series("hours"), tenYears))
	c.Insert(Coll, 7, func(int) bson.D { return bson.D{{Key: "t", Value: time.Now().AddDate(-1, 0, 0)}} })
	consent := Consent(t, w.Write(Unsharded(series("hours"), nineYears)).Fail("plan").Has("Documents would be deleted from TESTDB.c", "newly covers 7 documents"))
	w.Apply(Unsharded(series("hours"), nineYears, consent))
	w.Apply(Unsharded(series("hours"), tenYears))
	w.Apply(Unsharded(series("hours"))).Has("go on expiring", "expire_after_seconds = -1")
	acctest.Equal(t, optionOf(c, "expireAfterSeconds"), "315360000")
}
