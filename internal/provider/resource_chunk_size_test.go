package provider_test

import (
	"fmt"
	"testing"

	"github.com/hashicorp/terraform-plugin-testing/helper/resource"

	"github.com/mongoshard/terraform-provider-mongoshard/internal/acctest"
)

func TestChunkSizeLifecycle(t *testing.T) {
	c := alone(t)
	config := func(cluster, own int) string {
		return collection(key("a")) + named("chunk_size", "cluster", fmt.Sprint("size_mb = ", cluster)) +
			named("chunk_size", "own", "namespace = mongoshard_collection.it.namespace", fmt.Sprint("size_mb = ", own))
	}
	stored := func(want ...string) func() {
		return func() {
			acctest.Equal(t, []string{c.Field("settings", "chunksize", "value"), c.Field("collections", coll, "maxChunkSizeBytes")}, want)
		}
	}
	repaired := func(byHand func()) resource.TestStep {
		return resource.TestStep{PreConfig: byHand, Config: config(1, 1024), Check: check(stored("1", "1073741824"))}
	}
	runSteps(t, c, stored("", ""),
		resource.TestStep{Config: config(64, 1), Check: check(stored("64", "1048576"))},
		importStep("mongoshard_chunk_size.cluster"),
		importStep("mongoshard_chunk_size.own"),
		repaired(nil),
		repaired(func() {
			storeSetting(c, "chunksize", `{"value":1.5}`)
			c.Run("config", `{"update":"collections","updates":[{"q":{"_id":"TESTDB.c"},"u":{"$set":{"maxChunkSizeBytes":{"$numberLong":"2097152"}}}}]}`)
		}),
		repaired(func() {
			c.Run("config", `{"delete":"settings","deletes":[{"q":{"_id":"chunksize"},"limit":1}]}`)
			c.Admin(`{"configureCollectionBalancing":"TESTDB.c","chunkSize":0}`)
		}),
	)
}

func TestChunkSizeOverwritesNothingUnseen(t *testing.T) {
	c := parallel(t)
	c.Admin(`{"shardCollection":"TESTDB.c","key":{"a":1}}`, `{"configureCollectionBalancing":"TESTDB.c","chunkSize":32}`)
	c.Workspace().Write(block("chunk_size", `namespace = "TESTDB.c"`, "size_mb = 64")).Fail("plan").Has("32 MB", "terraform import")
}

func TestChunkSizeRefusedAtValidate(t *testing.T) {
	refusedAtValidate(t, map[string]refusal{
		"too large": {block("chunk_size", "size_mb = 1025"), []string{"between 1 and 1024"}},
		"fraction":  {block("chunk_size", "size_mb = 1.5"), []string{"1.5"}},
	})
}
