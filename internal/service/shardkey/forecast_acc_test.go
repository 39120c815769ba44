//go:build !unit

package shardkey_test

import (
	"cmp"
	"encoding/json"
	"flag"
	"fmt"
	"maps"
	"math"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"go.mongodb.org/mongo-driver/v2/bson"

	"github.com/mongoshard/terraform-provider-mongoshard/internal/keyspace"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/mongo"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/testing/acctest"
	. "github.com/mongoshard/terraform-provider-mongoshard/internal/testing/fixture"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/testing/sandbox"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/testing/workload"
)

var balanced = flag.String("balanced", "", "check the forecast on the workloads that match, with 30 MB of each spread by the balancer")

// The documents that the advice sees, and those that come after the collection has been spread.
const (
	seen   = 20_000
	unseen = 2000
)

func TestForecastComesTrue(t *testing.T) {
	c := Parallel(t)
	if *balanced != "" {
		c = acctest.Start(t, sandbox.Options{Shards: 3})
		StoreSetting(c, "chunksize", `{"value":1}`)
	}
	w := c.Workspace()
	for _, load := range workload.All {
		document := load.Document
		if !regexp.MustCompile(cmp.Or(*balanced, "hot_tenant|counter$|logs")).MatchString(load.Name) {
			continue
		}
		if *balanced != "" {
			document = func(i int) bson.D { return append(load.Document(i), bson.E{Key: "padding", Value: make([]byte, 1400)}) }
		}
		source := "TESTDB." + load.Name
		c.Insert(source, seen, document)
		queries, _ := json.Marshal(load.Queries)
		prefix, _ := json.Marshal(load.Prefix)
		advice := advise(w, source, "queries = "+string(queries), "prefix = "+string(prefix))
		// With more chunks to spread, a big tenant may call for a hashed _id after its own.
		if got := advice.Best.key().String(); got != load.Best && got != strings.Replace(load.Best, "_id: 1", "_id: hashed", 1) {
			t.Errorf("%s: want %s first:\n%s", load.Name, load.Best, advice.Chart)
		}
		// The padding would always come last, and is too easy to forecast.
		advice.Candidates = slices.DeleteFunc(advice.Candidates, func(c candidateResult) bool { return c.Key.key().Index("padding") >= 0 })
		for i, candidate := range []candidateResult{advice.Candidates[0], advice.Candidates[len(advice.Candidates)-1]} {
			target, key := fmt.Sprint(source, i), candidate.Key.key()
			if *balanced != "" {
				spreadByBalancer(t, c, target, key, document)
			} else {
				spreadByQuantiles(t, c, source, target, key, document)
			}
			before := c.Held(target, `{}`)
			c.Insert(target, unseen, func(i int) bson.D { return append(document(seen+i), bson.E{Key: "unseen", Value: true}) })
			writes, data := busiest(c.Held(target, `{"unseen":true}`)), busiest(before)
			report := t.Logf
			if math.Abs(writes-candidate.Forecast.Writes) > 0.1 || math.Abs(data-candidate.Forecast.Data) > 0.1 {
				report = t.Errorf
			}
			report("%-15s %-22s writes %.2f, forecast %.2f; data %.2f, forecast %.2f", load.Name, key, writes, candidate.Forecast.Writes, data, candidate.Forecast.Data)
		}
	}
}

func busiest(held map[string]int) float64 {
	total := 0
	for _, n := range held {
		total += n
	}
	return float64(slices.Max(slices.Collect(maps.Values(held)))) / float64(total)
}

func send(t *testing.T, c *acctest.Cluster, command bson.D) {
	t.Helper()
	text, err := bson.MarshalExtJSON(command, true, false)
	acctest.Must(t, err)
	c.Admin(string(text))
}

// spreadByQuantiles gives each shard one of the ranges that the server finds to be even.
func spreadByQuantiles(t *testing.T, c *acctest.Cluster, source, target string, key keyspace.Key, document func(int) bson.D) {
	t.Helper()
	var values bson.A
	for _, field := range key {
		if values = append(values, "$"+field.Name); field.Hashed {
			values[len(values)-1] = mongo.Doc("$toHashedIndexKey", "$"+field.Name)
		}
	}
	cursor, err := c.Collection(source).Aggregate(t.Context(), []bson.D{
		mongo.Doc("$set", mongo.Doc("key", values)),
		mongo.Doc("$bucketAuto", bson.D{{Key: "groupBy", Value: "$key"}, {Key: "buckets", Value: len(c.Shards)}}),
	})
	acctest.Must(t, err)
	var buckets []struct {
		ID struct{ Min, Max []bson.RawValue } `bson:"_id"`
	}
	acctest.Must(t, cursor.All(t.Context(), &buckets))
	everything := keyspace.PrefixRange(key, nil)
	buckets[0].ID.Min, buckets[len(buckets)-1].ID.Max = everything.Min, everything.Max
	for i, bucket := range buckets {
		zone := fmt.Sprint("TESTDB-", i)
		c.Admin(fmt.Sprintf(`{"addShardToZone":%q,"zone":%q}`, c.Shards[i].Name, zone))
		send(t, c, bson.D{
			{Key: "updateZoneKeyRange", Value: target}, {Key: "zone", Value: zone},
			{Key: "min", Value: keyspace.Bound(bucket.ID.Min).BSON(key)}, {Key: "max", Value: keyspace.Bound(bucket.ID.Max).BSON(key)},
		})
	}
	send(t, c, bson.D{{Key: "shardCollection", Value: target}, {Key: "key", Value: key.BSON()}})
	c.Insert(target, seen, document)
}

// spreadByBalancer shards a filled collection, and waits until the balancer has done what it can.
func spreadByBalancer(t *testing.T, c *acctest.Cluster, target string, key keyspace.Key, document func(int) bson.D) {
	t.Helper()
	c.Admin(`{"balancerStop":1}`)
	c.Insert(target, seen, document)
	pattern, err := bson.MarshalExtJSON(key.BSON(), false, false)
	acctest.Must(t, err)
	c.Run("TESTDB", fmt.Sprintf(`{"createIndexes":%q,"indexes":[{"key":%s,"name":"key"}]}`, c.Collection(target).Name(), pattern))
	// The forecast is for a collection that has been spread, and by default a jumbo chunk stays where it is.
	StoreSetting(c, "balancer", `{"_waitForDelete":true,"attemptToBalanceJumboChunks":true}`)
	c.Admin(fmt.Sprintf(`{"shardCollection":%q,"key":%s}`, target, pattern), `{"balancerStart":1}`)
	var chunks []string
	for changed := time.Now(); time.Since(changed) < 25*time.Second; time.Sleep(time.Second) {
		if c.Admin(fmt.Sprintf(`{"balancerCollectionStatus":%q}`, target)).Lookup("balancerCompliant").Boolean() {
			break
		}
		if now := c.Chunks(target); !slices.Equal(now, chunks) {
			chunks, changed = now, time.Now()
		}
	}
	c.Admin(`{"balancerStop":1}`)
	c.Run("config", fmt.Sprintf(`{"update":"collections","updates":[{"q":{"_id":%q},"u":{"$set":{"noBalance":true}}}]}`, target))
}
