//go:build !unit

package placement_test

import (
	"testing"

	"github.com/hashicorp/terraform-plugin-testing/helper/resource"

	"github.com/mongoshard/terraform-provider-mongoshard/internal/testing/acctest"
	. "github.com/mongoshard/terraform-provider-mongoshard/internal/testing/fixture"
)

func TestZoneLifecycle(t *testing.T) {
	c := Parallel(t)
	has := func(shards ...string) resource.TestCheckFunc {
		return Check(func() { acctest.Equal(t, c.Zones(), Zones{"TESTDB-EU": shards}) })
	}
	RunSteps(t, c, func() { acctest.Equal(t, c.Zones(), nil) },
		resource.TestStep{Config: Zone("EU", "shard1", "shard0"), Check: has("shard0", "shard1")},
		ImportStep("mongoshard_zone.EU"),
		resource.TestStep{Config: Zone("EU", "shard2"), Check: has("shard2")},
		resource.TestStep{
			PreConfig: func() {
				c.Admin(`{"addShardToZone":"shard0","zone":"TESTDB-EU"}`, `{"removeShardFromZone":"shard2","zone":"TESTDB-EU"}`)
			},
			Config: Zone("EU", "shard2"),
			Check:  has("shard2"),
		},
	)
}

func TestZoneOverwritesNothingUnseen(t *testing.T) {
	c := Parallel(t)
	c.Admin(`{"addShardToZone":"shard0","zone":"TESTDB-EU"}`)
	w := c.Workspace()
	w.Write(Zone("EU", "shard1")).Fail("plan").Has("shard0 in this zone", "terraform import mongoshard_zone.<name> 'TESTDB-EU'")
	w.Apply(Zone("EU", "shard0", "shard1"))
	acctest.Equal(t, w.Writes(), []string{"addShardToZone"})

	w.Write(Zone("EU", "shard0")).Run("plan", "-out=saved")
	c.Admin(`{"addShardToZone":"shard2","zone":"TESTDB-EU"}`)
	w.Fail("apply", "saved").Has("shard2 in this zone", "Plan again")
}

func TestZoneWithAnUnknownShardFailsAtApply(t *testing.T) {
	c := Parallel(t)
	w := c.Workspace().Write(Zone("EU", "shard0", "shard9"))
	w.Run("plan")
	w.Fail("apply", "-auto-approve").Has("No shard named shard9", "shard0, shard1, shard2")
}

func TestZoneChangesWhileRangesUseIt(t *testing.T) {
	c := Parallel(t)
	sharded := Collection(Key("region", "_id"))
	const germany = ` prefix = jsonencode({ region = "DE" })`
	w := c.Workspace()
	w.Apply(Zone("EU", "shard1") + sharded + ZoneRanges("de EU"+germany))

	w.Apply(Zone("EU", "shard2")+sharded+ZoneRanges("de EU"+germany)).Has("Data will move for zone TESTDB-EU", "TESTDB.c")
	acctest.Equal(t, c.Zones(), Zones{"TESTDB-EU": {"shard2"}})

	w.Apply(Named("zone", "EU", `name = "TESTDB-Europe"`, `shards = ["shard2"]`) + sharded + ZoneRanges("de EU"+germany))
	acctest.Equal(t, c.Zones(), Zones{"TESTDB-Europe": {"shard2"}})

	w.Apply(sharded + ZoneRanges())
	acctest.Equal(t, c.Zones(), nil)
	acctest.Equal(t, c.Ranges(Coll), nil)
}
