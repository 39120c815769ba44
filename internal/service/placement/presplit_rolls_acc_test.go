//go:build !unit

package placement_test

import (
	"fmt"
	"testing"

	"github.com/mongoshard/terraform-provider-mongoshard/internal/testing/acctest"

	. "github.com/mongoshard/terraform-provider-mongoshard/internal/testing/fixture"
)

func TestPresplitPins(t *testing.T) {
	c := Parallel(t)
	config := func(pins string) string {
		return Collection(Key("tenant", "_id")) + Block("presplit", OfCollection, `shards = ["shard0", "shard1"]`,
			`split_points = [for tenant in ["acme", "b", "m"] : jsonencode({ tenant = tenant })]`, "pinned = { "+pins+" }")
	}
	w := c.Workspace()
	w.Apply(config(`(jsonencode({ tenant = "acme" })) = "shard2"`))
	acctest.Equal(t, c.Owners(Coll)[1], "shard2")
	w.Apply(config(`(jsonencode({ tenant = "acme" })) = "shard1", (jsonencode({ tenant = "zed" })) = "shard2"`))
	c.Add(Coll, `{"tenant":"acme"}`, `{"tenant":"zed"}`)
	acctest.Equal(t, c.Held(Coll, `{}`), Counts{"shard1": 1, "shard2": 1})

	w.Apply(config(`(jsonencode({ tenant = "acme" })) = "shard0"`))
	acctest.Equal(t, c.Held(Coll, `{"tenant":"acme"}`), Counts{"shard1": 1})
	w.Write(config(`(jsonencode({ tenant = "c" })) = "shard0", (jsonencode({ tenant = "d" })) = "shard1"`)).Fail("plan").Has("are in one chunk")
}

func TestDailyRollsLeaveNoChunksBehind(t *testing.T) {
	c := Parallel(t)
	days := func(first int) string {
		return Collection(Key("day", "id")) + Block("presplit", OfCollection, "merge_retired = true",
			fmt.Sprintf(`spread = { chunks = 3, over = "hex", prefixes = [for day in range(%d, %d) : jsonencode({ day = day })] }`, first, first+2))
	}
	w := c.Workspace()
	w.Apply(days(0))
	atFirst := len(c.Chunks(Coll))
	// Each day is written to, and expires two days after it has left the list.
	for day := range 5 {
		for _, id := range []string{"1", "8", "f"} {
			c.Add(Coll, fmt.Sprintf(`{"day":%d,"id":%q}`, day, id))
		}
		c.Run("TESTDB", fmt.Sprintf(`{"delete":"c","deletes":[{"q":{"day":{"$lt":%d}},"limit":0}]}`, day-1))
		held := c.Held(Coll, `{}`)
		w.Apply(days(day + 1))
		acctest.Equal(t, c.Held(Coll, `{}`), held)
		if chunks := len(c.Chunks(Coll)); chunks > atFirst+5 {
			t.Fatalf("%d chunks after day %d, and %d at first", chunks, day, atFirst)
		}
	}
}
