//go:build !unit

package collection_test

import (
	"fmt"
	"testing"
	"time"

	"go.mongodb.org/mongo-driver/v2/bson"

	"github.com/mongoshard/terraform-provider-mongoshard/internal/testing/acctest"
	. "github.com/mongoshard/terraform-provider-mongoshard/internal/testing/fixture"
)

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
	c := Parallel(t)
	config := func(granularity, points string) string {
		return TwoZones + Collection(Key("m.site", "t"), series(granularity), `on_destroy = "drop"`, "force_destroy = true") +
			ZoneRanges(`a EU min = jsonencode({ "m.site" = "a" }), max = jsonencode({ "m.site" = "b" })`, `x US min = jsonencode({ "m.site" = "x" })`) +
			Block("presplit", OfCollection, `shards = ["shard0"]`, `split_points = [for s in `+points+` : jsonencode({ "m.site" = s })]`) +
			Block("chunk_size", "namespace = mongoshard_collection.it.namespace", "size_mb = 4") +
			Block("index", "namespace = mongoshard_collection.it.namespace", `name = "recent"`, "key = "+Key("m.sensor", "t:descending"))
	}
	w := c.Workspace()
	w.Apply(config("minutes", `["j"]`))
	acctest.Equal(t, c.Key(c.Buckets(Coll)), "{meta.site:1,control.min.t:1}")
	acctest.Equal(t, c.Field("collections", c.Buckets(Coll), "maxChunkSizeBytes"), "4194304")
	acctest.Equal(t, c.Indexes(Coll)["recent"], "key:{m.sensor:1,t:-1}")
	acctest.Equal(t, len(c.Find("config.tags", `{"ns":{"$regex":"^TESTDB\\.","$ne":"`+c.Buckets(Coll)+`"}}`, `{}`)), 0)
	c.Insert(Coll, 30, reading)
	acctest.Equal(t, len(c.Held(c.Buckets(Coll), `{}`)), 3)

	w.Apply(config("hours", `["j", "p", "r"]`)).Has("cannot be lowered again", "leaves 3 ranges to the balancer")
	acctest.Equal(t, c.Field("collections", c.Buckets(Coll), "timeseriesFields", "granularity"), "hours")
	w.Write(config("seconds", `["j"]`)).Fail("plan").Has("can only make it coarser")

	w.Write(config("hours", `["j"]`)).Destroy()
	acctest.Equal(t, c.Key(c.Buckets(Coll)), "")
}

func TestTimeSeriesTakesRangesMadeBeforeIt(t *testing.T) {
	c := Parallel(t)
	shardKey := Key("m.site", "m.sensor")
	zoned := TwoZones + UnshardedRanges(shardKey, `a EU prefix = jsonencode({ "m.site" = "a" })`)
	w := c.Workspace()
	w.Apply(zoned)
	w.Apply(zoned + Collection(shardKey, series("hours")))
	acctest.Equal(t, c.Ranges(c.Buckets(Coll)), []string{"{meta.site:a,meta.sensor:MinKey} {meta.site:a,meta.sensor:MaxKey} TESTDB-EU"})
	acctest.Equal(t, len(c.Find("config.tags", `{"ns":{"$regex":"^TESTDB\\.","$ne":"`+c.Buckets(Coll)+`"}}`, `{}`)), 0)
}

func TestTimeSeriesThatExistsIsShardedAndChangesKey(t *testing.T) {
	c := Parallel(t)
	c.Run("TESTDB", `{"create":"c","timeseries":{"timeField":"t","metaField":"m"}}`)
	c.Insert(Coll, 60, reading)
	const options = `timeseries = { time_field = "t", meta_field = "m" }`
	w := c.Workspace()
	w.Write(Collection(Key("m.sensor"), NoZones)).Fail("plan").Has("It is a time series")
	w.Apply(Collection(Key("m.sensor"), options, NoZones))
	w.Apply(Collection(Key("m.sensor", "t"), options, "change_key_from = "+Key("m.sensor")))
	acctest.Equal(t, c.Key(c.Buckets(Coll)), "{meta.sensor:1,control.min.t:1}")

	resharded := Collection(Key("m.site", "m.sensor"), options, "change_key_from = "+Key("m.sensor", "t"))
	if !c.AtLeast(8, 0) {
		w.Write(resharded).Fail("plan").Has("needs MongoDB 8.0.10")
		return
	}
	w.Apply(resharded)
	acctest.Equal(t, c.Key(c.Buckets(Coll)), "{meta.site:1,meta.sensor:1}")
	acctest.Equal(t, c.Count(Coll, `{}`), 60)
}

func TestTimeSeriesRefusedAtValidate(t *testing.T) {
	RefusedAtValidate(t, map[string]Refusal{
		"other field":   Refused(Collection(Key("value"), series("hours")), "none of those"),
		"time first":    Refused(Collection(Key("t", "m"), series("hours")), "only be the key's last field"),
		"zoned by time": Refused(Collection(Key("m", "t"), series("hours"), `initial_zone_ranges = { x = { zone = "z", min = jsonencode({ m = 1, t = { "$date" = "2026-01-01T00:00:00Z" } }) } }`), "cannot be zoned by time"),
	})
}
