//go:build !unit

package provider_test

import (
	"context"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/hashicorp/terraform-plugin-framework/resource"
	"go.mongodb.org/mongo-driver/v2/bson"
	"go.mongodb.org/mongo-driver/v2/mongo/options"
	"golang.org/x/sync/semaphore"

	"github.com/mongoshard/terraform-provider-mongoshard/internal/catalog"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/mongo"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/plan"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/provider"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/testing/acctest"
	. "github.com/mongoshard/terraform-provider-mongoshard/internal/testing/fixture"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/testing/sandbox"
)

func TestSecuredCluster(t *testing.T) {
	t.Parallel()
	c := acctest.Start(t, sandbox.Options{Shards: 2, Spares: 1, ShardMembers: []int{2}, Secured: true})
	mainRoles, shardRoles, furtherRoles := rolesInGuide(t)
	c.Admin(CreateUser("terraform", MainPassword, mainRoles))
	c.Run("$external", fmt.Sprintf(`{"createUser":%q,"roles":[%s]}`, c.Security.Client.Subject(), mainRoles))
	for _, shard := range c.Shards[:2] {
		c.Set(shard).Admin(CreateUser("members", ShardPassword, shardRoles))
	}
	s := Secured{Cluster: c, T: t}
	tried := shardingWorks(s)
	timeSeriesWorks(s)
	optionsInTheURIWork(s)
	failedLoginsAreExplained(s)
	deniedCommandsNameTheirRole(s)
	everySetCanBeRead(s)
	unreadableDataIsSaidToBeUnchecked(s)
	tried += furtherRolesWork(s, furtherRoles)
	tried += operationsWork(s)
	guideCoversEveryResource(t, tried, mainRoles+furtherRoles)
}

// rolesInGuide reads the roles of the guide's three commands, so that it cannot go stale.
func rolesInGuide(t *testing.T) (main, shard, further string) {
	t.Helper()
	guide, err := os.ReadFile(filepath.Join(sandbox.Root(), "templates", "guides", "authentication-and-privileges.md.tmpl"))
	acctest.Must(t, err)
	lists := regexp.MustCompile(`(?s)roles: \[(.*?)\]`).FindAllStringSubmatch(string(guide), 3)
	return roleJSON(lists[0][1]), roleJSON(lists[1][1]), roleJSON(lists[2][1])
}

func guideCoversEveryResource(t *testing.T, tried, roles string) {
	t.Helper()
	for _, newResource := range provider.New("test")().Resources(t.Context()) {
		var metadata resource.MetadataResponse
		newResource().Metadata(t.Context(), resource.MetadataRequest{}, &metadata)
		if !strings.Contains(tried, `resource "`+metadata.TypeName+`"`) {
			t.Errorf("%s is not tried with the roles in the guide", metadata.TypeName)
		}
	}
	for _, definition := range provider.Definitions() {
		for _, role := range definition.NeededRoles() {
			if !regexp.MustCompile(`"` + role + `(AnyDatabase)?"`).MatchString(roles) {
				t.Errorf("%s needs the role %s, which the guide does not give", definition.TypeName(), role)
			}
			if !slices.Contains(catalog.ProviderRoles, role) && !slices.Contains(catalog.ProviderRoles, role+"AnyDatabase") {
				t.Errorf("%s needs the role %s, which the first login does not get", definition.TypeName(), role)
			}
		}
	}
}

func roleJSON(shell string) string {
	return strings.NewReplacer("role:", `"role":`, "db:", `"db":`, `"shop"`, `"TESTDB"`).Replace(shell)
}

func wordsOf(passwords ...string) []string {
	return regexp.MustCompile(`[a-z]+`).FindAllString(strings.Join(passwords, " "), -1)
}

func secrets(s Secured) []string {
	return append(wordsOf(MainPassword, ShardPassword, ProxyPassword, AppPassword), strings.Split(s.Security.Client.KeyPEM, "\n")[2])
}

// shardingWorks gives the configuration that it has tried.
func shardingWorks(s Secured) string {
	t, shard0 := s.T, s.Set(s.Shards[0])
	spare, proxy := shard0.Spare(), acctest.StartProxy(t, "tunnel", ProxyPassword)
	w := s.Workspace(MainLogin, ShardLogin, ClientTLS, "proxy_url = var.proxy_url", "show_commands = true")
	w.Env = append(w.Env, fmt.Sprintf("TF_VAR_proxy_url=socks5://%s@%s", url.UserPassword("tunnel", ProxyPassword), proxy.Address))
	s.Admin(`{"enableSharding":"TESTDB","primaryShard":"shard0"}`)
	s.Add(Coll, `{"region":"DE","n":1}`, `{"region":"US","n":2}`)
	primary, _ := shard0.Roles()

	config := strings.Join([]string{
		Shard("shard2", s.Shards[2].Seed(), `on_destroy = "drain"`, `drain_to = "shard1"`),
		Database("shard1", `move_from = "shard0"`),
		Collection(Key("region", "n"), "initial_zone_ranges = "+Ranges(France), `on_destroy = "drop"`, "force_destroy = true", "depends_on = [mongoshard_database.it, mongoshard_shard.shard2]"),
		Index("by_n", Key("n")),
		Block("presplit", OfCollection, `split_points = [for r in ["X", "Y"] : jsonencode({ region = r })]`, `shards = ["shard0", "shard1"]`),
		Zone("EU", "shard0"),
		ZoneRanges(`fr EU prefix = jsonencode({ region = "FR" })`),
		Block("balancer", "balance_jumbo_chunks = true"),
		Block("chunk_size", "namespace = mongoshard_collection.it.namespace", "size_mb = 32"),
		Member("former", primary.Host, `shard = "shard0"`, ReportingTag, "step_down = true"),
		Member("added", spare.Host, `shard = "shard0"`, HiddenMember, "add = true"),
	}, "")

	w.Apply(config).Lacks(secrets(s)...).Lacks("Cannot check").Has("The sync erases any collections on " + spare.Host)
	acctest.Equal(t, s.Key(Coll), "{region:1,n:1}")
	acctest.Equal(t, s.Ranges(Coll), []string{"{region:FR,n:MinKey} {region:FR,n:MaxKey} TESTDB-EU"})
	acctest.Equal(t, s.Field("settings", "balancer", "attemptToBalanceJumboChunks"), "true")
	acctest.Equal(t, s.Field("shards", "shard2", "host"), s.Shards[2].Seed())
	acctest.Equal(t, s.Field("databases", "TESTDB", "primary"), "shard1")
	acctest.Equal(t, s.Indexes(Coll)["by_n"], "key:{n:1}")
	chunks := strings.Join(s.Chunks(Coll), " ")
	acctest.Equal(t, strings.Contains(chunks, "{region:X,n:MinKey} {region:Y,n:MinKey}"), true)
	acctest.Equal(t, shard0.Member(primary.Host), "priority:0.0 votes:1 hidden:false secondaryDelaySecs:0 tags:{use:reporting}")
	acctest.Equal(t, shard0.Member(spare.Host), HiddenNonVoter)
	acctest.Equal(t, []bool{proxy.Reached(s.Router.Host), proxy.Reached(primary.Host), proxy.Reached(spare.Host)}, []bool{true, true, true})
	w.ReadFile("terraform.tfstate").Has(spare.Host).Lacks(secrets(s)...)

	reports := options.Client().ApplyURI(w.Output("added"))
	acctest.Equal(t, reports.TLSConfig != nil, true)
	reports.SetTLSConfig(s.Security.TLS).SetAuth(options.Credential{Username: "members", Password: ShardPassword})
	acctest.Must(t, acctest.Connect(t, reports).Ping(t.Context(), nil))

	w.WriteFile("both.pem", s.Security.Client.PEM+s.Security.Client.KeyPEM)
	Configure(w, fmt.Sprintf("uri = %q", s.URI()+"/?authMechanism=MONGODB-X509"), ShardLogin, `tls = { ca_pem = file("ca.pem"), cert_pem = file("both.pem") }`)
	w.Destroy().Lacks(secrets(s)...)
	acctest.Equal(t, []string{s.Key(Coll), s.Field("shards", "shard2", "host")}, []string{"", ""})
	acctest.Equal(t, []string{shard0.Member(primary.Host), shard0.Member(spare.Host)}, []string{OrdinaryMember, ""})
	w.ReadFile("trace.log").Has("replSetReconfig").Lacks(secrets(s)...)
	return config
}

func timeSeriesWorks(s Secured) {
	s.Run("TESTDB", `{"create":"readings","timeseries":{"timeField":"t","metaField":"m"}}`)
	s.Insert("TESTDB.readings", 600, func(i int) bson.D {
		return s.Document(fmt.Sprintf(`{"t":{"$date":"2026-01-01T00:00:00Z"},"m":{"site":"s%d"}}`, i*7919%600))
	})
	config := Zone("EU", "shard0", "shard1") +
		Block("collection", `namespace = "TESTDB.readings"`, "key = "+Key("m.site"), `timeseries = { time_field = "t", meta_field = "m" }`, "initial_zone_ranges = "+Ranges(site)) +
		Block("zone_ranges", OfCollection, "ranges = "+Ranges(site)) + Index("by_time", Key("t"))

	// The role read stops short of the buckets, so it is no use to name it.
	s.Admin(CreateUser("narrow", MainPassword, `"clusterManager","clusterMonitor",{"role":"dbAdmin","db":"TESTDB"},{"role":"read","db":"TESTDB"}`))
	_, err := mongo.AskAll[struct{}](s.T.Context(), client(s, "narrow", ""), s.DB, mongo.Doc("find", "system.buckets.readings"))
	acctest.Equal(s.T, roleIn(s, err), `{ role: "readAnyDatabase", db: "admin" }`)

	w := s.Workspace(MainLogin, ClientTLS)
	w.Apply(config).Lacks("not checked", "may not read", "lacks the role")
	acctest.Equal(s.T, s.Count("config.tags", `{"ns":{"$regex":"readings$"}}`), 1)
}

const site = `a EU min = jsonencode({ "m.site" = "s1" }), max = jsonencode({ "m.site" = "s2" })`

// optionsInTheURIWork has a timeoutMS that no index build could meet.
func optionsInTheURIWork(s Secured) {
	s.Add("TESTDB.slow", `{"n":1}`)
	uri := fmt.Sprintf(`uri = "mongodb://terraform@%s/?authMechanism=SCRAM-SHA-256&timeoutMS=1"`, s.Router.Host)
	s.Workspace(uri, "password = var.password", ClientTLS).Apply(Block("index", `namespace = "TESTDB.slow"`, `name = "by_n"`, "key = "+Key("n")))
	acctest.Equal(s.T, s.Indexes("TESTDB.slow")["by_n"], "key:{n:1}")
}

// furtherRolesWork gives the configuration that it has tried.
func furtherRolesWork(s Secured, roles string) string {
	present, _ := Series(s.Cluster)
	w := s.Workspace(MainLogin, ShardLogin, ClientTLS)
	w.Env = append(w.Env, "APP_PASSWORD="+AppPassword)
	basic := ReplicaSet("shard1", []string{s.Shards[1].Members[0].Host + " priority = 2"}) + ReplicaSet("config", HostsOf(s.Config.Members...)) +
		Block("read_write_defaults", `write_concern = "majority"`) + Block("feature_compatibility", fmt.Sprintf("version = %q", present))
	w.Apply(basic)

	config := basic + Block("parameter", `name = "cursorTimeoutMillis"`, "value = 700000", `on = "shards"`) +
		Block("role", `name = "reports"`, `privileges = [{ database = "TESTDB", collection = "", actions = ["find"] }]`) +
		Block("user", `name = "app"`, `shard = "shard1"`, `password_env = "APP_PASSWORD"`)
	w.Write(config).Fail("plan").Has(`the user on shard shard1 lacks the role { role: "userAdminAnyDatabase", db: "admin" }`)
	s.Admin(`{"grantRolesToUser":"terraform","roles":[` + roles + `]}`)
	for _, shard := range s.Shards[:2] {
		s.Set(shard).Admin(`{"grantRolesToUser":"members","roles":[` + roles + `]}`)
	}
	w.Apply(config)
	acctest.Equal(s.T, s.Text(s.Set(s.Shards[1]).Admin(`{"usersInfo":"app"}`).Lookup("users", "0", "user")), "app")
	w.Destroy()
	compactionWorks(s, w)
	w.ReadFile("trace.log").Has("createUser").Lacks(secrets(s)...)
	return config
}

func compactionWorks(s Secured, w *acctest.Workspace) {
	s.Admin(`{"shardCollection":"TESTDB.sparse","key":{"_id":"hashed"}}`)
	w.Write(Block("compact", `namespace = "TESTDB.sparse"`))
	if s.AtLeast(8, 0) {
		w.Fail("apply", "-auto-approve").Has(`lacks the role { role: "directShardOperations", db: "admin" }`)
		for _, shard := range s.Shards[:2] {
			s.Set(shard).Admin(`{"grantRolesToUser":"members","roles":["directShardOperations"]}`)
		}
	}
	w.Run("apply", "-auto-approve").Has("1 added")
}

func failedLoginsAreExplained(s Secured) {
	shard0 := s.Set(s.Shards[0])
	_, others := shard0.Roles()
	shard0.Admin(CreateUser("watcher", ShardPassword, `"clusterMonitor"`))
	stranger, err := sandbox.NewAuthority()
	acctest.Must(s.T, err)
	w := s.Workspace().Write(Member("it", others[0].Host, `shard = "shard0"`, HiddenMember))
	w.WriteFile("stranger.pem", stranger.PEM)
	impatient := fmt.Sprintf("uri = %q", s.URI()+"/?serverSelectionTimeoutMS=2000")
	proxy := acctest.StartProxy(s.T, "tunnel", "another")
	w.Env = append(w.Env, fmt.Sprintf("TF_VAR_proxy_url=socks5://%s@%s", url.UserPassword("tunnel", ProxyPassword), proxy.Address))

	for says, settings := range map[string][]string{
		"create a shard-local user":               {MainLogin, ClientTLS},
		"the provider has none":                   {ClientTLS},
		"cannot reach or log in to the cluster":   {`username = "nobody"`, "password = var.password", ClientTLS},
		"certificate signed by unknown authority": {impatient, MainLogin, strings.Replace(ClientTLS, "ca.pem", "stranger.pem", 1)},
		"username/password authentication failed": {impatient, MainLogin, ClientTLS, "proxy_url = var.proxy_url"},
		`the user on shard shard0 lacks the role { role: "clusterManager", db: "admin" }`: {
			MainLogin, ClientTLS, strings.Replace(ShardLogin, "members", "watcher", 1),
		},
	} {
		Configure(w, settings...)
		w.Fail("apply", "-auto-approve").Has(says).Lacks(secrets(s)...)
	}
	acctest.Equal(s.T, shard0.Member(others[0].Host), OrdinaryMember)
	w.ReadFile("trace.log").Has("shard-local").Lacks(secrets(s)...)
}

func client(s Secured, user, uriOptions string) *mongo.Client {
	return mongo.New(mongo.Settings{
		URI: s.URI() + uriOptions, Username: user, Password: MainPassword,
		TLS:        &mongo.TLS{CA: s.Security.Authority.PEM, Certificate: s.Security.Client.PEM, Key: s.Security.Client.KeyPEM},
		ShardLogin: &mongo.Login{Username: "members", Password: ShardPassword},
	})
}

// deniedCommandsNameTheirRole sends each command as a user with no roles, then
// as one with only the role that the error named. Most have nothing to change.
func deniedCommandsNameTheirRole(s Secured) {
	commands := []string{
		`admin {"addShard":"` + s.Shards[1].Seed() + `","name":"shard1"}`,
		`admin {"removeShard":"none"}`,
		`admin {"movePrimary":"TESTDB","to":"none"}`,
		`admin {"moveRange":"TESTDB.none","min":{"a":1},"toShard":"none"}`,
		`admin {"split":"TESTDB.none","middle":{"a":1}}`,
		`admin {"mergeChunks":"TESTDB.none","bounds":[{"a":1},{"a":2}]}`,
		`admin {"reshardCollection":"TESTDB.none","key":{"a":1}}`,
		`admin {"flushRouterConfig":1}`,
		`admin {"listDatabases":1,"authorizedDatabases":false}`,
		`admin {"aggregate":1,"pipeline":[{"$shardedDataDistribution":{}}],"cursor":{}}`,
		`config {"update":"settings","updates":[{"q":{"_id":"none"},"u":{"$set":{"a":1}}}]}`,
		`TESTDB {"createIndexes":"d","indexes":[{"key":{"a":1},"name":"a"}]}`,
		`TESTDB {"collMod":"d","index":{"name":"a","hidden":true}}`,
		`TESTDB {"aggregate":"d","pipeline":[{"$indexStats":{}}],"cursor":{}}`,
		`TESTDB {"aggregate":"d","pipeline":[{"$sample":{"size":1}}],"cursor":{}}`,
		`TESTDB {"dbStats":1}`,
		`TESTDB {"dataSize":"TESTDB.d"}`,
		`admin {"setParameter":1,"quiet":false}`,
		`admin {"getParameter":1,"quiet":1}`,
		`admin {"setDefaultRWConcern":1,"defaultReadConcern":{}}`,
		`admin {"usersInfo":1}`,
		`TESTDB {"dropIndexes":"d","index":"a"}`,
		`TESTDB {"drop":"d"}`,
	}
	if s.AtLeast(7, 0) {
		commands = append(commands, `admin {"analyzeShardKey":"TESTDB.none","key":{"a":1}}`)
	}
	if s.AtLeast(8, 0) {
		commands = append(commands, `admin {"moveCollection":"TESTDB.none","toShard":"shard0"}`, `admin {"unshardCollection":"TESTDB.none"}`)
	}
	// This user is not in admin, so its login also shows that the URI's authSource counts.
	s.Run("TESTDB", CreateUser("nobody", MainPassword, ""))
	nobody := client(s, "nobody", "/?authSource="+s.DB+"&authMechanism=SCRAM-SHA-256")
	_, err := nobody.Topology(s.T.Context())
	roleIn(s, err)

	holders := make(map[string]*mongo.Client)
	for _, text := range commands {
		database, command, _ := strings.Cut(text, " ")
		step := plan.Step{Database: s.Expand(database), Command: s.Document(command)}
		role := roleIn(s, send(s, nobody, step))
		if name := fmt.Sprint("holder", len(holders)); holders[role] == nil {
			s.Admin(CreateUser(name, MainPassword, roleJSON(role)))
			holders[role] = client(s, name, "")
		}
		if err := send(s, holders[role], step); err != nil && strings.Contains(err.Error(), "Unauthorized") {
			s.T.Errorf("%s does not allow %s: %v", role, text, err)
		}
	}
}

func roleIn(s Secured, err error) string {
	s.T.Helper()
	match := regexp.MustCompile(`lacks the role (\{.*?\})`).FindStringSubmatch(fmt.Sprint(err))
	if match == nil {
		s.T.Fatalf("the error names no role: %v", err)
	}
	return match[1]
}

// send runs one step. A refused step is still wanted at the second look, which reports it.
func send(s Secured, client *mongo.Client, step plan.Step) error {
	looks := 0
	_, err := client.Converge(s.T.Context(), mongo.Job{Lock: semaphore.NewWeighted(1), Timeout: time.Minute, Planner: func(context.Context, *mongo.Client) (p plan.Plan, _ error) {
		if looks++; looks <= 2 {
			p.Then(step)
		}
		return p, nil
	}})
	return err
}

func everySetCanBeRead(s Secured) {
	client := client(s, "terraform", "")
	for name, running := range map[string]*sandbox.ReplicaSet{"shard0": s.Shards[0], "shard1": s.Shards[1], catalog.ConfigServers: s.Config} {
		set, err := client.ReplicaSet(s.T.Context(), name)
		acctest.Must(s.T, err)
		acctest.Equal(s.T, set.Name, running.Name)
		primary, _ := s.Set(running).Roles()
		i := slices.IndexFunc(set.Members, func(m catalog.SetMember) bool { return m.Status.State == catalog.StatePrimary })
		acctest.Equal(s.T, set.Members[i].Host, primary.Host)
	}
}

func TestConnectionSettingsRefused(t *testing.T) {
	t.Parallel()
	w := acctest.Wrap(t, nil).Workspace().Write(Zone("EU", "shard0"))
	closed := sandbox.ClosedPort(t.Context())
	w.WriteFile("variables.tf", "variable \"text\" {}\n")
	for _, refused := range []struct{ setting, text, says string }{
		{"uri = var.text", "mongodb://u:" + MainPassword + "@" + closed, "more than one @"},
		{"uri = var.text", "mongodb://u:xyzzy/plugh@" + closed, "percent-encode"},
		{"uri = var.text", "mongodb://u:xyzzy:plugh@" + closed, "percent-encode"},
		{"uri = var.text", "mongodb://u:xyzzy%plugh@" + closed, "percent-encode"},
		{"proxy_url = var.text", "socks5://u:xyzzy%plugh@" + closed, "Invalid proxy_url"},
		{"proxy_url = var.text", "socks5://localhost:1/xyzzy@" + closed, "Invalid proxy_url"},
		{"proxy_url = var.text", "http://u:xyzzy@" + closed, "Invalid proxy_url"},
		{"tls = { ca_pem = var.text }", "ca.pem", "not its path"},
		{"keyfile = var.text", "xyzzy.key", "not its path"},
		{"uri = \"mongodb://" + closed + "\"\nshard_auth = { password = var.text }", "xyzzy", "needs both a username and a password"},
		{"tls = { key_pem = var.text }", "xyzzy", "Invalid cert_pem or key_pem"},
	} {
		Configure(w, refused.setting)
		w.Env = []string{"TF_VAR_text=" + refused.text}
		w.Fail("plan").Has(refused.says).Lacks(wordsOf(MainPassword)...).Lacks("%pl")
	}
	Configure(w, `proxy_url = "bastion"`)
	w.Fail("validate").Has("Invalid proxy_url")
}

func unreadableDataIsSaidToBeUnchecked(s Secured) {
	s.Admin(CreateUser("blind", MainPassword, `"clusterManager",{"role":"dbAdmin","db":"TESTDB"}`))
	s.Insert("TESTDB.private", 600, Customer)
	w := s.Workspace(strings.Replace(MainLogin, "terraform", "blind", 1), ClientTLS)
	w.Apply(Block("collection", `namespace = "TESTDB.private"`, "key = "+Key("customer"), NoZones)).Has("not checked", "may not read")
	acctest.Equal(s.T, s.Key("TESTDB.private"), "{customer:1}")
}
