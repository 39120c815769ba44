//go:build !unit

package insight_test

import (
	"strings"
	"testing"

	"github.com/mongoshard/terraform-provider-mongoshard/internal/testing/acctest"
	. "github.com/mongoshard/terraform-provider-mongoshard/internal/testing/fixture"
)

type distribution struct {
	Shards []struct {
		Name                              string
		Chunks, Documents, Orphans, Bytes int
	}
	Balanced  bool
	Misplaced int `json:"misplaced_chunks"`
	Chart     string
}

func TestDistributionAndAwaitBalance(t *testing.T) {
	c := acctest.Shared(t)
	c.StopBalancer()
	c.Admin(`{"enableSharding":"TESTDB","primaryShard":"shard0"}`, `{"shardCollection":"TESTDB.c","key":{"a":1}}`)
	c.Insert(Coll, 400, bulky)
	c.Admin(`{"moveRange":"TESTDB.c","min":{"a":300},"max":{"a":{"$maxKey":1}},"toShard":"shard1"}`,
		`{"addShardToZone":"shard2","zone":"TESTDB"}`, `{"updateZoneKeyRange":"TESTDB.c","min":{"a":0},"max":{"a":100},"zone":"TESTDB"}`)
	const source = `data "mongoshard_distribution" "it" { namespace = "TESTDB.c" }`
	w := c.Workspace()
	read := func() distribution { return acctest.Read[distribution](w, source, "data.mongoshard_distribution.it") }

	found := read()
	first := found.Shards[0]
	acctest.Equal(t, []int{first.Chunks, first.Documents, first.Orphans, first.Bytes, found.Misplaced}, []int{1, 300, 100, 300 * 1042, 1})
	acctest.Equal(t, found.Balanced, false)
	acctest.Equal(t, strings.Split(found.Chart, "\n"), []string{
		c.Shards[0].Name + "  #######################.......  75%   305 KiB  documents: 300  chunks: 1",
		"shard1  ########......................  25%   102 KiB  documents: 100  chunks: 1",
		"shard2  ..............................   0%       0 B  documents: 0  chunks: 0",
		"",
	})
	acctest.Equal(t, read(), found)
	w.Write(strings.Replace(source, ".c", ".other", 1)).Fail("plan").Has("TESTDB.other is not sharded")

	if !w.HasActions() {
		return
	}
	w.Write("action \"mongoshard_await_balance\" \"it\" {\nconfig { namespace = \"TESTDB.c\" }\n}")
	invoke := []string{"apply", "-auto-approve", "-invoke=action.mongoshard_await_balance.it"}
	w.Fail(invoke...).Has("chunks outside their zone: 1, about 305 KiB", "the balancer is stopped")
	c.Admin(`{"balancerStart":1}`)
	w.Run(invoke...).Has("chunks outside their zone: 0")
	acctest.Equal(t, c.Held(Coll, `{}`)["shard2"], 100)

	w.Write("action \"mongoshard_flush_router_config\" \"it\" {\nconfig { namespace = \"TESTDB.c\" }\n}")
	w.Run("apply", "-auto-approve", "-invoke=action.mongoshard_flush_router_config.it").Has("flushed 127.0.0.1")
	acctest.Equal(t, w.Writes(), []string{"flushRouterConfig"})
}
