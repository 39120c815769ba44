package provider_test

import (
	"testing"

	"github.com/hashicorp/terraform-plugin-testing/helper/resource"

	"github.com/mongoshard/terraform-provider-mongoshard/internal/acctest"
)

func database(primary string, attributes ...string) string {
	return block("database", append(attributes, `name = "TESTDB"`, `primary_shard = "`+primary+`"`)...)
}

func TestDatabaseLifecycle(t *testing.T) {
	c := parallel(t)
	on := func(shard string) resource.TestCheckFunc {
		return check(func() { acctest.Equal(t, c.Field("databases", "TESTDB", "primary"), shard) })
	}
	runSteps(t, c, func() { acctest.Equal(t, c.Held(coll, `{}`), counts{"shard0": 1}) },
		resource.TestStep{Config: database("shard1"), Check: on("shard1")},
		importStep("mongoshard_database.it"),
		resource.TestStep{Config: database("shard2"), Check: on("shard2")},
		resource.TestStep{PreConfig: func() { c.Add(coll, `{"a":1}`) }, Config: database("shard0"), ExpectError: wrapped(`move_from = "shard2"`)},
		resource.TestStep{Config: database("shard0", `move_from = "shard1"`), ExpectError: wrapped("would move")},
		resource.TestStep{Config: database("shard0", `move_from = "shard2"`), Check: on("shard0")},
	)
}
