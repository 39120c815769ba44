package bench

import (
	"fmt"
	"sync/atomic"
	"testing"
	"time"

	"go.mongodb.org/mongo-driver/v2/bson"

	"github.com/mongoshard/terraform-provider-mongoshard/internal/testing/acctest"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/testing/sandbox"
)

func scattered(i int) bson.D {
	return bson.D{{Key: "a", Value: int64(uint64(i) * 0x9e3779b97f4a7c15)}, {Key: "b", Value: int64(uint64(i) * 0xc2b2ae3d27d4eb4f)}}
}

// overhead applies, and prints the time that the server did not spend between
// getting command and being done. Both come from one run, since the server's part varies by seconds.
func overhead(b *testing.B, what string, w *acctest.Workspace, command string, done func() bool) {
	b.Helper()
	var sent atomic.Pointer[time.Time]
	w.Tap.SetGate(func(r sandbox.Request) bool {
		if r.Name == command {
			sent.CompareAndSwap(nil, new(time.Now()))
		}
		return true
	})
	apply, started := w.Command("apply", "-auto-approve"), time.Now()
	acctest.Must(b, apply.Start())
	acctest.Eventually(b, "the server is done", done)
	servers := time.Since(*sent.Load())
	acctest.Must(b, apply.Wait())
	whole := time.Since(started)
	ratio(what+": apply / the server's part", whole, servers, "at most 2 s more")
}

func BenchmarkDayTwo(b *testing.B) {
	c := fresh(b)
	const collection = "resource \"mongoshard_collection\" \"it\" {\nnamespace = \"TESTDB.c\"\n%s\n}"
	w := c.Workspace()
	w.Apply(fmt.Sprintf(collection, `key = [{ field = "a", hashed = true }]`))
	c.Insert("TESTDB.c", 50_000, scattered)
	w.Write(fmt.Sprintf(collection, "key = [{ field = \"b\" }]\nchange_key_from = [{ field = \"a\", hashed = true }]"))
	overhead(b, "reshard of 50,000 documents", w, "reshardCollection", func() bool {
		return c.Key("TESTDB.c") == "{b:1}" && c.Field("collections", "TESTDB.c", "reshardingFields") == ""
	})

	w = c.Workspace()
	w.Apply(fmt.Sprintf("resource \"mongoshard_shard\" \"it\" {\nname = \"shard2\"\nhosts = %q\non_destroy = \"drain\"\ndrain_to = \"shard0\"\n}", c.Shards[2].Seed()))
	overhead(b, "drain, until the last chunk has left", w.Write(""), "removeShard", func() bool {
		return len(c.Find("config.chunks", `{"shard":"shard2"}`, `{}`)) == 0
	})
}
