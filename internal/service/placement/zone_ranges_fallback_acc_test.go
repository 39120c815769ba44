//go:build !unit

package placement_test

import (
	"strings"
	"testing"

	"github.com/mongoshard/terraform-provider-mongoshard/internal/testing/acctest"

	. "github.com/mongoshard/terraform-provider-mongoshard/internal/testing/fixture"
)

func TestFallbackRanges(t *testing.T) {
	const (
		rest = `rest US fallback = true`
		eu   = `eu EU prefix = jsonencode({ region = "EU" }), fallback = true`
		acme = `acme BIG prefix = jsonencode({ region = "EU", tenant = "acme" })`
	)
	c := Parallel(t)
	config := func(confirm string, entries ...string) string {
		return TwoZones + Zone("BIG", "shard0") + Collection(Key("region", "tenant", "_id")) +
			Block("zone_ranges", OfCollection, "move_documents = true", confirm, "ranges = "+Ranges(entries...))
	}
	w := c.Workspace()
	w.Apply(config("", rest, eu))
	c.Add(Coll, `{"region":"EU","tenant":"acme"}`, `{"region":"EU","tenant":"zed"}`, `{"region":"AP"}`, `{"region":"ZA"}`, `{}`)
	acctest.Equal(t, c.Owned(Coll, `{}`), Counts{"shard1": 2, "shard2": 3})

	w.Apply(config("", rest, eu, acme))
	acctest.Equal(t, c.Owned(Coll, `{"tenant":"acme"}`), Counts{"shard0": 1})
	acctest.Equal(t, c.Owned(Coll, `{}`), Counts{"shard0": 1, "shard1": 1, "shard2": 3})
	stored := c.Ranges(Coll)
	acctest.Equal(t, len(stored), 5)

	c.Admin(`{"updateZoneKeyRange":"TESTDB.c","zone":null,"min":{"region":{"$minKey":1},"tenant":{"$minKey":1},"_id":{"$minKey":1}},"max":{"region":"EU","tenant":{"$minKey":1},"_id":{"$minKey":1}}}`)
	w.Apply(config("", rest, eu, acme))
	acctest.Equal(t, c.Ranges(Coll), stored)

	// Deleting one line must not send a region's documents to another.
	confirm := Consent(t, w.Write(config("", rest, acme)).Fail("plan").Has("left to a wider fallback range, and moved to the zone TESTDB-US"))
	// The copy that acme's move left behind is not counted.
	w.Apply(config(confirm, rest, acme)).Has("the whole collection (5 documents")
	acctest.Equal(t, c.Owned(Coll, `{}`), Counts{"shard0": 1, "shard2": 4})

	w.Write(config("", rest, `other EU fallback = true`)).Fail("plan").Has(`"other" and "rest" overlap`)
	w.Write(config("", eu, `part US min = jsonencode({ region = "EU", tenant = "m" })`)).Fail("plan").Has(`"eu" and "part" overlap`)
}

func TestMoveDocumentsFollowsTheZonesShards(t *testing.T) {
	c := Parallel(t)
	config := func(shard string) string {
		return Zone("EU", shard) + Collection(Key("region", "_id")) + Block("zone_ranges", OfCollection, "move_documents = true", "ranges = "+Ranges(Germany))
	}
	w := c.Workspace()
	// The documents never return to a shard, which would wait for its clean-up.
	c.Admin(`{"enableSharding":"TESTDB","primaryShard":"shard1"}`)
	w.Apply(config("shard1"))
	c.Add(Coll, `{"region":"DE"}`)
	w.Write(config("shard2")).Run("plan", "-out=saved").Has("2 to change")
	w.Run("apply", "saved")
	acctest.Equal(t, c.Owned(Coll, `{}`), Counts{"shard2": 1})
	w.Settled()

	const later = `resource "terraform_data" "region" { input = "DE" }` + "\n"
	w.Apply(later + strings.Replace(config("shard0"), `"DE"`, "terraform_data.region.output", 1))
	acctest.Equal(t, c.Owned(Coll, `{}`), Counts{"shard0": 1})
}

func TestMoveDocumentsWithWhatThePlanCannotKnow(t *testing.T) {
	c := Parallel(t)
	config := func(input, shards, moving string, entries ...string) string {
		return `resource "terraform_data" "later" { input = ` + input + " }\n" + Named("zone", "EU", `name = "TESTDB-EU"`, "shards = "+shards) +
			Collection(Key("region", "_id")) + Block("zone_ranges", OfCollection, "move_documents = "+moving, "ranges = "+Ranges(entries...))
	}
	const later = "terraform_data.later.output"
	w := c.Workspace()
	c.Admin(`{"enableSharding":"TESTDB","primaryShard":"shard1"}`)
	w.Apply(config("0", `["shard1"]`, "false", Germany))
	c.Add(Coll, `{"region":"DE"}`)

	w.Apply(config("true", `["shard2"]`, later, Germany))
	acctest.Equal(t, c.Owned(Coll, `{}`), Counts{"shard2": 1})
	w.Apply(config(`["shard0"]`, later, "true", Germany))
	acctest.Equal(t, c.Owned(Coll, `{}`), Counts{"shard0": 1})
}
