//go:build !unit

package provider_test

import (
	"regexp"
	"strings"
	"testing"

	"github.com/mongoshard/terraform-provider-mongoshard/internal/testing/acctest"
	. "github.com/mongoshard/terraform-provider-mongoshard/internal/testing/fixture"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/testing/sandbox"
)

// buildByHand uses every kind of thing that the provider manages, and counts them by resource.
func buildByHand(t *testing.T, c *acctest.Cluster) Counts {
	t.Helper()
	c.Admin(
		`{"balancerStop":1}`,
		`{"addShardToZone":"shard0","zone":"EU"}`, `{"addShardToZone":"shard1","zone":"US <west>"}`,
		`{"enableSharding":"shop","primaryShard":"shard1"}`,
		`{"shardCollection":"shop.orders","key":{"region":1,"_id":"hashed"}}`,
		`{"updateZoneKeyRange":"shop.orders","min":{"region":"DE","_id":{"$minKey":1}},"max":{"region":"DE","_id":{"$maxKey":1}},"zone":"EU"}`,
		`{"updateZoneKeyRange":"shop.orders","min":{"region":"R&D","_id":{"$numberLong":"4611686018427387905"}},"max":{"region":{"$maxKey":1}},"zone":"US <west>"}`,
		`{"configureCollectionBalancing":"shop.orders","chunkSize":32}`,
		`{"shardCollection":"shop.audit log","key":{"created_at":1},"unique":true}`,
		`{"updateZoneKeyRange":"shop.audit log","min":{"created_at":{"$minKey":1}},"max":{"created_at":{"$date":"2020-01-01T00:00:00Z"}},"zone":"EU"}`,
		`{"split":"shop.audit log","middle":{"created_at":{"$date":"1960-01-01T00:00:00Z"}}}`,
		`{"split":"shop.audit log","middle":{"created_at":{"$uuid":"3b241101-e2bb-4255-8caf-4136c566a962"}}}`,
		`{"split":"shop.audit log","middle":{"created_at":1.0}}`,
		`{"shardCollection":"shop.readings","key":{"m.site":1,"t":1},"timeseries":{"timeField":"t","metaField":"m"}}`,
		`{"updateZoneKeyRange":"shop.system.buckets.readings","min":{"meta.site":"a"},"max":{"meta.site":"b"},"zone":"EU"}`,
		`{"updateZoneKeyRange":"shop.later","min":{"a":{"$oid":"65a1b2c3d4e5f60718293a4b"}},"max":{"a":{"$maxKey":1}},"zone":"EU"}`,
	)
	c.Run("shop",
		`{"createIndexes":"orders","indexes":[{"key":{"email":1,"at":-1.0},"name":"by/email","partialFilterExpression":{"total":{"$gt":5},"kind":"x"}},{"key":{"note":"text"},"name":"words"}]}`,
		`{"createIndexes":"sessions","indexes":[{"key":{"seen":1},"name":"ttl","expireAfterSeconds":60.0,"hidden":true}]}`,
		`{"create":"users","collation":{"locale":"fr_CA","strength":2},"validator":{"$jsonSchema":{"required":["email"]}},"validationAction":"warn"}`,
		`{"createIndexes":"users","indexes":[{"key":{"email":1},"name":"email","unique":true},{"key":{"xy":"2d"},"name":"grid","bits":20,"collation":{"locale":"simple"}}]}`,
		`{"create":"active","viewOn":"users","pipeline":[]}`)
	// These two are as they are on purpose, and adoption must not repair them.
	c.Admin(`{"shardCollection":"shop.events","key":{"_id":"hashed"}}`)
	c.Run("shop", `{"dropIndexes":"events","index":"_id_hashed"}`)
	acctest.Must(t, c.Shards[1].Client.Database("shop").RunCommand(t.Context(), c.Document(`{"createIndexes":"events","indexes":[{"key":{"kind":1},"name":"local"}]}`)).Err())
	c.Run("config", `{"update":"collections","updates":[{"q":{"_id":"shop.audit log"},"u":{"$set":{"noBalance":true}}}]}`)
	StoreSetting(c, "balancer", `{"activeWindow":{"start":"1:00","stop":"5:30"},"_secondaryThrottle":{"w":"majority"},"_waitForDelete":false}`)
	StoreSetting(c, "chunksize", `{"value":64.0}`)
	set := c.Set(c.Shards[0])
	_, secondaries := set.Roles()
	set.Reconfigure(secondaries[0].Host, `{"priority":0,"hidden":true,"tags":{"use":"reports"}}`)

	made := Counts{"balancer": 1, "chunk_size": 2, "collection": 5, "database": 1, "index": 4, "reporting_member": 1, "shard": 2, "zone": 2, "zone_ranges": 4}
	made["replica_set"], made["feature_compatibility"] = 3, 1
	if c.AtLeast(7, 0) {
		c.Admin(`{"configureCollectionBalancing":"shop.audit log","enableAutoMerger":false}`)
		made["presplit"] = 1
	}
	// Newer servers give a time series an index of their own.
	made["index"] += len(c.Indexes("shop.readings")) - 1
	return made
}

func TestAdoption(t *testing.T) {
	t.Parallel()
	c := acctest.Start(t, sandbox.Options{Shards: 2, ShardMembers: []int{2}})
	made := buildByHand(t, c)
	adopt := func(w *acctest.Workspace) {
		generated := w.ReadFile("generated.tf").Has("EU_DE", "US_west_R", `prefix = "{\"region\":\"DE\"}"`)
		var kinds []string
		for _, match := range regexp.MustCompile(`resource "mongoshard_(\w+)"`).FindAllStringSubmatch(generated.Text, -1) {
			kinds = append(kinds, match[1])
		}
		acctest.Equal(t, Tally(kinds), made)
		w.Run("apply", "-auto-approve").Has("0 added, 0 changed, 0 destroyed")
		w.Settled()
		acctest.Equal(t, w.Writes(), nil)
	}

	lister := c.Workspace().Example("import-blocks")
	lister.Run("apply", "-auto-approve")
	w := c.Workspace().Write(lister.Output("import_blocks"))
	w.Run("plan", "-generate-config-out=generated.tf")
	adopt(w)

	if w = c.Workspace().Example("query"); w.HasActions() {
		w.Run("query", "-generate-config-out=generated.tf").Has("shop.events is left out", "shop.events/local is left out", "shop.users/grid is left out")
		adopt(w)
	}
}

func TestImportIDsThatAreRefused(t *testing.T) {
	c := Parallel(t)
	w := c.Workspace()
	for kind, refused := range map[string][2]string{
		"collection": {"shop", "database.collection"},
		"index":      {"shop.orders", "database.collection/name"},
		"balancer":   {"main", `the ID is "balancer"`},
	} {
		w.Write(strings.NewReplacer("KIND", kind, "ID", refused[0]).Replace("import {\nto = mongoshard_KIND.it\nid = \"ID\"\n}"))
		w.Fail("plan", "-generate-config-out="+kind+".out").Has(refused[1])
	}
}
