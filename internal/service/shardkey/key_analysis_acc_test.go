//go:build !unit

package shardkey_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"
	"time"

	"go.mongodb.org/mongo-driver/v2/bson"

	"github.com/mongoshard/terraform-provider-mongoshard/internal/testing/acctest"
	. "github.com/mongoshard/terraform-provider-mongoshard/internal/testing/fixture"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/testing/sandbox"
)

// analysis writes a data source, and an output of the same name.
func analysis(name string, attributes ...string) string {
	return fmt.Sprintf("data \"mongoshard_key_analysis\" %q {\n%s\n}\noutput %[1]q { value = data.mongoshard_key_analysis.%[1]s }\n", name, strings.Join(attributes, "\n"))
}

func analyses(namespace string, keys map[string]string) (config string) {
	for name, shardKey := range keys {
		config += analysis(name, fmt.Sprintf("namespace = %q", namespace), "key = "+shardKey)
	}
	return config
}

type analysisResult struct {
	Verdict   string
	Findings  []struct{ Rule, Severity string }
	Scorecard map[string]string
	Sample    *struct {
		Documents     int
		TopValueShare float64 `json:"top_value_share"`
	}
	Forecast map[string]any
	Routing  map[string]map[string]float64
}

func (r analysisResult) summary() string {
	text := r.Verdict
	for _, finding := range r.Findings {
		text += " " + finding.Rule + ":" + finding.Severity
	}
	return text
}

func analysisResults(t *testing.T, w *acctest.Workspace) map[string]analysisResult {
	t.Helper()
	var state struct {
		Outputs map[string]struct{ Value analysisResult }
	}
	acctest.Must(t, json.Unmarshal([]byte(w.ReadFile("terraform.tfstate").Text), &state))
	results := make(map[string]analysisResult)
	for name, output := range state.Outputs {
		results[name] = output.Value
	}
	return results
}

func TestKeyAnalysisNeedsNoCluster(t *testing.T) {
	t.Parallel()
	w := acctest.Wrap(t, nil).Workspace()
	w.Apply(analysis("time", "key = "+Key("created_at")) +
		analysis("suggested", "key = data.mongoshard_key_analysis.time.suggested_keys[0]") +
		analysis("blank", "key = "+Key("a"), `fields = { a = { type = "string" } }`) +
		analysis("malformed", "key = "+Key("a:hashed", "b:hashed")) +
		analysis("tenant", "key = "+Key("tenant_id", "_id"), `queries = [["tenant_id"], ["email"]]`, "fields = { tenant_id = { distinct_values = 5000 } }"))
	results := analysisResults(t, w)
	acctest.Equal(t, results["time"].summary(), "poor monotonic:error")
	acctest.Equal(t, results["suggested"].summary(), "good")
	acctest.Equal(t, results["blank"].summary(), "unknown")
	acctest.Equal(t, results["malformed"].summary(), "invalid invalid:error")
	acctest.Equal(t, results["tenant"].summary(), "caution scatter_gather:warning")
	acctest.Equal(t, results["tenant"].Scorecard, map[string]string{
		"cardinality": "good", "write_distribution": "unknown", "query_isolation": "caution", "reliability": "caution", "index_locality": "good",
	})

	w.Write(analysis("it", "key = "+Key("a"), "fields = { b = {} }")).Fail("validate").Has("not in the key")
	w.Write(`resource "terraform_data" "cluster" {}
		provider "mongoshard" { uri = terraform_data.cluster.id }
		` + analyses(Coll, map[string]string{"it": Key("a")})).Fail("plan").Has("The cluster is not known yet")
}

func TestKeyAnalysisFindsFaultsInData(t *testing.T) {
	c := Parallel(t)
	c.Insert(Coll, 1500, func(i int) bson.D {
		at := time.Unix(1.7e9+int64(i)*60, 0)
		document := bson.D{
			{Key: "rough", Value: i + i*786%200}, {Key: "prefixed", Value: at.UTC().Format(time.RFC3339) + scrambled(i)},
			{Key: "few", Value: scrambled(i % 7)}, {Key: "fraction", Value: float64(i*387%1500) + 0.5},
			{Key: "big", Value: strings.Repeat(scrambled(i), 40)}, {Key: "status", Value: scrambled(i)},
		}
		if i%2 == 0 {
			document = append(document, bson.E{Key: "sparse", Value: scrambled(i)})
		}
		return document
	})
	c.Add(Coll, `{"outer":[{"inner":1}]}`)
	want := map[string]string{
		"_id": "poor monotonic:error", "_id:hashed": "good", "rough": "poor monotonic:error", "prefixed": "poor monotonic:error",
		"few": "poor low_cardinality:error", "sparse": "poor hot_value:error", "fraction:hashed": "poor float:error",
		"big": "caution oversized:warning", "status": "good", "outer.inner": "invalid invalid:error", "$where": "invalid invalid:error",
	}
	label := strings.NewReplacer(":", "_", ".", "_", "$", "").Replace
	keys := make(map[string]string)
	for field := range want {
		keys[label(field)] = Key(field)
	}
	w := c.Workspace()
	w.Apply(analyses(Coll, keys))
	acctest.Equal(t, w.Writes(), nil)
	results, got := analysisResults(t, w), make(map[string]string)
	for field := range want {
		got[field] = results[label(field)].summary()
	}
	acctest.Equal(t, got, want)
	w.ReadFile("terraform.tfstate").Lacks(scrambled(1))
}

func TestKeyAnalysisUnderACollation(t *testing.T) {
	c := Parallel(t)
	c.Run("TESTDB", `{"create":"c","collation":{"locale":"en","strength":2}}`)
	c.Insert(Coll, 600, func(i int) bson.D { return bson.D{{Key: "email", Value: scrambled(i)}} })
	w := c.Workspace()
	w.Apply(analysis("it", `namespace = "TESTDB.c"`, "key = "+Key("email"), `queries = [["email"]]`))
	result := analysisResults(t, w)["it"]
	acctest.Equal(t, []any{result.summary(), result.Scorecard["query_isolation"], result.Forecast["single_shard_query_share"]}, []any{"poor scatter_gather:error", "poor", 0.0})
}

func TestKeyAnalysisRoutesSampledQueries(t *testing.T) {
	t.Parallel()
	c := acctest.Start(t, sandbox.Options{Shards: 1})
	c.Insert(Coll, 2000, func(i int) bson.D {
		return bson.D{{Key: "a", Value: scrambled(i)}, {Key: "b", Value: scrambled(-i)}, {Key: "few", Value: i % 3}}
	})
	var config string
	for _, field := range []string{"a", "b", "few"} {
		config += analysis(field, `namespace = "TESTDB.c"`, "key = "+Key(field), "analyze_queries = true")
	}
	w := c.Workspace().Write(config)
	if !c.AtLeast(7, 0) {
		w.Fail("plan").Has("needs MongoDB 7.0.0 or later")
		return
	}
	acctest.Must(t, c.Shards[0].Client.Database("admin").RunCommand(t.Context(), c.Document(`{"setParameter":1,"queryAnalysisWriterIntervalSecs":1}`)).Err())
	c.Admin(`{"configureQueryAnalyzer":"TESTDB.c","mode":"full","samplesPerSecond":50}`)
	acctest.Eventually(t, "the server has stored a query", func() bool {
		c.Find(Coll, fmt.Sprintf(`{"a":%q}`, scrambled(1)), `{}`)
		return c.Admin(`{"aggregate":1,"pipeline":[{"$listSampledQueries":{}}],"cursor":{}}`).Lookup("cursor", "firstBatch", "0").Type != 0
	})
	c.Admin(`{"configureQueryAnalyzer":"TESTDB.c","mode":"off"}`)
	w.Run("apply", "-auto-approve")
	results := analysisResults(t, w)
	if a, b := results["a"].Routing["reads"], results["b"].Routing["reads"]; a["sampled"] == 0 || a["single_shard"] == 0 || b["scatter_gather"] != 1 {
		t.Errorf("reads on a should be routed by a only: got %v under a and %v under b", a, b)
	}
	acctest.Equal(t, results["few"].Routing, nil)
	acctest.Equal(t, advise(w, Coll).Summary, "Shard on { a: 1 }. Data and writes spread evenly, and a routes 100% of the server's sampled queries.")
}
