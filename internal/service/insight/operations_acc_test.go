//go:build !unit

package insight_test

import (
	"strings"
	"testing"

	"github.com/mongoshard/terraform-provider-mongoshard/internal/testing/acctest"
	. "github.com/mongoshard/terraform-provider-mongoshard/internal/testing/fixture"
)

func TestClusterShowsSizesAndRunningOperations(t *testing.T) {
	c := acctest.Shared(t)
	c.Admin(`{"enableSharding":"TESTDB","primaryShard":"shard0"}`)
	onTwoShards(c)
	c.Insert("TESTDB.plain", 7, Order)
	c.Run("TESTDB", `{"create":"series","timeseries":{"timeField":"t"}}`, `{"create":"view","viewOn":"plain"}`)
	w := c.Workspace()
	found := readCluster(w)
	acctest.Equal(t, found.Collections, []collection{{Namespace: c.DB + ".c", Documents: new(100)}})
	acctest.Equal(t, found.Unsharded, []collection{{c.DB + ".plain", c.Shards[0].Name, new(7)}, {c.DB + ".series", c.Shards[0].Name, new(0)}})
	acctest.Equal(t, found.Operations, nil)

	for _, held := range []struct{ failPoint, database, command, kind, progress string }{
		{"hangAfterStartingIndexBuild", "TESTDB", `{"createIndexes":"c","indexes":[{"key":{"ref":1},"name":"by_ref"}]}`, "index_build", "building by_ref on shard1"},
		{"moveChunkHangAtStep3", "admin", `{"moveRange":"TESTDB.c","min":{"region":"M","customer":0},"toShard":"shard2","waitForDelete":true}`, "migration", "from shard1 to shard2"},
		{"reshardingPauseCoordinatorBeforeBlockingWrites", "admin", `{"reshardCollection":"TESTDB.c","key":{"ref":1},"numInitialChunks":1}`, "reshard", "ing"},
	} {
		set := c.Set(c.Shards[1])
		if held.kind == "reshard" {
			set = c.Set(c.Config)
		}
		release, done := set.FailPoint(held.failPoint, `"alwaysOn"`), make(chan error)
		go func() {
			_, err := c.Try(held.database, held.command)
			done <- err
		}()
		acctest.Eventually(t, "the "+held.kind+" shows", func() bool {
			found = readCluster(w)
			return len(found.Operations) == 1 && strings.Contains(found.Operations[0].Progress, held.progress)
		})
		running := found.Operations[0]
		acctest.Equal(t, running, operation{held.kind, c.DB + ".c", running.Progress, ""})
		t.Log(running.Progress, found.unusual())
		for finding := range found.unusual() {
			if !strings.HasPrefix(finding, "unchecked") {
				t.Errorf("work that is under way gives %s", finding)
			}
		}
		release()
		acctest.Must(t, <-done)
	}
}
