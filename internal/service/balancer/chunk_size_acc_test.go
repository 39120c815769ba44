//go:build !unit

package balancer_test

import (
	"fmt"
	"testing"

	"github.com/hashicorp/terraform-plugin-testing/helper/resource"

	"github.com/mongoshard/terraform-provider-mongoshard/internal/testing/acctest"
	. "github.com/mongoshard/terraform-provider-mongoshard/internal/testing/fixture"
)

func TestChunkSizeLifecycle(t *testing.T) {
	c := Alone(t)
	config := func(cluster, own int) string {
		return Collection(Key("a")) + Named("chunk_size", "cluster", fmt.Sprint("size_mb = ", cluster)) +
			Named("chunk_size", "own", "namespace = mongoshard_collection.it.namespace", fmt.Sprint("size_mb = ", own))
	}
	stored := func(want ...string) func() {
		return func() {
			acctest.Equal(t, []string{c.Field("settings", "chunksize", "value"), c.Field("collections", Coll, "maxChunkSizeBytes")}, want)
		}
	}
	repaired := func(byHand func()) resource.TestStep {
		return resource.TestStep{PreConfig: byHand, Config: config(1, 1024), Check: Check(stored("1", "1073741824"))}
	}
	RunSteps(t, c, stored("", ""),
		resource.TestStep{Config: config(64, 1), Check: Check(stored("64", "1048576"))},
		ImportStep("mongoshard_chunk_size.cluster"),
		ImportStep("mongoshard_chunk_size.own"),
		repaired(nil),
		repaired(func() {
			StoreSetting(c, "chunksize", `{"value":1.5}`)
			c.Run("config", `{"update":"collections","updates":[{"q":{"_id":"TESTDB.c"},"u":{"$set":{"maxChunkSizeBytes":{"$numberLong":"2097152"}}}}]}`)
		}),
		repaired(func() {
			c.Run("config", `{"delete":"settings","deletes":[{"q":{"_id":"chunksize"},"limit":1}]}`)
			c.Admin(`{"configureCollectionBalancing":"TESTDB.c","chunkSize":0}`)
		}),
	)
}

func TestChunkSizeOverwritesNothingUnseen(t *testing.T) {
	c := Parallel(t)
	c.Admin(`{"shardCollection":"TESTDB.c","key":{"a":1}}`, `{"configureCollectionBalancing":"TESTDB.c","chunkSize":32}`)
	c.Workspace().Write(Block("chunk_size", `namespace = "TESTDB.c"`, "size_mb = 64")).Fail("plan").Has("32 MB", "terraform import")
}

func TestChunkSizeRefusedAtValidate(t *testing.T) {
	RefusedAtValidate(t, map[string]Refusal{
		"too large": Refused(Block("chunk_size", "size_mb = 1025"), "between 1 and 1024"),
		"fraction":  Refused(Block("chunk_size", "size_mb = 1.5"), "1.5"),
	})
}
