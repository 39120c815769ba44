//go:build !unit

package shardkey_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"go.mongodb.org/mongo-driver/v2/bson"

	"github.com/mongoshard/terraform-provider-mongoshard/internal/keyspace"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/mongo"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/testing/acctest"
	. "github.com/mongoshard/terraform-provider-mongoshard/internal/testing/fixture"
)

type adviceResult struct {
	Best       keyResult
	Summary    string
	Notes      []string
	Chart      string
	Candidates []candidateResult
}

type candidateResult struct {
	Key             keyResult
	Present         bool
	Verdict, Reason string
	Forecast        struct {
		Writes  float64  `json:"busiest_write_share"`
		Data    float64  `json:"busiest_data_share"`
		Largest float64  `json:"largest_value_bytes"`
		Queries *float64 `json:"single_shard_query_share"`
	}
}

type keyResult []struct {
	Field  string
	Hashed bool
}

func (r keyResult) key() (key keyspace.Key) {
	for _, field := range r {
		key = append(key, keyspace.Field{Name: field.Field, Hashed: field.Hashed})
	}
	return key
}

func adviceFor(namespace string, attributes ...string) string {
	return fmt.Sprintf("data \"mongoshard_key_advice\" \"it\" {\nnamespace = %q\n%s\n}\n", namespace, strings.Join(attributes, "\n"))
}

func advise(w *acctest.Workspace, namespace string, attributes ...string) adviceResult {
	return acctest.Read[adviceResult](w, adviceFor(namespace, attributes...), "data.mongoshard_key_advice.it")
}

func TestKeyAdviceRefusedAtValidate(t *testing.T) {
	RefusedAtValidate(t, map[string]Refusal{
		"everything": Refused(adviceFor("c", `prefix = ["a", "a"]`, `queries = [["$where"]]`, "shards = 0"), "is not a namespace", "in the key twice", "queries[0]", "between 1 and 1000"),
	})
}

func TestKeyAdviceFromDocumentsAndIndexes(t *testing.T) {
	c := Parallel(t)
	c.Insert(Coll, 3000, func(i int) bson.D {
		deep := mongo.Doc("w", mongo.Doc("x", mongo.Doc("y", mongo.Doc("z", i))))
		return bson.D{
			{Key: "n", Value: i}, {Key: "o", Value: bson.D{{Key: "p", Value: scrambled(i * 787 % 1000)}, {Key: "list", Value: bson.A{i}}}},
			{Key: "q", Value: i * 787 % 3000}, {Key: "by_name", Value: mongo.Doc(scrambled(i%50), 1)}, {Key: "deep", Value: deep},
			{Key: "big", Value: strings.Repeat(scrambled(i), 100)},
		}
	})
	w := c.Workspace()
	advice := advise(w, Coll)
	acctest.Equal(t, advice.Best.key().String(), "{ o.p: 1 }")
	acctest.Equal(t, len(advice.Notes), 2)
	w.ReadFile("terraform.tfstate").Has("more than 4 levels deep", "No queries are known").Lacks(scrambled(1))

	c.Run("TESTDB", `{"createIndexes":"c","indexes":[{"key":{"q":1},"name":"q"},{"key":{"n":1},"name":"n"}]}`)
	for range 9 {
		c.Find(Coll, `{"n":1}`, `{}`)
	}
	c.Find(Coll, `{"q":1}`, `{}`)
	advice = advise(w, Coll)
	acctest.Equal(t, advice.Summary, "Shard on { n: hashed }. Data and writes spread evenly, and n routes 90% of the queries that the indexes serve.")
	acctest.Equal(t, w.Writes(), nil)

	w.Write(Collection(Key("_id"), NoZones)).Fail("plan").Has("monotonic", "The best key found: key = "+Key("n:hashed"), "Its forecast: the busiest of 3 shards holds 33.3%")
	w.Write(adviceFor(Coll)+Collection("data.mongoshard_key_advice.it.best", NoZones)).Run("apply", "-auto-approve")
	acctest.Equal(t, c.Key(Coll), "{n:hashed}")
	w.Settled()
}

func TestKeyAdviceShowsTheGainOverThePresentKey(t *testing.T) {
	c := Parallel(t)
	c.Admin(`{"shardCollection":"TESTDB.c","key":{"n":1}}`)
	c.Insert(Coll, 12_000, func(i int) bson.D {
		document := bson.D{{Key: "_id", Value: scrambled(i)}, {Key: "n", Value: i}, {Key: "a", Value: scrambled(i * 787 % 2000)}}
		for field := range 70 {
			document = append(document, bson.E{Key: fmt.Sprint("f", field), Value: true})
		}
		return document
	})
	advice := advise(c.Workspace(), Coll, `queries = [["a"]]`, "shards = 4")
	present := advice.Candidates[slices.IndexFunc(advice.Candidates, func(c candidateResult) bool { return c.Present })]
	acctest.Equal(t, []any{present.Verdict, present.Forecast.Writes, advice.Candidates[0].Forecast.Data}, []any{"poor", 1.0, 0.25})
	acctest.Equal(t, advice.Best.key().String(), "{ a: 1 }")
	acctest.Equal(t, advice.Notes, []string{"Only 64 fields were explored, the commonest and outermost. Name any other in queries."})
}

func TestKeyAdviceForATimeSeries(t *testing.T) {
	c := Parallel(t)
	for collection, sensors := range map[string]int{"many": 11_000, "few": 4} {
		c.Run("TESTDB", `{"create":"`+collection+`","timeseries":{"timeField":"t","metaField":"m"}}`)
		c.Insert("TESTDB."+collection, max(sensors, 1200), func(i int) bson.D {
			return bson.D{{Key: "t", Value: time.Unix(1.7e9+int64(i)*1800, 0)}, {Key: "m", Value: bson.D{{Key: "a", Value: i % 2}, {Key: "b", Value: scrambled(i % sensors)}}}}
		})
	}
	w := c.Workspace()
	acctest.Equal(t, advise(w, "TESTDB.many", `queries = [["m.b", "t"]]`).Best.key()[0].Name, "m.b")
	advice := advise(w, "TESTDB.few")
	if !strings.HasPrefix(advice.Summary, "No key is good") || !strings.Contains(advice.Summary, "on its meta field. Add to that a field") {
		t.Errorf("%s\n%s", advice.Summary, advice.Chart)
	}
}

func TestHashIsTheServers(t *testing.T) {
	c := Parallel(t)
	c.Add(Coll, `{"v":1}`, `{"v":-2.9}`, `{"v":{"$numberDecimal":"7.5"}}`, `{"v":"é"}`, `{"v":null}`, `{"v":true}`, `{"v":{"$date":"2020-01-01T00:00:00Z"}}`,
		`{"v":{"$oid":"0123456789abcdef01234567"}}`, `{"v":{"$uuid":"01234567-89ab-4def-8123-456789abcdef"}}`, `{"v":{"a":1,"b":{"c":"x"}}}`)
	hashed := c.Run("TESTDB", `{"aggregate":"c","pipeline":[{"$set":{"hash":{"$toHashedIndexKey":"$v"}}}],"cursor":{}}`).Lookup("cursor", "firstBatch")
	documents, err := hashed.Array().Values()
	acctest.Must(t, err)
	acctest.Equal(t, len(documents), 10)
	for _, document := range documents {
		if value := document.Document().Lookup("v"); keyspace.Hash(value) != document.Document().Lookup("hash").Int64() {
			t.Errorf("%s has another hash on the server", value)
		}
	}
}
