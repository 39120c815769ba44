//go:build !unit

package insight_test

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"go.mongodb.org/mongo-driver/v2/bson"

	"github.com/mongoshard/terraform-provider-mongoshard/internal/testing/acctest"
	. "github.com/mongoshard/terraform-provider-mongoshard/internal/testing/fixture"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/testing/sandbox"
)

type cluster struct {
	FCV         string `json:"feature_compatibility_version"`
	Collections []collection
	Unsharded   []collection `json:"unsharded_collections"`
	Operations  []operation
	Omissions   []string `json:"import_omissions"`
	Findings    []struct{ Rule, Severity, Message string }
}

type collection struct {
	Namespace, Shard string
	Documents        *int
}

type operation struct{ Kind, Subject, Progress, Reason string }

func readCluster(w *acctest.Workspace) cluster {
	return acctest.Read[cluster](w, `data "mongoshard_cluster" "it" {}`, "data.mongoshard_cluster.it")
}

// byRule maps "severity rule" to the messages.
func (c cluster) byRule() map[string][]string {
	found := make(map[string][]string)
	for _, f := range c.Findings {
		found[f.Severity+" "+f.Rule] = append(found[f.Severity+" "+f.Rule], f.Message)
	}
	return found
}

// unusual leaves out what any small cluster on one machine has.
func (c cluster) unusual() map[string][]string {
	found := c.byRule()
	for _, rule := range []string{"config_servers_on_one_host", "few_members", "single_mongos"} {
		delete(found, "warning "+rule)
	}
	return found
}

// takeFindings checks that each finding came once and names its subject, and removes it from found.
func takeFindings(t *testing.T, found map[string][]string, subjects map[string]string) {
	t.Helper()
	for finding, subject := range subjects {
		if len(found[finding]) != 1 || !strings.Contains(found[finding][0], subject) {
			t.Errorf("%s should name %q once, in %q", finding, subject, found[finding])
		}
		delete(found, finding)
	}
}

func bulky(i int) bson.D {
	return bson.D{{Key: "a", Value: i}, {Key: "filler", Value: strings.Repeat("x", 1000)}}
}

func TestClusterFindings(t *testing.T) {
	t.Parallel()
	c := acctest.Start(t, sandbox.Options{Shards: 2, ShardMembers: []int{3}})
	c.Admin(`{"enableSharding":"TESTDB","primaryShard":"shard1"}`, `{"shardCollection":"TESTDB.c","key":{"a":1}}`, `{"shardCollection":"TESTDB.h","key":{"a":"hashed"}}`)
	w := c.Workspace()
	found := FindingsOf(w)
	always := []string{"warning config_servers_on_one_host", "warning few_members"}
	acctest.Equal(t, slices.Sorted(maps.Keys(found)), append(always, "warning single_mongos"))
	acctest.Equal(t, len(found["warning few_members"]), 2)
	w.Run("plan", "-detailed-exitcode")

	c.Admin(`{"balancerStop":1}`, `{"configureCollectionBalancing":"TESTDB.c","chunkSize":1}`,
		`{"addShardToZone":"shard0","zone":"EU"}`, `{"updateZoneKeyRange":"TESTDB.h","min":{"a":{"$minKey":1}},"max":{"a":{"$maxKey":1}},"zone":"EU"}`)
	c.Insert(Coll, 4000, bulky)
	c.Run("TESTDB", `{"dropIndexes":"h","index":"a_hashed"}`)
	c.Run("config",
		`{"update":"collections","updates":[{"q":{"_id":"TESTDB.c"},"u":{"$set":{"noBalance":true}}}]}`,
		`{"update":"chunks","updates":[{"q":{"min.a":{"$minKey":1},"max.a":{"$maxKey":1}},"u":{"$set":{"jumbo":true}}}]}`,
		// No other release can join this cluster, so only the trace of one is made.
		`{"update":"mongos","updates":[{"q":{"_id":"second:27017"},"u":{"$set":{"mongoVersion":"5.0.0","up":{"$numberLong":"1"},"waiting":true},"$currentDate":{"ping":true}},"upsert":true}]}`)
	StoreSetting(c, "balancer", `{"activeWindow":{"start":"9am","stop":"5:00"}}`)
	set := c.Set(c.Shards[0])
	_, secondaries := set.Roles()
	set.Reconfigure(secondaries[0].Host, `{"priority":0,"tags":{"use":"reports"}}`)
	fragment(t, c, c.Shards[0])

	found = FindingsOf(w)
	takeFindings(t, found, map[string]string{
		"error broken_balancer_settings": "9am", "error misplaced_chunks": c.DB + ".h", "error missing_shard_key_index": c.DB + ".h",
		"warning balancer_stopped": "enabled = true", "warning jumbo_chunks": c.DB + ".c", "warning lopsided_data": "on shard1 and 0 B on shard0",
		"warning mixed_versions": "5.0.0 (second:27017)", "warning partial_reporting_tag": "member of shard1",
		"warning paused_collection": c.DB + ".c", "warning hot_shard_key": "100% of new documents", "warning reclaimable_space": "step_down = true",
	})
	acctest.Equal(t, slices.Sorted(maps.Keys(found)), always)
	acctest.Equal(t, w.Writes(), nil)

	c.Workspace().Apply(Block("compact", `namespace = "audit.logs"`, "step_down = true"))
	acctest.Equal(t, FindingsOf(w)["warning reclaimable_space"], nil)
}

// fragment deletes all but the end of a collection's file, which then cannot shrink.
func fragment(t *testing.T, c *acctest.Cluster, shard *sandbox.ReplicaSet) {
	t.Helper()
	c.Admin(`{"enableSharding":"audit","primaryShard":"` + shard.Name + `"}`)
	c.Run("audit", `{"create":"logs","storageEngine":{"wiredTiger":{"configString":"block_compressor=none"}}}`)
	for i := range 3 {
		c.Insert("audit.logs", 100, func(j int) bson.D {
			return bson.D{{Key: "_id", Value: 100*i + j}, {Key: "filler", Value: strings.Repeat("x", 100_000)}}
		})
		c.Set(shard).Admin(`{"fsync":1}`)
	}
	c.Run("audit", `{"delete":"logs","deletes":[{"q":{"_id":{"$lt":290}},"limit":0}]}`)
	acctest.Eventually(t, "a checkpoint has freed the space", func() bool {
		c.Set(shard).Admin(`{"fsync":1}`)
		stats, err := shard.Client.Database("audit").RunCommand(t.Context(), c.Document(`{"dbStats":1,"freeStorage":1}`)).Raw()
		return err == nil && stats.Lookup("freeStorageSize").AsInt64() > 20<<20
	})
}

func TestClusterFindsServersThatAreDown(t *testing.T) {
	t.Parallel()
	c := acctest.Start(t, sandbox.Options{Shards: 2, ShardMembers: []int{3}})
	c.Admin(`{"enableSharding":"TESTDB","primaryShard":"shard1"}`, `{"shardCollection":"TESTDB.c","key":{"a":1}}`)
	c.Admin(`{"enableSharding":"up","primaryShard":"shard0"}`, `{"shardCollection":"up.c","key":{"a":1}}`)
	c.Insert("up.c", 10, bulky)
	set := c.Set(c.Shards[0])
	_, secondaries := set.Roles()
	secondaries[0].Kill()
	c.Shards[1].Members[0].Kill()
	acctest.Eventually(t, "the primary misses the member", func() bool { return set.State(secondaries[0].Host) != "SECONDARY" })
	w := c.Workspace()
	found := readCluster(w)
	takeFindings(t, found.byRule(), map[string]string{"error server_down": "shard1", "warning server_down": secondaries[0].Host})
	acctest.Equal(t, found.Collections, []collection{{Namespace: c.DB + ".c"}, {Namespace: "up.c", Documents: new(10)}})
	page := acctest.Read[string](w, reportSource(""), "data.mongoshard_report.it.markdown")
	if !strings.Contains(page, "`shard1`, down") || !strings.Contains(page, "10 documents") {
		t.Error(page)
	}

	acctest.Must(t, c.Shards[1].Members[0].Start(t.Context()))
	acctest.Must(t, secondaries[0].Start(t.Context()))
	acctest.Eventually(t, "the findings are gone", func() bool { return len(readCluster(w).unusual()) == 0 })
}

func TestClusterSaysWhatItCouldNotCheck(t *testing.T) {
	t.Parallel()
	c := acctest.Start(t, sandbox.Options{Shards: 1, Secured: true})
	c.Admin(`{"shardCollection":"TESTDB.c","key":{"a":1}}`, CreateUser("terraform", MainPassword, `"clusterManager"`))
	found := FindingsOf(Secured{Cluster: c, T: t}.Workspace(MainLogin, ClientTLS))
	for finding, reason := range map[string]string{
		"few_members": "shard-local user", "lopsided_data": "clusterMonitor", "missing_shard_key_index": "dbAdmin", "reclaimable_space": "clusterMonitor",
	} {
		if messages := fmt.Sprint(found["unchecked "+finding]); !strings.Contains(messages, reason) {
			t.Errorf("%s should be unchecked for want of %s: %v", finding, reason, found)
		}
	}
	c.Admin(`{"grantRolesToUser":"terraform","roles":["clusterMonitor"]}`)
	monitored := readCluster(Secured{Cluster: c, T: t}.Workspace(MainLogin, ClientTLS))
	if monitored.FCV == "" {
		t.Error("clusterMonitor should be enough to read the feature compatibility version")
	}
	if !strings.Contains(fmt.Sprint(monitored.Omissions), "shard-local user") {
		t.Errorf("the shard's members should be named as left out of the imports: %q", monitored.Omissions)
	}
}
