package provider_test

import (
	"testing"

	"github.com/hashicorp/terraform-plugin-testing/helper/resource"

	"github.com/mongoshard/terraform-provider-mongoshard/internal/acctest"
)

type zones = map[string][]string

func TestZoneLifecycle(t *testing.T) {
	c := parallel(t)
	has := func(shards ...string) resource.TestCheckFunc {
		return check(func() { acctest.Equal(t, c.Zones(), zones{"TESTDB-EU": shards}) })
	}
	runSteps(t, c, func() { acctest.Equal(t, c.Zones(), nil) },
		resource.TestStep{Config: zone("EU", "shard1", "shard0"), Check: has("shard0", "shard1")},
		importStep("mongoshard_zone.EU"),
		resource.TestStep{Config: zone("EU", "shard2"), Check: has("shard2")},
		resource.TestStep{
			PreConfig: func() {
				c.Admin(`{"addShardToZone":"shard0","zone":"TESTDB-EU"}`, `{"removeShardFromZone":"shard2","zone":"TESTDB-EU"}`)
			},
			Config: zone("EU", "shard2"),
			Check:  has("shard2"),
		},
	)
}

func TestZoneOverwritesNothingUnseen(t *testing.T) {
	c := parallel(t)
	c.Admin(`{"addShardToZone":"shard0","zone":"TESTDB-EU"}`)
	w := c.Workspace()
	w.Write(zone("EU", "shard1")).Fail("plan").Has("shard0 in this zone", "terraform import mongoshard_zone.<name> 'TESTDB-EU'")
	w.Apply(zone("EU", "shard0", "shard1"))
	acctest.Equal(t, w.Writes(), []string{"addShardToZone"})

	w.Write(zone("EU", "shard0")).Run("plan", "-out=saved")
	c.Admin(`{"addShardToZone":"shard2","zone":"TESTDB-EU"}`)
	w.Fail("apply", "saved").Has("shard2 in this zone", "Plan again")
}

func TestZoneWithAnUnknownShardFailsAtApply(t *testing.T) {
	c := parallel(t)
	w := c.Workspace().Write(zone("EU", "shard0", "shard9"))
	w.Run("plan")
	w.Fail("apply", "-auto-approve").Has("No shard named shard9", "shard0, shard1, shard2")
}

func TestZoneChangesWhileRangesUseIt(t *testing.T) {
	c := parallel(t)
	sharded := collection(key("region", "_id"))
	const germany = ` prefix = jsonencode({ region = "DE" })`
	w := c.Workspace()
	w.Apply(zone("EU", "shard1") + sharded + zoneRanges("de EU"+germany))

	w.Apply(zone("EU", "shard2")+sharded+zoneRanges("de EU"+germany)).Has("Data will move for zone TESTDB-EU", "TESTDB.c")
	acctest.Equal(t, c.Zones(), zones{"TESTDB-EU": {"shard2"}})

	w.Apply(named("zone", "EU", `name = "TESTDB-Europe"`, `shards = ["shard2"]`) + sharded + zoneRanges("de EU"+germany))
	acctest.Equal(t, c.Zones(), zones{"TESTDB-Europe": {"shard2"}})

	w.Apply(sharded + zoneRanges())
	acctest.Equal(t, c.Zones(), nil)
	acctest.Equal(t, c.Ranges(coll), nil)
}
