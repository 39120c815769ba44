//go:build !unit

package access_test

import (
	"fmt"
	"regexp"
	"testing"

	"go.mongodb.org/mongo-driver/v2/mongo/options"

	"github.com/mongoshard/terraform-provider-mongoshard/internal/testing/acctest"
	. "github.com/mongoshard/terraform-provider-mongoshard/internal/testing/fixture"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/testing/sandbox"
)

const fromEnvironment = `password_env = "APP_PASSWORD"`

func user(attributes ...string) string {
	return Block("user", append(attributes, `name = "app"`, `database = "TESTDB"`)...)
}

func logsIn(t *testing.T, uri, database, password string) bool {
	t.Helper()
	login := options.Credential{AuthSource: database, Username: "app", Password: password}
	return acctest.Connect(t, options.Client().ApplyURI(uri).SetAuth(login)).Ping(t.Context(), nil) == nil
}

// stored is a field of the user TESTDB.app, or "" if there is no such user.
func stored(c *acctest.Cluster, field string) string {
	if value := c.Run("TESTDB", `{"usersInfo":"app"}`).Lookup("users", "0", field); !value.IsZero() {
		return c.Text(value)
	}
	return ""
}

func TestUserLifecycle(t *testing.T) {
	c := Parallel(t)
	w := c.Workspace()
	config := ShowingCommands + user(fromEnvironment, `roles = [{ role = "readWrite" }, { role = "clusterMonitor", database = "admin" }]`)
	w.Write(config).Fail("plan").Has("is empty or not set")
	w.Write(user()).Fail("plan").Has("The user does not exist yet")

	w.Env = append(w.Env, "APP_PASSWORD="+AppPassword)
	w.Apply(config).Has(`"pwd":"(secret)"`).Lacks("vaxum")
	acctest.Equal(t, logsIn(t, c.URI(), c.DB, AppPassword), true)

	c.Run("TESTDB", `{"updateUser":"app","pwd":"by hand","mechanisms":["SCRAM-SHA-1"],"customData":{"team":"shop"},"roles":["dbOwner"]}`)
	c.Workspace().Write(user(`password_env = "TF_IN_AUTOMATION"`, `roles = [{ role = "dbOwner" }]`)).Fail("plan").Has("another password for this user", "terraform import")
	w.Apply(config).Has("The password of TESTDB.app will change", `"dbOwner"`).Lacks("vaxum")
	acctest.Equal(t, []bool{logsIn(t, c.URI(), c.DB, AppPassword), logsIn(t, c.URI(), c.DB, "by hand")}, []bool{true, false})
	acctest.Equal(t, []string{stored(c, "customData"), stored(c, "mechanisms")}, []string{"{team:shop}", "[SCRAM-SHA-1]"})

	w.Env = append(w.Env, "APP_PASSWORD="+ProxyPassword)
	w.Apply(config).Has("password_revision", "1 to change").Lacks("yomin")
	acctest.Equal(t, logsIn(t, c.URI(), c.DB, ProxyPassword), true)
	w.ReadFile("terraform.tfstate").Lacks("yomin", "vaxum")

	Imports(c.Workspace(), "user", "TESTDB.app").Has(`"clusterMonitor"`)
	w.Destroy()
	acctest.Equal(t, stored(c, "user"), "")
}

func TestUserWithWriteOnlyPassword(t *testing.T) {
	c := Parallel(t)
	w := c.Workspace().Write("variable \"secret\" {\nephemeral = true\n}\n" + user("password_wo = var.secret"))
	if !regexp.MustCompile(`v1\.(1[1-9]|[2-9]\d)`).MatchString(w.Run("version").Text) {
		w.Write(user(`password_wo = "x"`)).Fail("validate")
		return
	}
	for _, password := range []string{AppPassword, "Ⅸ pässword"} {
		w.Env = append(w.Env, "TF_VAR_secret="+password)
		w.Run("plan", "-out=saved").Lacks(password)
		w.Run("show", "-json", "saved").Has("password_revision").Lacks(password)
		w.Run("apply", "saved")
		w.Settled()
		acctest.Equal(t, logsIn(t, c.URI(), c.DB, password), true)
		w.ReadFile("terraform.tfstate").Lacks(password)
	}
	w.Destroy()
}

func TestShardLocalUser(t *testing.T) {
	c := Parallel(t)
	w := c.Workspace()
	w.Env = append(w.Env, "APP_PASSWORD="+AppPassword)
	w.Write(user(fromEnvironment, `shard = "nowhere"`)).Run("plan").Has("No shard named nowhere")
	w.Write(user(fromEnvironment, `roles = [{ role = "raed" }]`)).Run("plan").Has("No role named TESTDB.raed")

	w.Apply(Block("role", `shard = "shard1"`, `name = "local"`, `database = "TESTDB"`) +
		user(fromEnvironment, `shard = "shard1"`, "roles = [{ role = mongoshard_role.it.name }]")).Lacks("Warning")
	acctest.Equal(t, []bool{logsIn(t, c.Shards[1].URI(), c.DB, AppPassword), logsIn(t, c.URI(), c.DB, AppPassword)}, []bool{true, false})
	listed := acctest.Read[map[string][]string](c.Workspace(), `data "mongoshard_cluster" "it" {}`, "data.mongoshard_cluster.it.import_ids")
	acctest.Equal(t, Tally(listed["mongoshard_user"])["shard1/"+c.DB+".app"]+Tally(listed["mongoshard_role"])["shard1/"+c.DB+".local"], 2)
	Imports(c.Workspace(), "user", "shard1/TESTDB.app").Has(`shard = "shard1"`)
	w.Destroy()
	acctest.Equal(t, logsIn(t, c.Shards[1].URI(), c.DB, AppPassword), false)
}

func TestProviderNeverShutsItselfOut(t *testing.T) {
	t.Parallel()
	s := acctest.StartSetWith(t, sandbox.Options{Secured: true, Unencrypted: true})
	s.Admin(`{"createRole":"operator","privileges":[],"roles":["clusterManager","userAdminAnyDatabase"]}`)
	s.Admin(CreateUser("terraform", MainPassword, `"operator","backup"`))
	w := s.Workspace()
	w.Env = append(w.Env, "MONGODB_USERNAME=terraform", "MONGODB_PASSWORD="+MainPassword, "APP_PASSWORD="+AppPassword)
	config := func(inherited, held, variable string) string {
		return Block("role", `name = "operator"`, "roles = [for r in ["+inherited+"] : { role = r }]") +
			Block("user", `name = "terraform"`, "roles = [for r in ["+held+"] : { role = r }]", fmt.Sprintf("password_env = %q", variable))
	}
	const both, refused = `"clusterManager", "userAdminAnyDatabase"`, "The provider would shut itself out"
	w.Apply(config(both, `"operator", "backup"`, "MONGODB_PASSWORD"))

	w.Write(config(both, `"operator", "backup"`, "APP_PASSWORD")).Fail("plan").Has(refused, "the password here is another")
	w.Write(config(both, `"backup"`, "MONGODB_PASSWORD")).Fail("plan").Has(refused, "would lose the action")
	w.Write(config(`"clusterManager"`, `"operator", "backup"`, "MONGODB_PASSWORD")).Fail("plan").Has(refused)
	w.Write(config(both, `"operator", "backup"`, "MONGODB_PASSWORD")).Fail("plan", "-destroy").Has(refused, "terraform state rm")

	// What it does not need may go, and so may what it has twice.
	w.Apply(config(both, `"root"`, "MONGODB_PASSWORD"))
	w.Apply(config(`"clusterManager"`, `"clusterManager", "clusterMonitor", "hostManager", "dbAdminAnyDatabase", "readAnyDatabase", "userAdminAnyDatabase"`, "MONGODB_PASSWORD"))
	acctest.Equal(t, s.Admin(`{"usersInfo":"terraform"}`).Lookup("users", "0", "roles", "5").IsZero(), false)
}

func TestUserRefusedAtValidate(t *testing.T) {
	RefusedAtValidate(t, map[string]Refusal{
		"password for a name": Refused(user(`password_env = "hunter 2"`), "not the password"),
		"external password":   Refused(Block("user", `name = "CN=a"`, `database = "$external"`, fromEnvironment), "has no password"),
		"external role":       Refused(Block("user", `name = "CN=a"`, `database = "$external"`, `roles = [{ role = "read" }]`), "name the database of each"),
		"namespace":           Refused(Block("user", `name = "a"`, `database = "shop.orders"`), "must be a database's name"),
		"config servers":      Refused(user(`shard = "config"`), "Omit shard"),
	})
}
