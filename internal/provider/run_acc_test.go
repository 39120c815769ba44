//go:build !unit

package provider_test

import (
	"fmt"
	"slices"
	"sync/atomic"
	"testing"

	"github.com/mongoshard/terraform-provider-mongoshard/internal/testing/acctest"
	. "github.com/mongoshard/terraform-provider-mongoshard/internal/testing/fixture"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/testing/sandbox"
)

func providerBlock(settings string) string { return "provider \"mongoshard\" {\n" + settings + "\n}\n" }

func TestURIUnknownUntilApply(t *testing.T) {
	c := Parallel(t)
	c.Run("TESTDB", `{"create":"c","capped":true,"size":4096}`)
	w := c.Workspace()
	config := fmt.Sprintf("resource \"terraform_data\" \"cluster\" {\ninput = %q\n}\n", w.URI) +
		providerBlock("uri = terraform_data.cluster.output") + Collection(Key("a"))
	w.Write(config).Run("plan").Has("Checks against the cluster wait for apply")
	w.Fail("apply", "-auto-approve").Has("capped")

	c.Run("TESTDB", `{"drop":"c"}`)
	w.Apply(config)
	acctest.Equal(t, c.Key(Coll), "{a:1}")
}

func TestShardingNeedsMongos(t *testing.T) {
	c := Parallel(t)
	w := c.Workspace()
	w.Write(providerBlock(fmt.Sprintf("uri = %q", c.Shards[0].URI())) + Collection(Key("a"))).Fail("plan").Has("mongos is needed")
	w.Env = nil
	w.Write(Collection(Key("a"))).Fail("plan").Has("set uri in its block, or MONGODB_URI")
}

func TestUnreachableClusterIsAnErrorNotALoss(t *testing.T) {
	c := Parallel(t)
	w := c.Workspace()
	w.Apply(Collection(Key("a")))
	w.Tap.SetGate(func(sandbox.Request) bool { return false })
	w.Fail("apply", "-refresh-only", "-auto-approve").Has("cannot reach")
	w.Tap.SetGate(nil)
	w.Settled()
}

func TestDroppedConnectionsAreRetried(t *testing.T) {
	c := Parallel(t)
	w := c.Workspace()
	var writes, finds atomic.Int64
	w.Tap.SetGate(func(r sandbox.Request) bool {
		if acctest.IsWrite(r) {
			return writes.Add(1)%3 != 0
		}
		return r.Name != "find" || finds.Add(1)%7 != 0
	})
	w.Apply(Regional + ZoneRanges(Germany, America))
	acctest.Equal(t, c.Ranges(Coll), []string{StoredGermany, StoredAmerica})
}

func TestShowCommandsListsWhatIsSent(t *testing.T) {
	c := Parallel(t)
	w := c.Workspace()
	config := providerBlock("show_commands = true") + Collection(Key("region", "_id:hashed"), "balancing = false")
	w.Write(config).Run("plan").Has(
		"Commands for mongoshard_collection TESTDB.c",
		`admin {"shardCollection":"TESTDB.c","key":{"region":1,"_id":"hashed"}} config {"update":"collections"`)
	w.Apply(config)
	acctest.Equal(t, w.Writes(), []string{"shardCollection", "update"})
}

func TestAnEmptyPlanSharesItsReads(t *testing.T) {
	c := Parallel(t)
	const n = 12
	each := func(kind string, attributes ...string) string {
		return Block(kind, append(attributes, fmt.Sprint("count = ", n))...)
	}
	const ofCollection = "namespace = mongoshard_collection.it[count.index].namespace"
	w := c.Workspace()
	w.Apply(each("collection", `namespace = "TESTDB.c${count.index}"`, "key = "+Key("a:hashed"), `validation_level = "moderate"`) +
		each("index", ofCollection, `name = "i"`, "key = "+Key("b")) + each("chunk_size", ofCollection, "size_mb = 2"))
	w.Tap.Take()
	w.Settled()
	if requests, _ := w.Tap.Take(); len(requests) > 2*n {
		t.Errorf("%d commands for %d collections", len(requests), n)
	}

	for i := range n {
		c.Run("TESTDB", fmt.Sprintf(`{"dropIndexes":"c%d","index":%q}`, i, []string{"i", "a_hashed"}[i%2]))
		c.Admin(fmt.Sprintf(`{"configureCollectionBalancing":"TESTDB.c%d","chunkSize":%d}`, i, 2+i%2))
	}
	w.Run("apply", "-auto-approve").Has("6 added, 12 changed")
	w.Settled()
	acctest.Equal(t, len(c.Indexes("TESTDB.c1")), 3)
}

func TestAPreviewSharesItsReads(t *testing.T) {
	c := Parallel(t)
	c.Admin(`{"shardCollection":"TESTDB.c","key":{"a":1}}`)
	w := c.Workspace().Write(Rebalance())
	w.Run("plan").Has("nothing is")
	requests, _ := w.Tap.Take()
	ofSettings := slices.DeleteFunc(requests, func(r sandbox.Request) bool {
		return r.Name != "find" || r.Body.Lookup("find").StringValue() != "settings"
	})
	acctest.Equal(t, len(ofSettings), 1)
}
