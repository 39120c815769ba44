//go:build !unit

package placement_test

import (
	"bytes"
	"syscall"
	"testing"

	"github.com/mongoshard/terraform-provider-mongoshard/internal/testing/acctest"
	. "github.com/mongoshard/terraform-provider-mongoshard/internal/testing/fixture"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/testing/sandbox"
)

func TestZoneRangesKilledHalfway(t *testing.T) {
	c := Parallel(t)
	config := TwoZones + Block("zone_ranges", `namespace = "TESTDB.c"`, "key = "+Key("a"),
		`ranges = { for i in range(200) : i => { zone = mongoshard_zone.EU.name, min = jsonencode({ a = i }), max = jsonencode({ a = i + 1 }) } }`)
	w := c.Workspace()
	w.Apply(TwoZones)
	_, killed := w.Write(config).Interrupt(syscall.SIGKILL, acctest.AfterWrites(100), "apply", "-auto-approve")
	if stored := len(c.Ranges(Coll)); !killed || stored == 0 || stored == 200 {
		t.Fatalf("killed: %t, with %d ranges stored", killed, stored)
	}
	w.Apply(config)
	acctest.Equal(t, len(c.Ranges(Coll)), 200)
}

func TestZoneRangesKilledBetweenRemovalAndAddition(t *testing.T) {
	for name, balancing := range map[string]string{"resumes": "true", "stays paused if asked to meanwhile": "false"} {
		t.Run(name, func(t *testing.T) {
			c := Parallel(t)
			w := c.Workspace()
			w.Apply(Regional + ZoneRanges(America))
			c.Add(Coll, `{"region":"US"}`)

			wider := ZoneRanges(`us US min = jsonencode({ region = "US" }), max = jsonencode({ region = "ZZ" })`)
			isAddition := func(r sandbox.Request) bool {
				return r.Name == "updateZoneKeyRange" && bytes.Contains(r.Body, []byte("ZZ"))
			}
			w.Write(Regional+wider).Interrupt(syscall.SIGKILL, isAddition, "apply", "-auto-approve")
			acctest.Equal(t, c.Ranges(Coll), nil)
			acctest.Equal(t, c.Field("collections", Coll, "noBalance"), "true")

			config := TwoZones + Collection(Key("region", "_id"), "balancing = "+balancing) + wider
			w.Write(config).Run("apply", "-auto-approve", "-target=mongoshard_collection.it")
			acctest.Equal(t, c.Field("collections", Coll, "noBalance"), "true")

			w.Apply(config)
			acctest.Equal(t, c.Ranges(Coll), []string{"{region:US,_id:MinKey} {region:ZZ,_id:MinKey} TESTDB-US"})
			acctest.Equal(t, c.Field("collections", Coll, "noBalance") == "false", balancing == "true")
			acctest.Equal(t, c.Zones(), Zones{"TESTDB-EU": {"shard1"}, "TESTDB-US": {"shard2"}})
			acctest.Equal(t, c.Held(Coll, `{}`), map[string]int{"shard2": 1})
		})
	}
}
