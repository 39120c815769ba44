//go:build !unit

package placement_test

import (
	"strings"
	"syscall"
	"testing"

	"go.mongodb.org/mongo-driver/v2/bson"

	"github.com/mongoshard/terraform-provider-mongoshard/internal/testing/acctest"
	. "github.com/mongoshard/terraform-provider-mongoshard/internal/testing/fixture"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/testing/sandbox"
)

const wideGermany = `de EU min = jsonencode({ region = "DA" }), max = jsonencode({ region = "DF" })`

// filled has TwoZones and Germany applied, documents in DE, a writer going, and chunks small enough to move.
func filled(t *testing.T, entries ...string) (c *acctest.Cluster, w *acctest.Workspace, verify func()) {
	t.Helper()
	c = Parallel(t)
	w = c.Workspace()
	w.Apply(Regional + ZoneRanges(entries...))
	c.Admin(`{"configureCollectionBalancing":"TESTDB.c","chunkSize":1}`)
	german := func(int) bson.D {
		return bson.D{{Key: "region", Value: "DE"}, {Key: "filler", Value: strings.Repeat("x", 10_000)}}
	}
	c.Insert(Coll, 500, german)
	stop := c.KeepWriting(Coll, german)
	return c, w, func() {
		t.Helper()
		stop()
		acctest.Equal(t, c.Held(Coll, `{"region":"DE"}`), Counts{"shard1": c.Count(Coll, `{"region":"DE"}`)})
	}
}

func isAddition(r sandbox.Request) bool {
	return r.Name == "updateZoneKeyRange" && r.Body.Lookup("zone").Type == bson.TypeString
}

func confirmedRanges(confirm string, entries ...string) string {
	return Block("zone_ranges", OfCollection, "ranges = "+Ranges(entries...), confirm)
}

func TestFreeingDocumentsNeedsConsent(t *testing.T) {
	c, w, verify := filled(t, Germany, France, America)
	const unknown = `resource "terraform_data" "us" { input = { zone = "TESTDB-US", bound = "US" } }` + "\n"
	only := func(zone, bound string) string {
		return Regional + unknown + Block("zone_ranges", OfCollection, `ranges = { us = { zone = `+zone+`, min = jsonencode({ region = `+bound+` }) } }`)
	}
	w.Write(only("terraform_data.us.output.zone", `"US"`)).Fail("plan").Has("Documents would leave their zone in TESTDB.c", `{"region":"DE"} holds`, "MiB, in the zone TESTDB-EU").Lacks(`{"region":"FR"} holds`)
	// An unknown bound could be anything, so only apply can tell.
	w.Write(only(`"TESTDB-US"`, "terraform_data.us.output.bound")).Run("plan").Has("Checks wait for apply: mongoshard_zone_ranges TESTDB.c", "ranges")
	w.Fail("apply", "-auto-approve").Has("Documents would leave their zone")

	narrowed := `de EU min = jsonencode({ region = "DE" }), max = jsonencode({ region = "DE", _id = 0 })`
	forNarrowing := Consent(t, w.Write(Regional+ZoneRanges(narrowed, France, America)).Fail("plan"))
	forRemoval := Consent(t, w.Write(Regional+ZoneRanges(France, America)).Fail("plan"))
	w.Write(Regional + confirmedRanges(forNarrowing, France, America)).Fail("plan").Has(forRemoval)

	// France is empty when the plan is saved.
	w.Write(Regional+ZoneRanges(Germany, America)).Run("plan", "-out=saved").Lacks("Warning")
	c.Add(Coll, `{"region":"FR"}`)
	w.Fail("apply", "saved").Has(`{"region":"FR"} holds 1 document`)
	verify()

	w.Apply(Regional + confirmedRanges(forRemoval, France, America)).Has("Documents would leave their zone in TESTDB.c")
	acctest.Equal(t, c.Ranges(Coll), []string{StoredFrance, StoredAmerica})
	w.Write(Regional + confirmedRanges(forRemoval, America)).Fail("plan").Has(`{"region":"FR"}`)
}

func TestInterruptedSwapStaysPausedUntilZonedOrConfirmed(t *testing.T) {
	c, w, verify := filled(t, Germany, America)
	paused := func() {
		t.Helper()
		acctest.Equal(t, c.Field("collections", Coll, "noBalance"), "true")
	}
	w.Write(Regional+ZoneRanges(wideGermany, America)).Interrupt(syscall.SIGKILL, isAddition, "apply", "-auto-approve")
	acctest.Equal(t, c.Ranges(Coll), []string{StoredAmerica})

	w.Write(Regional + ZoneRanges(America)).Fail("plan").Has("Documents would leave their zone")
	w.Apply(Regional).Has("Balancing stays paused for TESTDB.c")
	w.Apply(TwoZones + Collection(Key("region", "_id"), "force_destroy = true"))
	paused()

	confirm := Consent(t, w.Write(Regional+ZoneRanges(America)).Fail("apply", "-auto-approve"))
	paused()
	verify()
	w.Apply(Regional + confirmedRanges(confirm, America))
	acctest.Equal(t, c.Field("collections", Coll, "noBalance"), "false")
	acctest.Equal(t, c.Zones(), Zones{"TESTDB-EU": {"shard1"}, "TESTDB-US": {"shard2"}})
}

func TestRunningSwapIsNotFinishedByAnotherRun(t *testing.T) {
	c, w, verify := filled(t, Germany)
	second := c.Workspace().Write(Regional + ZoneRanges(Germany))
	second.WriteFile("terraform.tfstate", w.ReadFile("terraform.tfstate").Text)

	var (
		output acctest.Output
		err    error
	)
	w.Write(Regional+ZoneRanges(wideGermany)).Interrupt(syscall.SIGKILL, func(r sandbox.Request) bool {
		if r.Name == "updateZoneKeyRange" && !isAddition(r) {
			output, err = second.Try("apply", "-auto-approve")
		}
		return isAddition(r)
	}, "apply", "-auto-approve")
	acctest.Equal(t, err != nil, true)
	output.Has("Another apply is changing the ranges of TESTDB.c")
	acctest.Equal(t, c.Field("collections", Coll, "noBalance"), "true")

	second.Apply(Regional + ZoneRanges(Germany))
	acctest.Equal(t, c.Ranges(Coll), []string{StoredGermany})
	acctest.Equal(t, c.Field("collections", Coll, "noBalance"), "false")
	verify()
}

func TestDestroyKeepsEveryRangeOfAFilledCollection(t *testing.T) {
	c, w, verify := filled(t, Germany, France)
	w.Apply("").Has("Zone ranges stay on TESTDB.c")
	acctest.Equal(t, c.Ranges(Coll), []string{StoredGermany, StoredFrance})
	verify()
}

func TestStaleInitialRangesCannotUnzoneInAReshard(t *testing.T) {
	c, w, verify := filled(t, Germany)
	resharded := func(attributes ...string) string {
		return TwoZones + Collection(Key("region", "_id:hashed"), append(attributes, "change_key_from = "+Key("region", "_id"))...)
	}
	confirm := Consent(t, w.Write(resharded(NoZones)+ZoneRanges(Germany)).Fail("plan").Has("Documents would leave their zone", "resharded on"))
	w.Write(resharded(NoZones, confirm)+ZoneRanges(Germany)).Fail("plan").Has("initial_zone_ranges must equal the zone ranges of TESTDB.c", `"de"`)

	// On a key without the region, nothing shows that these halves keep DE in the EU.
	halves := []string{"low EU max = jsonencode({ _id = 0 })", "high US min = jsonencode({ _id = 0 })"}
	w.Write(TwoZones + Collection(Key("_id:hashed"), "change_key_from = "+Key("region", "_id"), "initial_zone_ranges = "+Ranges(halves...)) + ZoneRanges(halves...)).
		Fail("plan").Has("cannot be shown to keep them")

	byID := `{ de = { zone = mongoshard_zone.new.id, prefix = jsonencode({ region = "DE" }) } }`
	w.Write(resharded("initial_zone_ranges = "+byID) + Zone("new", "shard1") + Block("zone_ranges", OfCollection, "ranges = "+byID)).Run("plan").
		Has("TESTDB.c will be resharded").Lacks("wait for apply")
	verify()
	acctest.Equal(t, c.Key(Coll), "{region:1,_id:1}")
}

func TestFilledCollectionIsNotShardedAheadOfItsRanges(t *testing.T) {
	c := Parallel(t)
	c.Insert(Coll, 50, Customer)
	shardKey, w := Key("region", "customer"), c.Workspace()
	for _, config := range []string{
		Collection(shardKey, NoZones) + ZoneRanges(Germany),
		Collection(shardKey, "initial_zone_ranges = "+Ranges(Germany, America)) + ZoneRanges(Germany),
		Collection(shardKey, NoZones, "depends_on = [mongoshard_zone_ranges.it]") + UnshardedRanges(shardKey, Germany),
	} {
		w.Write(TwoZones + config).Fail("plan").Has("initial_zone_ranges must equal the zone ranges of TESTDB.c")
	}
}

func TestRangesAreStoredBeforeChunksMove(t *testing.T) {
	c := acctest.Shared(t)
	c.StopBalancer()
	c.Admin(`{"enableSharding":"TESTDB","primaryShard":"shard0"}`)
	w := c.Workspace()
	w.Apply(Regional + ZoneRanges())
	w.Write(Regional+ZoneRanges(Germany, America)).Interrupt(syscall.SIGKILL, func(r sandbox.Request) bool { return r.Name == "moveRange" }, "apply", "-auto-approve")
	acctest.Equal(t, c.Ranges(Coll), []string{StoredGermany, StoredAmerica})

	w.Apply(Regional + ZoneRanges(Germany, America))
	c.Add(Coll, `{"region":"US"}`)
	acctest.Equal(t, c.Held(Coll, `{}`), Counts{"shard2": 1})

	// The zone's shards change while the balancer cannot help.
	w.Apply(Zone("EU", "shard0") + Zone("US", "shard2") + Collection(Key("region", "_id")) + ZoneRanges(Germany, America))
	c.Add(Coll, `{"region":"DE"}`)
	acctest.Equal(t, c.Held(Coll, `{"region":"DE"}`), Counts{"shard0": 1})
	acctest.Equal(t, c.Zones(), Zones{"TESTDB-EU": {"shard0"}, "TESTDB-US": {"shard2"}})
}

func TestRangeThatCannotBePutBackIsNotRemoved(t *testing.T) {
	c := Parallel(t)
	in := func(zone string) string {
		entry := "a " + zone + ` prefix = jsonencode({ "m.site" = "a" })`
		return TwoZones + Collection(Key("m.site", "m.sensor"), `timeseries = { time_field = "t", meta_field = "m" }`, "initial_zone_ranges = "+Ranges(entry)) + ZoneRanges(entry)
	}
	w := c.Workspace()
	w.Apply(in("EU"))
	c.Add(Coll, `{"t":{"$date":"2026-01-01T00:00:00Z"},"m":{"site":"a"}}`)
	zone := "US"
	if c.AtLeast(8, 3) {
		w.Apply(in("US"))
	} else {
		zone = "EU"
		w.Write(in("US")).Fail("plan").Has("cannot take new zone ranges", "change_key_from")
	}
	acctest.Equal(t, len(c.Find("config.tags", `{"tag":"TESTDB-`+zone+`"}`, `{}`)), 1)
}

func TestZoneRangesOnAFilledClusteredCollection(t *testing.T) {
	c := Parallel(t)
	c.Run("TESTDB", `{"create":"c","clusteredIndex":{"key":{"_id":1},"unique":true}}`)
	c.Admin(`{"shardCollection":"TESTDB.c","key":{"_id":1}}`)
	c.Add(Coll, `{"_id":15}`)
	tens := func(list string) string {
		return TwoZones + Block("zone_ranges", `namespace = "TESTDB.c"`, "key = "+Key("_id"),
			"ranges = { for i in "+list+" : i => { zone = mongoshard_zone.EU.name, min = jsonencode({ _id = i }), max = jsonencode({ _id = i + 10 }) } }")
	}
	w := c.Workspace()
	w.Apply(tens("[0, 10, 20]"))
	w.Write(tens("[]")).Fail("plan").Has(`{"_id":10} to {"_id":20} holds`).Lacks(`{"_id":0} to {"_id":10} holds`)
	w.Apply(tens("[10]"))
	acctest.Equal(t, c.Ranges(Coll), []string{"{_id:10} {_id:20} TESTDB-EU"})
}

func TestShowCommandsListsNoMoveThatRestsOnASibling(t *testing.T) {
	c := Parallel(t)
	c.Admin(`{"enableSharding":"TESTDB","primaryShard":"shard0"}`, `{"shardCollection":"TESTDB.c","key":{"region":1,"_id":"hashed"}}`)
	w := c.Workspace().Write(ShowingCommands + TwoZones + UnshardedRanges(Key("region", "_id:hashed"), Germany, America) +
		Block("presplit", "namespace = mongoshard_zone_ranges.it.namespace", "key = mongoshard_zone_ranges.it.key", `spread = { chunks = 3, over = "hash", prefixes = [jsonencode({ region = "US" })] }`))
	w.Run("plan").Has(`"updateZoneKeyRange":"TESTDB.c"`, "Apply may also send moveRange").Lacks(`"moveRange":`, `"split":`)
}

func TestNamesThatNoSiblingBringsAreWarnedOf(t *testing.T) {
	c := Parallel(t)
	w := c.Workspace()
	w.Write(Regional+ZoneRanges(Germany)).Run("plan").Lacks("No zone", "not sharded")
	w.Write(Regional+Zone("other", "shard7")+Block("zone_ranges", OfCollection,
		`ranges = { a = { zone = mongoshard_zone.EU.name, max = jsonencode({ region = "B" }) }, b = { zone = "TESTDB-UE", min = jsonencode({ region = "B" }) } }`)).
		Run("plan").Has("No shard named shard7", "No zone named TESTDB-UE").Lacks("No zone named TESTDB-EU")
}

func TestPresplitInterruptedThenLetsTheAutoMergerBack(t *testing.T) {
	c := Parallel(t)
	w := c.Workspace()
	w.Write(overNumbers(6)).Interrupt(syscall.SIGINT, func(r sandbox.Request) bool { return r.Name == "moveRange" }, "apply", "-auto-approve")
	w.Apply(overNumbers(6, "keep_boundaries = false"))
	acctest.Equal(t, c.Field("collections", Coll, "enableAutoMerge") == "false", false)
	w.Destroy()
}
