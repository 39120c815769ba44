//go:build !unit

package provider_test

import (
	"go.mongodb.org/mongo-driver/v2/mongo/options"

	"github.com/mongoshard/terraform-provider-mongoshard/internal/testing/acctest"
	. "github.com/mongoshard/terraform-provider-mongoshard/internal/testing/fixture"
)

// operationsWork gives the configuration that it has tried.
func operationsWork(s Secured) string {
	const namespace = `namespace = "TESTDB.c"`
	s.Run("TESTDB", `{"dropDatabase":1}`)
	s.Set(s.Config).Admin(`{"refreshLogicalSessionCacheNow":1}`)
	s.Admin(`{"balancerStop":1}`)
	Lopsided(s.Cluster, `{"a":1}`, 300, Numbered)
	w := s.Workspace(MainLogin, ShardLogin, ClientTLS)
	config := Shard("shard0", s.Shards[0].Seed(), "draining = true") + Block("rebalance", "depends_on = [mongoshard_shard.shard0]") +
		Block("compact", namespace) + Block("flush_router_config") +
		Block("balancer", `window = { start = "1:00", stop = "2:00", time_zone = "UTC" }`) +
		Block("await_balance", namespace, "depends_on = [mongoshard_rebalance.it]")
	w.Apply(config).Has("config.system.sessions is left to the balancer")
	acctest.Equal(s.T, s.Count("config.chunks", `{"shard":"shard0","min.a":{"$exists":true}}`), 0)

	// Nothing had enough to gain, so the command itself is tried here.
	member := options.Client().ApplyURI(s.Shards[0].Members[0].URI()).SetTLSConfig(s.Security.TLS).
		SetAuth(options.Credential{Username: "members", Password: ShardPassword})
	acctest.Must(s.T, acctest.Connect(s.T, member).Database(s.Expand("TESTDB")).RunCommand(s.T.Context(), s.Document(`{"compact":"c","force":true}`)).Err())
	return config
}
