//go:build !unit

package provider_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"go.mongodb.org/mongo-driver/v2/mongo/options"

	"github.com/mongoshard/terraform-provider-mongoshard/internal/testing/acctest"
	. "github.com/mongoshard/terraform-provider-mongoshard/internal/testing/fixture"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/testing/sandbox"
)

// staging is examples/environment on booted servers, with the localhost exception off.
func staging(t *testing.T, unencrypted bool) (*acctest.Cluster, *acctest.Workspace) {
	t.Helper()
	c := acctest.Start(t, sandbox.Options{Shards: 2, ShardMembers: []int{3, 2}, Secured: true, Unencrypted: unencrypted, Booted: true})
	eu, us := HostsOf(c.Shards[0].Members...), HostsOf(c.Shards[1].Members...)
	local := []string{
		"staging-mongos.example.com:27017", c.Router.Host, "staging-config.example.com:27019", c.Config.Members[0].Host,
		"staging-eu1-a.example.com:27018", eu[0], "staging-eu1-b.example.com:27018", eu[1], "staging-eu1-reports.example.com:27018", eu[2],
		"staging-us1.example.com:27018", us[0], "staging-us1-reports.example.com:27018", us[1],
		"eu1", "shard0", "us1", "shard1",
	}
	if unencrypted {
		local = append(local, `{ ca_file = "ca.pem", client_file = "client.pem" }`, "null")
	}
	w := c.Workspace().Example("environment", local...)
	w.WriteFile("terraform.tfvars", w.ReadFile("staging.tfvars").Text)
	w.WriteFile("ca.pem", c.Security.Authority.PEM)
	w.WriteFile("client.pem", c.Security.Client.PEM+c.Security.Client.KeyPEM)
	w.Env = []string{
		"MONGODB_PASSWORD=" + MainPassword, "MONGODB_SHARD_PASSWORD=" + ShardPassword, "MONGODB_KEYFILE=" + c.Security.Keyfile, "APP_PASSWORD=" + AppPassword,
	}
	return c, w
}

// servesTheShop checks the cluster as its application meets it.
func servesTheShop(t *testing.T, c *acctest.Cluster) {
	t.Helper()
	login := options.Client().ApplyURI(c.URI()).SetTLSConfig(c.Security.TLS).SetAuth(options.Credential{Username: "app", Password: AppPassword})
	orders := acctest.Connect(t, login).Database("shop").Collection("orders")
	for _, order := range []string{`{"region":"DE","customer_id":1}`, `{"region":"FR","customer_id":2}`, `{"region":"US","customer_id":3}`} {
		_, err := orders.InsertOne(t.Context(), c.Document(order))
		acctest.Must(t, err)
	}
	acctest.Equal(t, c.Held("shop.orders", `{"region":{"$ne":"US"}}`), Counts{"shard0": 2})
	acctest.Equal(t, c.Held("shop.orders", `{"region":"US"}`), Counts{"shard1": 1})
	acctest.Equal(t, len(c.Chunks("shop.orders")), 10)
	eu := c.Set(c.Shards[0])
	acctest.Equal(t, eu.Member(eu.Members[1].Host), OrdinaryMember)
	acctest.Equal(t, eu.Member(eu.Members[2].Host), "priority:0.0 votes:0 hidden:false secondaryDelaySecs:0 tags:{use:reporting}")
}

func TestEnvironment(t *testing.T) {
	t.Parallel()
	c, w := staging(t, false)
	secrets := slices.Concat(wordsOf(MainPassword, ShardPassword, AppPassword), strings.Fields(c.Security.Keyfile))
	w.WriteFile("provider_override.tf", ShowingCommands)
	w.Env = append(w.Env, "TF_LOG=TRACE", "TF_LOG_PATH=trace.log")

	w.Run("plan", "-out=saved").Lacks(secrets...).
		Has("The replica set config will be initiated", "login will be created in shard1", "with the keyfile", `{"replSetInitiate"`, "Checks against the cluster wait for apply")
	w.Run("show", "-json", "saved").Has("APP_PASSWORD").Lacks(secrets...)
	w.Run("apply", "saved").Lacks(secrets...)
	w.ReadFile("trace.log").Has("createUser").Lacks(secrets...)
	w.ReadFile("terraform.tfstate").Has("admin.app").Lacks(secrets...)
	servesTheShop(t, c)

	// From here on the keyfile is not needed, and makes up for no wrong password.
	w.Env = append(w.Env, "TF_LOG=", "TF_LOG_PATH=", "MONGODB_SHARD_PASSWORD="+ProxyPassword)
	w.Fail("plan").Has("Cannot log in to shard0", "shard_auth", "The set has users").Lacks(append(secrets, wordsOf(ProxyPassword)...)...)
	w.Env = append(w.Env, "MONGODB_SHARD_PASSWORD="+ShardPassword, "MONGODB_KEYFILE=")
	w.Settled()
}

func TestEnvironmentKilledAtEveryStep(t *testing.T) {
	t.Parallel()
	c, w := staging(t, true)
	w.TapMembers()
	acctest.Must(t, os.Rename(filepath.Join(w.Dir, "provider.tf"), filepath.Join(w.Dir, "provider_override.tf")))
	Includes(t, StepByStep(t, w, w.ReadFile("main.tf").Text),
		"replSetInitiate", "createUser", "setDefaultRWConcern", "addShard", "replSetReconfig", "shardCollection", "updateZoneKeyRange")
	servesTheShop(t, c)
}
