//go:build !unit

package collection_test

import (
	"testing"

	"github.com/hashicorp/terraform-plugin-testing/helper/resource"

	"github.com/mongoshard/terraform-provider-mongoshard/internal/testing/acctest"
	. "github.com/mongoshard/terraform-provider-mongoshard/internal/testing/fixture"
)

func TestDatabaseLifecycle(t *testing.T) {
	c := Parallel(t)
	on := func(shard string) resource.TestCheckFunc {
		return Check(func() { acctest.Equal(t, c.Field("databases", "TESTDB", "primary"), shard) })
	}
	RunSteps(t, c, func() { acctest.Equal(t, c.Held(Coll, `{}`), Counts{"shard0": 1}) },
		resource.TestStep{Config: Database("shard1"), Check: on("shard1")},
		ImportStep("mongoshard_database.it"),
		resource.TestStep{Config: Database("shard2"), Check: on("shard2")},
		resource.TestStep{PreConfig: func() { c.Add(Coll, `{"a":1}`) }, Config: Database("shard0"), ExpectError: Wrapped(`move_from = "shard2"`)},
		resource.TestStep{Config: Database("shard0", `move_from = "shard1"`), ExpectError: Wrapped("would move")},
		resource.TestStep{Config: Database("shard0", `move_from = "shard2"`), Check: on("shard0")},
	)
}
