package provider_test

import (
	"bytes"
	"syscall"
	"testing"

	"github.com/mongoshard/terraform-provider-mongoshard/internal/acctest"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/sandbox"
)

func TestZoneRangesKilledHalfway(t *testing.T) {
	c := parallel(t)
	config := twoZones + block("zone_ranges", `namespace = "TESTDB.c"`, "key = "+key("a"),
		`ranges = { for i in range(200) : i => { zone = mongoshard_zone.EU.name, min = jsonencode({ a = i }), max = jsonencode({ a = i + 1 }) } }`)
	w := c.Workspace()
	w.Apply(twoZones)
	_, killed := w.Write(config).Interrupt(syscall.SIGKILL, acctest.AfterWrites(100), "apply", "-auto-approve")
	if stored := len(c.Ranges(coll)); !killed || stored == 0 || stored == 200 {
		t.Fatalf("killed: %t, with %d ranges stored", killed, stored)
	}
	w.Apply(config)
	acctest.Equal(t, len(c.Ranges(coll)), 200)
}

func TestZoneRangesKilledBetweenRemovalAndAddition(t *testing.T) {
	for name, balancing := range map[string]string{"resumes": "true", "stays paused if asked to meanwhile": "false"} {
		t.Run(name, func(t *testing.T) {
			c := parallel(t)
			w := c.Workspace()
			w.Apply(regional + zoneRanges(america))
			c.Add(coll, `{"region":"US"}`)

			wider := zoneRanges(`us US min = jsonencode({ region = "US" }), max = jsonencode({ region = "ZZ" })`)
			isAddition := func(r sandbox.Request) bool {
				return r.Name == "updateZoneKeyRange" && bytes.Contains(r.Body, []byte("ZZ"))
			}
			w.Write(regional+wider).Interrupt(syscall.SIGKILL, isAddition, "apply", "-auto-approve")
			acctest.Equal(t, c.Ranges(coll), nil)
			acctest.Equal(t, c.Field("collections", coll, "noBalance"), "true")

			config := twoZones + collection(key("region", "_id"), "balancing = "+balancing) + wider
			w.Write(config).Run("apply", "-auto-approve", "-target=mongoshard_collection.it")
			acctest.Equal(t, c.Field("collections", coll, "noBalance"), "true")

			w.Apply(config)
			acctest.Equal(t, c.Ranges(coll), []string{"{region:US,_id:MinKey} {region:ZZ,_id:MinKey} TESTDB-US"})
			acctest.Equal(t, c.Field("collections", coll, "noBalance") == "false", balancing == "true")
			acctest.Equal(t, c.Zones(), zones{"TESTDB-EU": {"shard1"}, "TESTDB-US": {"shard2"}})
			acctest.Equal(t, c.Held(coll, `{}`), map[string]int{"shard2": 1})
		})
	}
}
