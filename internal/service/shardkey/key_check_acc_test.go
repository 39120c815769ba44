//go:build !unit

package shardkey_test

import (
	"crypto/sha256"
	"fmt"
	"strings"
	"testing"
	"time"

	"go.mongodb.org/mongo-driver/v2/bson"

	"github.com/mongoshard/terraform-provider-mongoshard/internal/testing/acctest"
	. "github.com/mongoshard/terraform-provider-mongoshard/internal/testing/fixture"
)

// scrambled is text that has no order in i.
func scrambled(i int) string { return fmt.Sprintf("v%x", sha256.Sum224(fmt.Append(nil, i)))[:17] }

// sampleReads counts the provider's reads of sampled documents since the tap was last asked.
func sampleReads(w *acctest.Workspace) (n int) {
	requests, _ := w.Tap.Take()
	for _, request := range requests {
		if !request.Body.Lookup("projection", "record").IsZero() {
			n++
		}
	}
	return n
}

func TestKeyCheckRefusedAtValidate(t *testing.T) {
	declared := func(field, check string) string { return Collection(Key(field), "key_check = { "+check+" }") }
	RefusedAtValidate(t, map[string]Refusal{
		"date":             Refused(declared("a", `fields = { a = { type = "date" } }`), "Poor shard key for TESTDB.c: monotonic", `key = [{ field = "a", hashed = true }]`, `accept = { monotonic = "<why>" }`),
		"three faults":     Refused(declared("a", `fields = { a = { distinct_values = 4, top_value_share = 0.7 } }, queries = [["b"]]`), ": low_cardinality", ": hot_value", ": scatter_gather"),
		"array":            Refused(declared("a", `fields = { a = { type = "array" } }`), "Invalid shard key for TESTDB.c", "is an array"),
		"bad declarations": Refused(declared("a", `fields = { b = {} }, accept = { monotone = "x", float = " ", invalid = "x" }, queries = [[null]]`), `"b", which is not in the key`, `unknown rule "monotone"`, "float needs a reason", "cannot be accepted", "queries[0]"),
	})
}

func TestKeyCheckWithoutData(t *testing.T) {
	c := Parallel(t)
	w := c.Workspace().Write(Collection(Key("createdAt")))
	w.Run("validate")
	w.Fail("apply", "-auto-approve").Has("Poor shard key for TESTDB.c: monotonic", "its name is that of a time")

	c.Run("TESTDB", `{"create":"c","validator":{"$jsonSchema":{"properties":{"a":{"enum":["x","y"]}}}}}`)
	w.Write(Collection(Key("a"))).Fail("plan").Has("low_cardinality", "the $jsonSchema allows 2 values")

	w.Apply(Collection(Key("createdAt"), `key_check = { accept = { monotonic = "tiered by age" }, fields = { createdAt = { mutable = true } } }`)).
		Has("Doubtful shard key for TESTDB.c: mutable in createdAt").Lacks("every insert")
	acctest.Equal(t, c.Key(Coll), "{createdAt:1}")
}

func TestKeyCheckRefusesWhenTheSampleTimesOut(t *testing.T) {
	c := acctest.Shared(t)
	c.Admin(`{"enableSharding":"TESTDB","primaryShard":"shard1"}`)
	c.Insert(Coll, 20, Order)
	c.Set(c.Shards[1]).FailPoint("maxTimeAlwaysTimeOut", `"alwaysOn"`)
	w := c.Workspace()
	w.Write(Collection(Key("ref"))).Fail("plan").Has("Cannot check the data of TESTDB.c", "sample = false")
	w.Write(Collection(Key("ref"), "key_check = { sample = false }")).Run("plan").Has("1 to add")
}

func TestKeyCheckDataOverrulesNames(t *testing.T) {
	c := Parallel(t)
	c.Insert(Coll, 2000, func(i int) bson.D {
		return bson.D{{Key: "_id", Value: scrambled(i)}, {Key: "aid", Value: i}, {Key: "user", Value: scrambled(i % 2 * i)}}
	})
	w := c.Workspace()
	w.Write(Collection(Key("aid"), NoZones)).Fail("plan").Has("monotonic", "correlation 1.00 in 2,000 sampled documents")
	w.Write(Collection(Key("user"), NoZones)).Fail("plan").Has("hot_value", "holds 50%").Lacks(scrambled(0))

	w.Write(Collection(Key("aid"), NoZones, "key_check = { sample = false }")).Run("plan")
	acctest.Equal(t, sampleReads(w), 0)

	w.Write(Collection(Key("_id"), NoZones)).Run("plan", "-out=saved").Lacks("shard key for")
	acctest.Equal(t, sampleReads(w), 1)
	w.Run("apply", "saved")
	// Terraform's second plan and all the rounds of the apply share one.
	acctest.Equal(t, sampleReads(w), 1)
	acctest.Equal(t, c.Key(Coll), "{_id:1}")
	w.Settled()
}

func TestKeyCheckOffersTheFieldThatWasMeant(t *testing.T) {
	c := Parallel(t)
	c.Insert(Coll, 3000, func(i int) bson.D {
		return bson.D{{Key: "tenant_id", Value: scrambled(i % 400)}, {Key: "order_no", Value: i}}
	})
	w := c.Workspace()
	w.Write(Collection(Key("tenant_id", "oder_no"), NoZones)).Fail("plan").Has("absent_field", "key = "+Key("tenant_id", "order_no"))
	w.Write(Collection(Key("tenant_id", "oder_no"), NoZones, `key_check = { accept = { absent_field = "coming soon" } }`)).Run("plan").Has("1 to add")
}

func TestKeyCheckSparesAKeyInUseAndJudgesTheNext(t *testing.T) {
	c := Parallel(t)
	c.Admin(`{"shardCollection":"TESTDB.c","key":{"status":1}}`)
	c.Insert(Coll, 1000, func(i int) bson.D {
		return bson.D{{Key: "status", Value: i % 3}, {Key: "a", Value: i % 2}, {Key: "b", Value: -i}, {Key: "c", Value: scrambled(i)}}
	})
	w := c.Workspace().Write(Collection(Key("status")))
	w.Run("import", "mongoshard_collection.it", Coll)
	w.Settled()
	w.Apply(Collection(Key("status"), "force_destroy = true")).Lacks("Warning")
	acctest.Equal(t, sampleReads(w), 0)

	consent := "change_key_from = " + Key("status")
	w.Write(Collection(Key("status", "a"), consent)).Fail("plan").Has("low_cardinality", "6 distinct values")
	w.Write(Collection(Key("b"), consent)).Fail("plan").Has("b falls with every insert")
	w.Apply(Collection(Key("status", "c"), consent))
	acctest.Equal(t, c.Key(Coll), "{status:1,c:1}")
}

func TestKeyCheckOfATimeSeries(t *testing.T) {
	c := Parallel(t)
	c.Run("TESTDB", `{"create":"c","timeseries":{"timeField":"t","metaField":"m"}}`)
	c.Insert(Coll, 600, func(i int) bson.D {
		return bson.D{{Key: "t", Value: time.Unix(1.7e9+int64(i), 0)}, {Key: "m", Value: bson.D{{Key: "a", Value: i % 4}, {Key: "b", Value: scrambled(i)}}}}
	})
	series := `timeseries = { time_field = "t", meta_field = "m" }`
	w := c.Workspace()
	w.Write(Collection(Key("t"), series, NoZones)).Fail("plan").Has("monotonic", "key = "+Key("m.b"))
	w.Write(Collection(Key("m.a"), series, NoZones)).Fail("plan").Has("m.a has too few values (4 distinct values in 600")
	w.Apply(Collection(Key("m.b", "t"), series, NoZones))
	// From 9.0 the catalog has a time series under its own name.
	acctest.Equal(t, c.Key("TESTDB.system.buckets.c")+c.Key(Coll), "{meta.b:1,control.min.t:1}")
}

// loadedInTurn has 400 tenants one after another, and a value that fills only the middle 30%.
func loadedInTurn(n int, id func(i int) bson.E) func(int) bson.D {
	return func(i int) bson.D {
		middle := scrambled(i)
		if i >= n*35/100 && i < n*65/100 {
			middle = "common"
		}
		return bson.D{id(i), {Key: "tenant", Value: i * 400 / n}, {Key: "middle", Value: middle}, {Key: "n", Value: i}}
	}
}

func idFrom[T any](id func(int) T) func(int) bson.E {
	return func(i int) bson.E { return bson.E{Key: "_id", Value: id(i)} }
}

func TestKeyCheckSamplesAllOfABigCollectionRepeatably(t *testing.T) {
	c := Parallel(t)
	const n = 15_000
	ids := map[string]func(int) bson.E{
		"objectid":  idFrom(func(int) bson.ObjectID { return bson.NewObjectID() }),
		"clumped":   idFrom(func(i int) int64 { return int64(i) + int64(i/(n-500))<<50 }),
		"text":      idFrom(func(i int) string { return fmt.Sprintf("order-%07d", i) }),
		"clustered": idFrom(scrambled),
		"collated":  idFrom(func(i int) string { return []string{"a", "Z", "_"}[i%3] + scrambled(i)[1:] }),
		"compound":  idFrom(func(i int) bson.D { return bson.D{{Key: "a", Value: i / 9000}, {Key: "b", Value: i}} }),
		"mixed": func(i int) bson.E {
			if i%3 == 0 {
				return idFrom(scrambled)(i)
			}
			return bson.E{Key: "_id", Value: i}
		},
	}
	// A tenant's documents go to one shard together, which keeps the load quick.
	c.Admin(`{"shardCollection":"TESTDB.objectid","key":{"tenant":"hashed"}}`)
	c.Run("TESTDB", `{"create":"collated","collation":{"locale":"en","strength":2}}`, `{"create":"clustered","clusteredIndex":{"key":{"_id":1},"unique":true}}`)
	var config strings.Builder
	for name, id := range ids {
		c.Insert("TESTDB."+name, n, loadedInTurn(n, id))
		config.WriteString(analyses("TESTDB."+name, map[string]string{name: Key("middle")}))
	}
	config.WriteString(analyses("TESTDB.objectid", map[string]string{"tenant": Key("tenant", "n")}))
	w := c.Workspace()
	// The empty plan that ends Apply shows that a new process measures exactly the same.
	w.Apply(config.String())
	results := analysisResults(t, w)
	for name := range ids {
		middle := results[name]
		if s := middle.Sample; s.TopValueShare < 0.27 || s.TopValueShare > 0.33 || s.Documents < 9000 || s.Documents > 10_200 {
			t.Errorf("%s: want a share near 0.3 of about 10,000 documents, got %+v", name, s)
		}
		acctest.Equal(t, strings.TrimSuffix(middle.summary(), " scatter_gather:warning"), "poor hot_value:error")
	}
	acctest.Equal(t, results["tenant"].summary(), "caution monotonic:warning")
}

func TestKeyCheckIgnoresTheOrderThatMigrationsLeave(t *testing.T) {
	c := Parallel(t)
	c.Admin(`{"enableSharding":"TESTDB","primaryShard":"shard0"}`, `{"shardCollection":"TESTDB.c","key":{"a":1}}`)
	c.Insert(Coll, 1000, func(i int) bson.D {
		return bson.D{{Key: "_id", Value: scrambled(i)}, {Key: "a", Value: i * 387 % 1000}}
	})
	for low := 0; low < 1000; low += 250 {
		acctest.Eventually(t, "the range has moved", func() bool {
			_, err := c.Try("admin", fmt.Sprintf(`{"moveRange":"TESTDB.c","min":{"a":%d},"max":{"a":%d},"toShard":"shard1"}`, low, low+250))
			return err == nil
		})
	}
	w := c.Workspace()
	w.Apply(analyses(Coll, map[string]string{"refined": Key("a", "_id")}))
	acctest.Equal(t, analysisResults(t, w)["refined"].summary(), "good")
}
