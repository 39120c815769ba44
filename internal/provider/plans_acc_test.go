//go:build !unit

package provider_test

import (
	"fmt"
	"testing"

	"github.com/mongoshard/terraform-provider-mongoshard/internal/testing/acctest"
	. "github.com/mongoshard/terraform-provider-mongoshard/internal/testing/fixture"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/testing/sandbox"
)

// These tests take one resource through each way in which Terraform can plan it.

func TestReplaceIsCheckedAsADestroy(t *testing.T) {
	c := Parallel(t)
	w := c.Workspace()
	dropped := func(attributes ...string) string {
		return Collection(Key("a:hashed"), append(attributes, `on_destroy = "drop"`)...)
	}
	w.Apply(dropped())
	c.Add(Coll, `{"a":1}`)
	w.Fail("plan", "-replace=mongoshard_collection.it").Has("TESTDB.c has documents")
	w.Run("taint", "mongoshard_collection.it")
	w.Fail("plan").Has("TESTDB.c has documents")
	w.Run("untaint", "mongoshard_collection.it")

	w.Apply(dropped("force_destroy = true"))
	w.Run("plan", "-replace=mongoshard_collection.it").Has("TESTDB.c will be dropped")
	w.Apply(dropped("force_destroy = true", "lifecycle { create_before_destroy = true }"))
	w.Run("apply", "-auto-approve", "-replace=mongoshard_collection.it")
	w.Settled()
	acctest.Equal(t, c.Count(Coll, `{}`), 1)

	shard := Shard("shard1", c.Shards[1].Seed(), `on_destroy = "drain"`, `drain_to = "nowhere"`)
	w = c.Workspace()
	w.Apply(shard)
	w.Fail("plan", "-replace=mongoshard_shard.shard1").Has("The shard shard1 cannot be drained")
}

func TestReplaceTogetherWithAChange(t *testing.T) {
	c := Parallel(t)
	w := c.Workspace()
	w.Apply(Regional + ZoneRanges(Germany, France))
	c.Add(Coll, `{"region":"DE"}`)
	// The destroy keeps both ranges, and the create must then remove the one that the plan showed going.
	w.Write(Regional+ZoneRanges(Germany)).Run("apply", "-auto-approve", "-replace=mongoshard_zone_ranges.it")
	w.Settled()
	acctest.Equal(t, c.Ranges(Coll), []string{StoredGermany})
}

func TestImportBesideARemovedResourceIsRefused(t *testing.T) {
	c := Parallel(t)
	w := c.Workspace()
	w.Apply(Zone("EU", "shard1"))
	w.Write(Named("zone", "europe", `name = "TESTDB-EU"`, `shards = ["shard1"]`)+"import {\nto = mongoshard_zone.europe\nid = \"TESTDB-EU\"\n}").
		Fail("apply", "-auto-approve").Has("would be both imported and destroyed", "moved block")
}

func TestCreateAfterADropByHandIsChecked(t *testing.T) {
	c := Parallel(t)
	w := c.Workspace()
	w.Apply(Collection(Key("a")))
	w.Apply(Collection(Key("a"), "force_destroy = true"))
	c.Run("TESTDB", `{"drop":"c"}`, `{"create":"c","capped":true,"size":4096}`)
	w.Fail("plan").Has("capped")
}

func TestTerraformTest(t *testing.T) {
	c := Parallel(t)
	w := c.Workspace().Write("variable \"shard\" { default = \"shard1\" }\n" + Named("zone", "EU", `name = "TESTDB-EU"`, "shards = [var.shard]") +
		Collection(Key("region", "_id"), `on_destroy = "drop"`) + ZoneRanges(Germany))
	w.WriteFile("main.tftest.hcl", providerBlock(fmt.Sprintf("uri = %q", w.URI))+`
		run "plan" { command = plan }
		run "create" {}
		run "change" {
		  variables { shard = "shard2" }
		}`)
	// Terraform 1.5 has only an earlier, experimental command of that name.
	if !w.Run("version").Contains("Terraform v1.5.") {
		w.Run("test").Has("3 passed")
		Includes(t, Tally(w.Writes()), "shardCollection", "updateZoneKeyRange", "moveRange", "drop")
	}
	acctest.Equal(t, c.Key(Coll), "")
	acctest.Equal(t, c.Zones(), nil)
}

func TestStateKnowsItsCluster(t *testing.T) {
	staging := Parallel(t)
	production := acctest.Start(t, sandbox.Options{Shards: 1})
	production.DB = staging.DB
	first := staging.Workspace()
	config := Collection(Key("a")) + Block("chunk_size", "namespace = mongoshard_collection.it.namespace", "size_mb = 8")
	first.Apply(config)
	moved := func() *acctest.Workspace {
		w := production.Workspace().Write(config)
		w.WriteFile("terraform.tfstate", first.ReadFile("terraform.tfstate").Text)
		return w
	}
	idOf := func(c *acctest.Cluster) string {
		return c.Find("config.version", `{}`, `{}`)[0].Lookup("clusterId").ObjectID().Hex()
	}

	moved().Apply(config).Has("2 to add")
	w := moved()
	w.Fail("plan").Has("The state is from another cluster", idOf(staging), idOf(production))
	w.Fail("destroy", "-auto-approve", "-refresh=false").Has("The state is from another cluster")

	first.Run("plan", "-destroy", "-out=saved")
	first.Env = w.Env
	first.Fail("apply", "saved").Has("The state is from another cluster")
	acctest.Equal(t, production.Field("collections", Coll, "maxChunkSizeBytes"), "8388608")

	w.Apply(providerBlock(fmt.Sprintf("previous_cluster_id = %q", idOf(staging))) + config)
	w.Write(config).Settled()
}
