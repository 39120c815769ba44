package provider_test

import (
	"fmt"
	"testing"
	"time"

	"go.mongodb.org/mongo-driver/v2/bson"

	"github.com/mongoshard/terraform-provider-mongoshard/internal/acctest"
)

const buckets = "TESTDB.system.buckets.c"

func series(granularity string) string {
	return fmt.Sprintf(`timeseries = { time_field = "t", meta_field = "m", granularity = %q }`, granularity)
}

func reading(i int) bson.D {
	return bson.D{
		{Key: "t", Value: time.Unix(int64(i), 0)},
		{Key: "m", Value: bson.D{{Key: "site", Value: []string{"a", "k", "x"}[i%3]}, {Key: "sensor", Value: fmt.Sprint("s", i%7)}}},
	}
}

func TestTimeSeriesInEveryResource(t *testing.T) {
	c := parallel(t)
	config := func(granularity, points string) string {
		return twoZones + collection(key("m.site", "t"), series(granularity), `on_destroy = "drop"`, "force_destroy = true") +
			zoneRanges(`a EU min = jsonencode({ "m.site" = "a" }), max = jsonencode({ "m.site" = "b" })`, `x US min = jsonencode({ "m.site" = "x" })`) +
			block("presplit", ofCollection, `shards = ["shard0"]`, `split_points = [for s in `+points+` : jsonencode({ "m.site" = s })]`) +
			block("chunk_size", "namespace = mongoshard_collection.it.namespace", "size_mb = 4") +
			block("index", "namespace = mongoshard_collection.it.namespace", `name = "recent"`, "key = "+key("m.sensor", "t:descending"))
	}
	w := c.Workspace()
	w.Apply(config("minutes", `["j"]`))
	acctest.Equal(t, c.Key(buckets), "{meta.site:1,control.min.t:1}")
	acctest.Equal(t, c.Field("collections", buckets, "maxChunkSizeBytes"), "4194304")
	acctest.Equal(t, c.Indexes(coll)["recent"], "key:{m.sensor:1,t:-1}")
	acctest.Equal(t, c.Ranges(coll), nil)
	c.Insert(coll, 30, reading)
	acctest.Equal(t, c.Held(buckets, `{}`), evenly(7))

	w.Apply(config("hours", `["j", "p", "r"]`)).Has("cannot be lowered again", "leaves 3 ranges to the balancer")
	acctest.Equal(t, c.Field("collections", buckets, "timeseriesFields", "granularity"), "hours")
	w.Write(config("seconds", `["j"]`)).Fail("plan").Has("can only make it coarser")

	w.Write(config("hours", `["j"]`)).Destroy()
	acctest.Equal(t, c.Key(buckets), "")
}

func TestTimeSeriesTakesRangesMadeBeforeIt(t *testing.T) {
	c := parallel(t)
	shardKey := key("m.site", "m.sensor")
	zoned := twoZones + unshardedRanges(shardKey, `a EU prefix = jsonencode({ "m.site" = "a" })`)
	w := c.Workspace()
	w.Apply(zoned)
	w.Apply(zoned + collection(shardKey, series("hours")))
	acctest.Equal(t, c.Ranges(buckets), []string{"{meta.site:a,meta.sensor:MinKey} {meta.site:a,meta.sensor:MaxKey} TESTDB-EU"})
	acctest.Equal(t, c.Ranges(coll), nil)
}

func TestTimeSeriesThatExistsIsShardedAndChangesKey(t *testing.T) {
	c := parallel(t)
	c.Run("TESTDB", `{"create":"c","timeseries":{"timeField":"t","metaField":"m"}}`)
	c.Insert(coll, 60, reading)
	const options = `timeseries = { time_field = "t", meta_field = "m" }`
	w := c.Workspace()
	w.Write(collection(key("m.sensor"), noZones)).Fail("plan").Has("It is a time series")
	w.Apply(collection(key("m.sensor"), options, noZones))
	w.Apply(collection(key("m.sensor", "t"), options, "change_key_from = "+key("m.sensor")))
	acctest.Equal(t, c.Key(buckets), "{meta.sensor:1,control.min.t:1}")

	resharded := collection(key("m.site", "m.sensor"), options, "change_key_from = "+key("m.sensor", "t"))
	if !c.AtLeast(8, 0) {
		w.Write(resharded).Fail("plan").Has("needs MongoDB 8.0.10")
		return
	}
	w.Apply(resharded)
	acctest.Equal(t, c.Key(buckets), "{meta.site:1,meta.sensor:1}")
	acctest.Equal(t, c.Count(coll, `{}`), 60)
}

func TestTimeSeriesRefusedAtValidate(t *testing.T) {
	refusedAtValidate(t, map[string]refusal{
		"other field": {collection(key("value"), series("hours")), []string{"none of those"}},
		"time first":  {collection(key("t", "m"), series("hours")), []string{"only be the key's last field"}},
		"zoned by time": {
			collection(key("m", "t"), series("hours"), `initial_zone_ranges = { x = { zone = "z", min = jsonencode({ m = 1, t = { "$date" = "2026-01-01T00:00:00Z" } }) } }`),
			[]string{"cannot be zoned by time"},
		},
	})
}
