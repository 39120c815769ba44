package provider_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/hashicorp/terraform-plugin-testing/helper/resource"
	"go.mongodb.org/mongo-driver/v2/bson"

	"github.com/mongoshard/terraform-provider-mongoshard/internal/acctest"
)

const (
	germany = `de EU prefix = jsonencode({ region = "DE" })`
	france  = `fr EU prefix = jsonencode({ region = "FR" })`
	america = `us US min = jsonencode({ region = "US" }), max = jsonencode({ region = "UT" })`

	storedGermany = "{region:DE,_id:MinKey} {region:DE,_id:MaxKey} TESTDB-EU"
	storedFrance  = "{region:FR,_id:MinKey} {region:FR,_id:MaxKey} TESTDB-EU"
	storedAmerica = "{region:US,_id:MinKey} {region:UT,_id:MinKey} TESTDB-US"
)

var (
	twoZones = zone("EU", "shard1") + zone("US", "shard2")
	regional = twoZones + collection(key("region", "_id"))
)

// unshardedRanges writes ranges for a collection that no resource shards.
func unshardedRanges(shardKey string, entries ...string) string {
	return block("zone_ranges", `namespace = "TESTDB.c"`, "key = "+shardKey, "ranges = "+ranges(entries...))
}

func TestZoneRangesLifecycle(t *testing.T) {
	c := parallel(t)
	config := regional + zoneRanges(germany, france, america)
	stored := check(func() { acctest.Equal(t, c.Ranges(coll), []string{storedGermany, storedFrance, storedAmerica}) })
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
	runSteps(t, c, func() { acctest.Equal(t, c.Ranges(coll), nil) },
		resource.TestStep{Config: config, Check: stored},
		importStep("mongoshard_zone_ranges.it", "ranges"),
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
			key("region", "_id"),
			[]string{`a EU min = jsonencode({ _id = 5, region = "DE" }), max = "{ \"_id\" : 9 , \"region\" : \"DE\" }"`},
			[]string{`{"region":"DE","_id":{"$numberInt":"5"}} {"region":"DE","_id":{"$numberInt":"9"}}`},
		},
		"a leading part and open ends": {
			key("a", "meta.site"),
			[]string{`a EU min = jsonencode({ a = 1 }), max = jsonencode({ a = 2 })`, `b US min = jsonencode({ a = 2, "meta.site" = "$x" })`},
			[]string{
				`{"a":{"$numberInt":"1"},"meta.site":{"$minKey":1}} {"a":{"$numberInt":"2"},"meta.site":{"$minKey":1}}`,
				`{"a":{"$numberInt":"2"},"meta.site":"$x"} {"a":{"$maxKey":1},"meta.site":{"$maxKey":1}}`,
			},
		},
		"hashes": {
			key("a:hashed"),
			[]string{`a EU min = jsonencode({ a = 0 }), max = jsonencode({ a = 4611686018427387905 })`},
			[]string{`{"a":{"$numberLong":"0"}} {"a":{"$numberLong":"4611686018427387905"}}`},
		},
		"types": {
			key("a"),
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
			c := parallel(t)
			canonical := func() (stored []string) {
				for _, tag := range c.Find("config.tags", `{"ns":"TESTDB.c"}`, `{"min":1}`) {
					stored = append(stored, canonicalJSON(t, tag.Lookup("min").Document())+" "+canonicalJSON(t, tag.Lookup("max").Document()))
				}
				return stored
			}
			config := twoZones + unshardedRanges(tc.key, tc.entries...)
			w := c.Workspace()
			w.Apply(config)
			acctest.Equal(t, canonical(), tc.want)
			w.Apply(config + collection(tc.key))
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
		return twoZones + unshardedRanges(shardKey, entries...)
	}
	refusedAtValidate(t, map[string]refusal{
		"same bounds":      {on(key("region", "_id"), germany, `again US prefix = jsonencode({ region = "DE" })`), []string{`"again" and "de" overlap`}},
		"min above max":    {on(key("a"), `x EU min = jsonencode({ a = 2 }), max = jsonencode({ a = 1 })`), []string{`"x"`, "is not below max"}},
		"foreign field":    {on(key("a"), `x EU min = jsonencode({ b = 2 })`), []string{`"x"`, `"b" is not in the key`}},
		"bad ObjectId":     {on(key("a"), `x EU min = jsonencode({ a = { "$oid" = "12" } })`), []string{`"x"`, "ObjectId"}},
		"key by reference": {regional + zoneRanges(`x EU min = jsonencode({ region = { "$minkey" = 1 } })`), []string{`"x"`, `"$minKey"`}},
		"text for hash":    {on(key("a:hashed"), `x EU min = jsonencode({ a = "US" })`), []string{`"x"`, "is hashed"}},
		"whole key":        {on(key("region"), germany), []string{"gives the whole key", "min ="}},
		"null range":       {block("zone_ranges", `namespace = "a.b"`, "key = "+key("a"), "ranges = { x = null }"), []string{"Error"}},
		"reserved zone":    {named("zone", "z", `name = "mongoshard:x"`, `shards = ["s"]`), []string{"choose another"}},
		"past the limit":   {block("zone_ranges", `namespace = "a.b"`, "key = "+key("a"), `ranges = { for p in setproduct(range(3), range(41), range(41)) : join("-", p) => { zone = "z" } }`), []string{"the limit is 5000"}},
	})
}

func TestZoneRangesTouchOnlyWhatDiffers(t *testing.T) {
	c := parallel(t)
	w := c.Workspace()
	w.Apply(regional + zoneRanges(germany, france, america))

	w.Writes()
	w.Apply(regional + zoneRanges(`renamed EU min = jsonencode({ region = "DE" }), max = jsonencode({ region = "DE", _id = { "$maxKey" = 1 } })`, france, america))
	acctest.Equal(t, w.Writes(), nil)

	w.Apply(regional + zoneRanges(germany, america))
	acctest.Equal(t, w.Writes(), []string{"updateZoneKeyRange"})
	acctest.Equal(t, c.Ranges(coll), []string{storedGermany, storedAmerica})
}

func TestZoneRangesMoveASharedBoundary(t *testing.T) {
	c := parallel(t)
	tiers := func(month int) string {
		boundary := fmt.Sprintf(`jsonencode({ at = { "$date" = "2016-%02d-01T00:00:00Z" } })`, month)
		return twoZones + collection(key("at"), `key_check = { accept = { monotonic = "tiered by age" } }`) + zoneRanges("archive EU max = "+boundary, "recent US min = "+boundary)
	}
	w := c.Workspace()
	w.Apply(tiers(1))
	w.Apply(tiers(6))
	acctest.Equal(t, c.Ranges(coll), []string{
		"{at:MinKey} {at:{$date:2016-06-01T00:00:00Z}} TESTDB-EU",
		"{at:{$date:2016-06-01T00:00:00Z}} {at:MaxKey} TESTDB-US",
	})
	acctest.Equal(t, c.Field("collections", coll, "noBalance"), "false")
	acctest.Equal(t, c.Zones(), zones{"TESTDB-EU": {"shard1"}, "TESTDB-US": {"shard2"}})

	c.Add(coll, `{"at":{"$date":"2016-03-01T00:00:00Z"}}`)
	acctest.Equal(t, c.Held(coll, `{}`), map[string]int{"shard1": 1})
}

func TestZoneRangesPlaceEmptyRangesWithTheBalancerOff(t *testing.T) {
	c := acctest.Shared(t)
	c.StopBalancer()
	c.Admin(`{"enableSharding":"TESTDB","primaryShard":"shard0"}`)
	w := c.Workspace()
	w.Apply(regional)
	c.Add(coll, `{"region":"FR"}`)

	w.Apply(regional+zoneRanges(germany, france, america)).Has("while the balancer is stopped", "Data will move to its zones in TESTDB.c", `documents of "fr"`)
	c.Add(coll, `{"region":"US"}`)
	acctest.Equal(t, c.Held(coll, `{"region":"US"}`), map[string]int{"shard2": 1})
	acctest.Equal(t, c.Held(coll, `{"region":"FR"}`), map[string]int{"shard0": 1})

	// To another zone and straight back: no orphan clean-up may be in the way.
	w.Apply(regional + zoneRanges(strings.Replace(germany, "EU", "US", 1), france, america))
	acctest.Equal(t, slices.Contains(c.Chunks(coll), "{region:DE,_id:MinKey} {region:DE,_id:MaxKey} shard2"), true)
	w.Apply(regional + zoneRanges(germany, france, america))
	c.Add(coll, `{"region":"DE"}`)
	acctest.Equal(t, c.Held(coll, `{"region":"DE"}`), map[string]int{"shard1": 1})
}

func TestEmbeddedBoundsKeepTheirFieldOrder(t *testing.T) {
	c := parallel(t)
	const (
		sorted  = `jsonencode({ a = { tenant = 7, n = 1 } })`
		literal = `"{\"a\": {\"tenant\": 7, \"n\": 1}}"`
		lost    = "It has a: { n, tenant }, where the cluster has { tenant, n }"
	)
	from := func(bound string) string { return twoZones + unshardedRanges(key("a"), "x EU min = "+bound) }
	w := c.Workspace()
	w.Write(from(sorted)).Run("plan").Has("Check the field order of a in TESTDB.c")
	w.Apply(from(literal)).Lacks("field order")
	acctest.Equal(t, c.Ranges(coll), []string{"{a:{tenant:7,n:1}} {a:MaxKey} TESTDB-EU"})
	// This is what Terraform generates for an import, and shows as a change of whitespace.
	w.Write(from(sorted)).Fail("plan").Has(lost)
	w.Apply("")

	c.Add(coll, `{"a":{"tenant":7,"n":2,"more":3}}`, `{"a":5}`)
	for _, config := range []string{
		from(sorted),
		twoZones + collection(key("a"), "initial_zone_ranges = "+ranges("x EU min = "+sorted)),
		collection(key("a"), noZones) + block("presplit", ofCollection, "split_points = ["+sorted+"]"),
	} {
		w.Write(config).Fail("plan").Has(lost)
	}
	c.Add(coll, `{"a":{"n":2,"tenant":7}}`)
	w.Write(from(sorted)).Run("plan").Lacks("field order")
}

func TestZoneRangesWarnOfBoundsThatMatchNothing(t *testing.T) {
	c := parallel(t)
	c.Add(coll, `{"at":{"$date":"2016-03-01T00:00:00Z"}}`)
	w := c.Workspace()
	w.Write(twoZones+unshardedRanges(key("at"), `old EU max = jsonencode({ at = "2016-01-01" })`)).Run("plan").Has("A zone range matches nothing in TESTDB.c", `"old"`)
	w.Write(twoZones + unshardedRanges(key("at"), `old EU max = jsonencode({ at = { "$date" = "2016-01-01T00:00:00Z" } })`)).Run("plan").Lacks("Warning")
}

func TestZoneRangesWithALiteralZone(t *testing.T) {
	c := parallel(t)
	literal := block("zone_ranges", `namespace = "TESTDB.c"`, "key = "+key("a"), `ranges = { all = { zone = "TESTDB-EU" } }`)
	w := c.Workspace()
	w.Write(literal).Fail("apply", "-auto-approve").Has("No zone named TESTDB-EU", "zone = mongoshard_zone.<name>.name")
	w.Apply(literal + zone("EU", "shard0"))
	w.Destroy()
	acctest.Equal(t, c.Zones(), nil)
}

func TestZoneRangesThatGovernDocumentsStay(t *testing.T) {
	c := parallel(t)
	w := c.Workspace()
	w.Apply(regional + zoneRanges(germany, america))
	c.Add(coll, `{"region":"DE"}`)

	w.Run("apply", "-auto-approve", "-replace=mongoshard_zone_ranges.it")
	acctest.Equal(t, c.Ranges(coll), []string{storedGermany, storedAmerica})
	w.Apply(regional + named("zone_ranges", "renamed", ofCollection, "ranges = "+ranges(germany, america)))
	acctest.Equal(t, c.Ranges(coll), []string{storedGermany, storedAmerica})

	w.Destroy().Has("Zone ranges stay on TESTDB.c", "Zone TESTDB-EU stays")
	acctest.Equal(t, c.Ranges(coll), []string{storedGermany})
	acctest.Equal(t, c.Zones(), zones{"TESTDB-EU": {"shard1"}})

	w.Apply(regional + block("zone_ranges", ofCollection, "ranges = "+ranges(germany), `on_destroy = "remove"`))
	w.Destroy().Has("Documents may leave their zone in TESTDB.c")
	acctest.Equal(t, c.Ranges(coll), nil)
	acctest.Equal(t, c.Zones(), nil)
}

func TestZoneRangesOverwriteNothingUnseen(t *testing.T) {
	c := parallel(t)
	const byHand = `{"updateZoneKeyRange":"TESTDB.c","min":{"region":"US"},"max":{"region":"UT"},"zone":"TESTDB-US"}`
	w := c.Workspace()
	w.Apply(regional + zoneRanges(germany))

	w.Write(regional+zoneRanges(germany, france)).Run("plan", "-out=saved")
	c.Admin(byHand)
	w.Fail("apply", "saved").Has("The cluster changed after the plan for TESTDB.c")
	acctest.Equal(t, c.Ranges(coll), []string{storedGermany, storedAmerica})
	w.Run("plan", "-destroy")

	w.Run("state", "rm", "mongoshard_zone_ranges.it")
	w.Fail("plan").Has("terraform import mongoshard_zone_ranges.<name> 'TESTDB.c'")

	w.Write(regional+zoneRanges(germany, america)).Run("import", "mongoshard_zone_ranges.it", coll)
	w.Apply(regional + zoneRanges(germany, america))
	acctest.Equal(t, w.Writes(), nil)
}

func TestZoneRangesRewriteBoundsThatWouldBlockSharding(t *testing.T) {
	c := parallel(t)
	w := c.Workspace()
	w.Apply(twoZones)
	c.Admin(`{"updateZoneKeyRange":"TESTDB.c","min":{"region":"US"},"max":{"region":"UT"},"zone":"TESTDB-US"}`)
	w.Apply(regional + unshardedRanges(key("region", "_id"), america))
	acctest.Equal(t, c.Ranges(coll), []string{storedAmerica})
	acctest.Equal(t, c.Key(coll), "{region:1,_id:1}")
}

func TestOneApplyRestoresADroppedCollection(t *testing.T) {
	c := parallel(t)
	config := regional + zoneRanges(germany, america) +
		block("chunk_size", "namespace = mongoshard_collection.it.namespace", "size_mb = 8") +
		block("presplit", ofCollection, `split_points = [jsonencode({ region = "M" })]`)
	w := c.Workspace()
	w.Apply(config)
	c.Run("TESTDB", `{"drop":"c"}`)
	w.Apply(config)
	acctest.Equal(t, c.Ranges(coll), []string{storedGermany, storedAmerica})
	acctest.Equal(t, c.Field("collections", coll, "maxChunkSizeBytes"), "8388608")
	acctest.Equal(t, slices.ContainsFunc(c.Chunks(coll), func(chunk string) bool { return strings.HasPrefix(chunk, "{region:M,") }), true)
}
