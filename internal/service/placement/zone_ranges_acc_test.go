//go:build !unit

package placement_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/hashicorp/terraform-plugin-testing/helper/resource"
	"go.mongodb.org/mongo-driver/v2/bson"

	"github.com/mongoshard/terraform-provider-mongoshard/internal/testing/acctest"
	. "github.com/mongoshard/terraform-provider-mongoshard/internal/testing/fixture"
)

func TestZoneRangesLifecycle(t *testing.T) {
	c := Parallel(t)
	config := Regional + ZoneRanges(Germany, France, America)
	stored := Check(func() { acctest.Equal(t, c.Ranges(Coll), []string{StoredGermany, StoredFrance, StoredAmerica}) })
	const (
		de = `"min":{"region":"DE","_id":{"$minKey":1}},"max":{"region":"DE","_id":{"$maxKey":1}}`
		us = `"min":{"region":"US"},"max":{"region":"UT"}`
	)
	byHand := func(changes ...string) resource.TestStep {
		return resource.TestStep{Config: config, Check: stored, PreConfig: func() {
			for _, change := range changes {
				c.Admin(`{"updateZoneKeyRange":"TESTDB.c",` + change + `}`)
			}
		}}
	}
	RunSteps(t, c, func() { acctest.Equal(t, c.Ranges(Coll), nil) },
		resource.TestStep{Config: config, Check: stored},
		ImportStep("mongoshard_zone_ranges.it", "ranges"),
		byHand(`"min":{"region":"A"},"max":{"region":"B"},"zone":"TESTDB-US"`),
		byHand(de+`,"zone":null`),
		byHand(de+`,"zone":null`, de+`,"zone":"TESTDB-US"`),
		byHand(us+`,"zone":null`, `"min":{"region":"US"},"max":{"region":"ZZ"},"zone":"TESTDB-US"`),
	)
}

func TestZoneRangesAreStoredExactly(t *testing.T) {
	for name, tc := range map[string]struct {
		key     string
		entries []string
		want    []string
	}{
		"fields in key order": {
			Key("region", "_id"),
			[]string{`a EU min = jsonencode({ _id = 5, region = "DE" }), max = "{ \"_id\" : 9 , \"region\" : \"DE\" }"`},
			[]string{`{"region":"DE","_id":{"$numberInt":"5"}} {"region":"DE","_id":{"$numberInt":"9"}}`},
		},
		"a leading part and open ends": {
			Key("a", "meta.site"),
			[]string{`a EU min = jsonencode({ a = 1 }), max = jsonencode({ a = 2 })`, `b US min = jsonencode({ a = 2, "meta.site" = "$x" })`},
			[]string{
				`{"a":{"$numberInt":"1"},"meta.site":{"$minKey":1}} {"a":{"$numberInt":"2"},"meta.site":{"$minKey":1}}`,
				`{"a":{"$numberInt":"2"},"meta.site":"$x"} {"a":{"$maxKey":1},"meta.site":{"$maxKey":1}}`,
			},
		},
		"hashes": {
			Key("a:hashed"),
			[]string{`a EU min = jsonencode({ a = 0 }), max = jsonencode({ a = 4611686018427387905 })`},
			[]string{`{"a":{"$numberLong":"0"}} {"a":{"$numberLong":"4611686018427387905"}}`},
		},
		"types": {
			Key("a"),
			[]string{
				`a EU min = jsonencode({ a = { "$numberDecimal" = "0.10" } }), max = jsonencode({ a = 9007199254740993 })`,
				`b EU min = jsonencode({ a = { "$uuid" = "00000000-0000-4000-8000-000000000000" } }), max = jsonencode({ a = { "$oid" = "65a1b2c3d4e5f60718293a4b" } })`,
				`c US min = jsonencode({ a = { "$date" = "1970-01-01T02:00:01+02:00" } }), max = jsonencode({ a = { "$timestamp" = { t = 1, i = 2 } } })`,
			},
			[]string{
				`{"a":{"$numberDecimal":"0.10"}} {"a":{"$numberLong":"9007199254740993"}}`,
				`{"a":{"$binary":{"base64":"AAAAAAAAQACAAAAAAAAAAA==","subType":"04"}}} {"a":{"$oid":"65a1b2c3d4e5f60718293a4b"}}`,
				`{"a":{"$date":{"$numberLong":"1000"}}} {"a":{"$timestamp":{"t":1,"i":2}}}`,
			},
		},
	} {
		t.Run(name, func(t *testing.T) {
			c := Parallel(t)
			canonical := func() (stored []string) {
				for _, tag := range c.Find("config.tags", `{"ns":"TESTDB.c"}`, `{"min":1}`) {
					stored = append(stored, canonicalJSON(t, tag.Lookup("min").Document())+" "+canonicalJSON(t, tag.Lookup("max").Document()))
				}
				return stored
			}
			config := TwoZones + UnshardedRanges(tc.key, tc.entries...)
			w := c.Workspace()
			w.Apply(config)
			acctest.Equal(t, canonical(), tc.want)
			w.Apply(config + Collection(tc.key))
			acctest.Equal(t, canonical(), tc.want)
			w.Destroy()
			acctest.Equal(t, canonical(), nil)
		})
	}
}

func canonicalJSON(t *testing.T, document bson.Raw) string {
	t.Helper()
	text, err := bson.MarshalExtJSON(document, true, false)
	acctest.Must(t, err)
	return string(text)
}

func TestZoneRangesRefusedAtValidate(t *testing.T) {
	on := func(shardKey string, entries ...string) string {
		return TwoZones + UnshardedRanges(shardKey, entries...)
	}
	RefusedAtValidate(t, map[string]Refusal{
		"same bounds":      Refused(on(Key("region", "_id"), Germany, `again US prefix = jsonencode({ region = "DE" })`), `"again" and "de" overlap`),
		"min above max":    Refused(on(Key("a"), `x EU min = jsonencode({ a = 2 }), max = jsonencode({ a = 1 })`), `"x"`, "is not below max"),
		"foreign field":    Refused(on(Key("a"), `x EU min = jsonencode({ b = 2 })`), `"x"`, `"b" is not in the key`),
		"bad ObjectId":     Refused(on(Key("a"), `x EU min = jsonencode({ a = { "$oid" = "12" } })`), `"x"`, "ObjectId"),
		"key by reference": Refused(Regional+ZoneRanges(`x EU min = jsonencode({ region = { "$minkey" = 1 } })`), `"x"`, `"$minKey"`),
		"text for hash":    Refused(on(Key("a:hashed"), `x EU min = jsonencode({ a = "US" })`), `"x"`, "is hashed"),
		"whole key":        Refused(on(Key("region"), Germany), "gives the whole key", "min ="),
		"null range":       Refused(Block("zone_ranges", `namespace = "a.b"`, "key = "+Key("a"), "ranges = { x = null }"), `ranges["x"] is null`),
		"reserved zone":    Refused(Named("zone", "z", `name = "mongoshard:x"`, `shards = ["s"]`), "choose another"),
		"past the limit":   Refused(Block("zone_ranges", `namespace = "a.b"`, "key = "+Key("a"), `ranges = { for p in setproduct(range(3), range(41), range(41)) : join("-", p) => { zone = "z" } }`), "the limit is 5000"),
	})
}

func TestZoneRangesTouchOnlyWhatDiffers(t *testing.T) {
	c := Parallel(t)
	w := c.Workspace()
	w.Apply(Regional + ZoneRanges(Germany, France, America))

	w.Writes()
	w.Apply(Regional + ZoneRanges(`renamed EU min = jsonencode({ region = "DE" }), max = jsonencode({ region = "DE", _id = { "$maxKey" = 1 } })`, France, America))
	acctest.Equal(t, w.Writes(), nil)

	w.Apply(Regional + ZoneRanges(Germany, America))
	acctest.Equal(t, w.Writes(), []string{"updateZoneKeyRange"})
	acctest.Equal(t, c.Ranges(Coll), []string{StoredGermany, StoredAmerica})
}

func TestZoneRangesMoveASharedBoundary(t *testing.T) {
	c := Parallel(t)
	tiers := func(month int) string {
		boundary := fmt.Sprintf(`jsonencode({ at = { "$date" = "2016-%02d-01T00:00:00Z" } })`, month)
		return TwoZones + Collection(Key("at"), `key_check = { accept = { monotonic = "tiered by age" } }`) + ZoneRanges("archive EU max = "+boundary, "recent US min = "+boundary)
	}
	w := c.Workspace()
	w.Apply(tiers(1))
	w.Apply(tiers(6))
	acctest.Equal(t, c.Ranges(Coll), []string{
		"{at:MinKey} {at:{$date:2016-06-01T00:00:00Z}} TESTDB-EU",
		"{at:{$date:2016-06-01T00:00:00Z}} {at:MaxKey} TESTDB-US",
	})
	acctest.Equal(t, c.Field("collections", Coll, "noBalance"), "false")
	acctest.Equal(t, c.Zones(), Zones{"TESTDB-EU": {"shard1"}, "TESTDB-US": {"shard2"}})

	c.Add(Coll, `{"at":{"$date":"2016-03-01T00:00:00Z"}}`)
	acctest.Equal(t, c.Held(Coll, `{}`), map[string]int{"shard1": 1})
}

func TestZoneRangesPlaceEmptyRangesWithTheBalancerOff(t *testing.T) {
	c := acctest.Shared(t)
	c.StopBalancer()
	c.Admin(`{"enableSharding":"TESTDB","primaryShard":"shard0"}`)
	w := c.Workspace()
	w.Apply(Regional)
	c.Add(Coll, `{"region":"FR"}`)

	w.Apply(Regional+ZoneRanges(Germany, France, America)).Has("while the balancer is stopped", "Data will move to its zones in TESTDB.c", `documents of "fr"`)
	c.Add(Coll, `{"region":"US"}`)
	acctest.Equal(t, c.Held(Coll, `{"region":"US"}`), map[string]int{"shard2": 1})
	acctest.Equal(t, c.Held(Coll, `{"region":"FR"}`), map[string]int{"shard0": 1})

	// To another zone and straight back: no orphan clean-up may be in the way.
	w.Apply(Regional + ZoneRanges(strings.Replace(Germany, "EU", "US", 1), France, America))
	acctest.Equal(t, slices.Contains(c.Chunks(Coll), "{region:DE,_id:MinKey} {region:DE,_id:MaxKey} shard2"), true)
	w.Apply(Regional + ZoneRanges(Germany, France, America))
	c.Add(Coll, `{"region":"DE"}`)
	acctest.Equal(t, c.Held(Coll, `{"region":"DE"}`), map[string]int{"shard1": 1})
}

func TestEmbeddedBoundsKeepTheirFieldOrder(t *testing.T) {
	c := Parallel(t)
	const (
		sorted  = `jsonencode({ a = { tenant = 7, n = 1 } })`
		literal = `"{\"a\": {\"tenant\": 7, \"n\": 1}}"`
		lost    = "It has a: { n, tenant }, where the cluster has { tenant, n }"
	)
	from := func(bound string) string { return TwoZones + UnshardedRanges(Key("a"), "x EU min = "+bound) }
	w := c.Workspace()
	w.Write(from(sorted)).Run("plan").Has("Check the field order of a in TESTDB.c")
	w.Apply(from(literal)).Lacks("field order")
	acctest.Equal(t, c.Ranges(Coll), []string{"{a:{tenant:7,n:1}} {a:MaxKey} TESTDB-EU"})
	// This is what Terraform generates for an import, and shows as a change of whitespace.
	w.Write(from(sorted)).Fail("plan").Has(lost)
	w.Apply("")

	c.Add(Coll, `{"a":{"tenant":7,"n":2,"more":3}}`, `{"a":5}`)
	for _, config := range []string{
		from(sorted),
		TwoZones + Collection(Key("a"), "initial_zone_ranges = "+Ranges("x EU min = "+sorted)),
		Collection(Key("a"), NoZones) + Block("presplit", OfCollection, "split_points = ["+sorted+"]"),
	} {
		w.Write(config).Fail("plan").Has(lost)
	}
	c.Add(Coll, `{"a":{"n":2,"tenant":7}}`)
	w.Write(from(sorted)).Run("plan").Lacks("field order")
}

func TestZoneRangesWarnOfBoundsThatMatchNothing(t *testing.T) {
	c := Parallel(t)
	c.Add(Coll, `{"at":{"$date":"2016-03-01T00:00:00Z"}}`)
	w := c.Workspace()
	w.Write(TwoZones+UnshardedRanges(Key("at"), `old EU max = jsonencode({ at = "2016-01-01" })`)).Run("plan").Has("A zone range matches nothing in TESTDB.c", `"old"`)
	w.Write(TwoZones + UnshardedRanges(Key("at"), `old EU max = jsonencode({ at = { "$date" = "2016-01-01T00:00:00Z" } })`)).Run("plan").Lacks("Warning")
}

func TestZoneRangesWithALiteralZone(t *testing.T) {
	c := Parallel(t)
	literal := Block("zone_ranges", `namespace = "TESTDB.c"`, "key = "+Key("a"), `ranges = { all = { zone = "TESTDB-EU" } }`)
	w := c.Workspace()
	w.Write(literal).Fail("apply", "-auto-approve").Has("No zone named TESTDB-EU", "zone = mongoshard_zone.<name>.name")
	w.Apply(literal + Zone("EU", "shard0"))
	w.Destroy()
	acctest.Equal(t, c.Zones(), nil)
}

func TestZoneRangesThatGovernDocumentsStay(t *testing.T) {
	c := Parallel(t)
	w := c.Workspace()
	w.Apply(Regional + ZoneRanges(Germany, America))
	c.Add(Coll, `{"region":"DE"}`)

	w.Run("apply", "-auto-approve", "-replace=mongoshard_zone_ranges.it")
	acctest.Equal(t, c.Ranges(Coll), []string{StoredGermany, StoredAmerica})
	w.Apply(Regional + Named("zone_ranges", "renamed", OfCollection, "ranges = "+Ranges(Germany, America)))
	acctest.Equal(t, c.Ranges(Coll), []string{StoredGermany, StoredAmerica})

	w.Destroy().Has("Zone ranges stay on TESTDB.c", "Zone TESTDB-EU stays")
	acctest.Equal(t, c.Ranges(Coll), []string{StoredGermany, StoredAmerica})
	acctest.Equal(t, c.Zones(), Zones{"TESTDB-EU": {"shard1"}, "TESTDB-US": {"shard2"}})

	w.Apply(Regional + Block("zone_ranges", OfCollection, "ranges = "+Ranges(Germany, America), `on_destroy = "remove"`))
	w.Destroy().Has("Documents may leave their zone in TESTDB.c")
	acctest.Equal(t, c.Ranges(Coll), nil)
	acctest.Equal(t, c.Zones(), nil)
}

func TestZoneRangesOverwriteNothingUnseen(t *testing.T) {
	c := Parallel(t)
	const byHand = `{"updateZoneKeyRange":"TESTDB.c","min":{"region":"US"},"max":{"region":"UT"},"zone":"TESTDB-US"}`
	w := c.Workspace()
	w.Apply(Regional + ZoneRanges(Germany))

	w.Write(Regional+ZoneRanges(Germany, France)).Run("plan", "-out=saved")
	c.Admin(byHand)
	w.Fail("apply", "saved").Has("The cluster changed after the plan for TESTDB.c")
	acctest.Equal(t, c.Ranges(Coll), []string{StoredGermany, StoredAmerica})
	w.Run("plan", "-destroy")

	w.Run("state", "rm", "mongoshard_zone_ranges.it")
	w.Fail("plan").Has("terraform import mongoshard_zone_ranges.<name> 'TESTDB.c'")

	w.Write(Regional+ZoneRanges(Germany, America)).Run("import", "mongoshard_zone_ranges.it", Coll)
	w.Apply(Regional + ZoneRanges(Germany, America))
	acctest.Equal(t, w.Writes(), nil)
}

func TestZoneRangesRewriteBoundsThatWouldBlockSharding(t *testing.T) {
	c := Parallel(t)
	w := c.Workspace()
	w.Apply(TwoZones)
	c.Admin(`{"updateZoneKeyRange":"TESTDB.c","min":{"region":"US"},"max":{"region":"UT"},"zone":"TESTDB-US"}`)
	w.Apply(Regional + UnshardedRanges(Key("region", "_id"), America))
	acctest.Equal(t, c.Ranges(Coll), []string{StoredAmerica})
	acctest.Equal(t, c.Key(Coll), "{region:1,_id:1}")
}

func TestOneApplyRestoresADroppedCollection(t *testing.T) {
	c := Parallel(t)
	config := Regional + ZoneRanges(Germany, America) +
		Block("chunk_size", "namespace = mongoshard_collection.it.namespace", "size_mb = 8") +
		Block("presplit", OfCollection, `split_points = [jsonencode({ region = "M" })]`)
	w := c.Workspace()
	w.Apply(config)
	c.Run("TESTDB", `{"drop":"c"}`)
	w.Apply(config)
	acctest.Equal(t, c.Ranges(Coll), []string{StoredGermany, StoredAmerica})
	acctest.Equal(t, c.Field("collections", Coll, "maxChunkSizeBytes"), "8388608")
	acctest.Equal(t, slices.ContainsFunc(c.Chunks(Coll), func(chunk string) bool { return strings.HasPrefix(chunk, "{region:M,") }), true)
}
