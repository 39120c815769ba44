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

	"github.com/hashicorp/terraform-plugin-framework/resource"
	"go.mongodb.org/mongo-driver/v2/mongo/options"

	"github.com/mongoshard/terraform-provider-mongoshard/internal/acctest"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/change"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/cluster"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/provider"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/sandbox"
)

// Each part of a password is a word that no output has for another reason.
const (
	mainPassword  = "xyzzy@plugh/frotz:gnusto%rezrov"
	shardPassword = "blorple@nitfol/ozmoo"
	proxyPassword = "yomin/zifmia@krebf"

	mainLogin  = "username = \"terraform\"\npassword = var.password"
	shardLogin = `shard_auth = { username = "members", password = var.shard_password }`
	clientTLS  = `tls = { ca_pem = file("ca.pem"), cert_pem = file("cert.pem"), key_pem = file("key.pem") }`
)

// secured is a cluster with TLS and auth, and with the users that the guide describes.
type secured struct {
	*acctest.Cluster
	t *testing.T
}

func TestSecuredCluster(t *testing.T) {
	t.Parallel()
	c := acctest.Start(t, sandbox.Options{Shards: 2, Spares: 1, ShardMembers: []int{2}, Secured: true})
	mainRoles, shardRoles := rolesInGuide(t)
	c.Admin(createUser("terraform", mainPassword, mainRoles))
	c.Run("$external", fmt.Sprintf(`{"createUser":%q,"roles":[%s]}`, c.Security.Client.Subject(), mainRoles))
	for _, shard := range c.Shards[:2] {
		c.Set(shard).Admin(createUser("members", shardPassword, shardRoles))
	}
	s := secured{c, t}
	s.everyResourceWorks()
	s.failedLoginsAreExplained()
	s.deniedCommandsNameTheirRole()
	s.everySetCanBeRead()
	s.unreadableDataIsSaidToBeUnchecked()
}

// rolesInGuide reads the roles of the guide's two createUser calls, so that it cannot go stale.
func rolesInGuide(t *testing.T) (main, shard string) {
	t.Helper()
	guide, err := os.ReadFile(filepath.Join(sandbox.Root(), "docs", "guides", "authentication-and-privileges.md"))
	acctest.Must(t, err)
	lists := regexp.MustCompile(`(?s)roles: \[(.*?)\]`).FindAllStringSubmatch(string(guide), 2)
	return roleJSON(lists[0][1]), roleJSON(lists[1][1])
}

func roleJSON(shell string) string {
	return strings.NewReplacer("role:", `"role":`, "db:", `"db":`, `"shop"`, `"TESTDB"`).Replace(shell)
}

func createUser(name, password, roles string) string {
	return fmt.Sprintf(`{"createUser":%q,"pwd":%q,"roles":[%s]}`, name, password, roles)
}

// workspace logs everything, and has its secrets in variables and files, as a careful user would.
func (s secured) workspace(settings ...string) *acctest.Workspace {
	w := s.Workspace()
	w.Env = []string{"MONGODB_URI=" + s.URI(), "TF_LOG=TRACE", "TF_LOG_PATH=trace.log", "TF_VAR_password=" + mainPassword, "TF_VAR_shard_password=" + shardPassword}
	w.WriteFile("ca.pem", s.Security.Authority.PEM)
	w.WriteFile("cert.pem", s.Security.Client.PEM)
	w.WriteFile("key.pem", s.Security.Client.KeyPEM)
	w.WriteFile("variables.tf", "variable \"password\" {}\nvariable \"shard_password\" {}\nvariable \"proxy_url\" { default = null }\n")
	configure(w, settings...)
	return w
}

func configure(w *acctest.Workspace, settings ...string) {
	w.WriteFile("provider.tf", "provider \"mongoshard\" {\n"+strings.Join(settings, "\n")+"\n}\n")
}

func wordsOf(passwords ...string) []string {
	return regexp.MustCompile(`[a-z]+`).FindAllString(strings.Join(passwords, " "), -1)
}

func (s secured) secrets() []string {
	return append(wordsOf(mainPassword, shardPassword, proxyPassword), strings.Split(s.Security.Client.KeyPEM, "\n")[2])
}

func (s secured) everyResourceWorks() {
	t, shard0 := s.t, s.Set(s.Shards[0])
	spare, proxy := shard0.Spare(), acctest.StartProxy(t, "tunnel", proxyPassword)
	w := s.workspace(mainLogin, shardLogin, clientTLS, "proxy_url = var.proxy_url", "show_commands = true")
	w.Env = append(w.Env, fmt.Sprintf("TF_VAR_proxy_url=socks5://%s@%s", url.UserPassword("tunnel", proxyPassword), proxy.Address))
	s.Admin(`{"enableSharding":"TESTDB","primaryShard":"shard0"}`)
	s.Add(coll, `{"region":"DE","n":1}`, `{"region":"US","n":2}`)
	primary, _ := shard0.Roles()

	config := strings.Join([]string{
		shard("shard2", s.Shards[2].Seed(), `on_destroy = "drain"`, `drain_to = "shard1"`),
		database("shard1", `move_from = "shard0"`),
		collection(key("region", "n"), noZones, `on_destroy = "drop"`, "force_destroy = true", "depends_on = [mongoshard_database.it, mongoshard_shard.shard2]"),
		index("by_n", key("n")),
		block("presplit", ofCollection, `split_points = [for r in ["X", "Y"] : jsonencode({ region = r })]`, `shards = ["shard0", "shard1"]`),
		zone("EU", "shard0"),
		zoneRanges(`fr EU prefix = jsonencode({ region = "FR" })`),
		block("balancer", "balance_jumbo_chunks = true"),
		block("chunk_size", "namespace = mongoshard_collection.it.namespace", "size_mb = 32"),
		member("former", primary.Host, `shard = "shard0"`, reportingTag, "step_down = true"),
		member("added", spare.Host, `shard = "shard0"`, hiddenMember, "add = true"),
	}, "")
	for _, newResource := range provider.New("test")().Resources(t.Context()) {
		var metadata resource.MetadataResponse
		newResource().Metadata(t.Context(), resource.MetadataRequest{}, &metadata)
		if !strings.Contains(config, `resource "`+metadata.TypeName+`"`) {
			t.Errorf("%s is not tried with the roles in the guide", metadata.TypeName)
		}
	}

	w.Apply(config).Lacks(s.secrets()...).Lacks("Cannot check")
	acctest.Equal(t, s.Key(coll), "{region:1,n:1}")
	acctest.Equal(t, s.Ranges(coll), []string{"{region:FR,n:MinKey} {region:FR,n:MaxKey} TESTDB-EU"})
	acctest.Equal(t, s.Field("settings", "balancer", "attemptToBalanceJumboChunks"), "true")
	acctest.Equal(t, s.Field("shards", "shard2", "host"), s.Shards[2].Seed())
	acctest.Equal(t, s.Field("databases", "TESTDB", "primary"), "shard1")
	acctest.Equal(t, s.Indexes(coll)["by_n"], "key:{n:1}")
	chunks := strings.Join(s.Chunks(coll), " ")
	acctest.Equal(t, strings.Contains(chunks, "{region:X,n:MinKey} {region:Y,n:MinKey}"), true)
	acctest.Equal(t, shard0.Member(primary.Host), "priority:0.0 votes:1 hidden:false secondaryDelaySecs:0 tags:{use:reporting}")
	acctest.Equal(t, shard0.Member(spare.Host), hiddenNonVoter)
	acctest.Equal(t, []bool{proxy.Reached(s.Router.Host), proxy.Reached(primary.Host), proxy.Reached(spare.Host)}, []bool{true, true, true})
	w.ReadFile("terraform.tfstate").Has(spare.Host).Lacks(s.secrets()...)

	reports := options.Client().ApplyURI(w.Output("added"))
	acctest.Equal(t, reports.TLSConfig != nil, true)
	reports.SetTLSConfig(s.Security.TLS).SetAuth(options.Credential{Username: "members", Password: shardPassword})
	acctest.Must(t, acctest.Connect(t, reports).Ping(t.Context(), nil))

	w.WriteFile("both.pem", s.Security.Client.PEM+s.Security.Client.KeyPEM)
	configure(w, fmt.Sprintf("uri = %q", s.URI()+"/?authMechanism=MONGODB-X509"), shardLogin, `tls = { ca_pem = file("ca.pem"), cert_pem = file("both.pem") }`)
	w.Destroy().Lacks(s.secrets()...)
	acctest.Equal(t, []string{s.Key(coll), s.Field("shards", "shard2", "host")}, []string{"", ""})
	acctest.Equal(t, []string{shard0.Member(primary.Host), shard0.Member(spare.Host)}, []string{ordinaryMember, ""})
	w.ReadFile("trace.log").Has("replSetReconfig").Lacks(s.secrets()...)
}

func (s secured) failedLoginsAreExplained() {
	shard0 := s.Set(s.Shards[0])
	_, others := shard0.Roles()
	shard0.Admin(createUser("watcher", shardPassword, `"clusterMonitor"`))
	stranger, err := sandbox.NewAuthority()
	acctest.Must(s.t, err)
	w := s.workspace().Write(member("it", others[0].Host, `shard = "shard0"`, hiddenMember))
	w.WriteFile("stranger.pem", stranger.PEM)
	impatient := fmt.Sprintf("uri = %q", s.URI()+"/?serverSelectionTimeoutMS=2000")
	proxy := acctest.StartProxy(s.t, "tunnel", "another")
	w.Env = append(w.Env, fmt.Sprintf("TF_VAR_proxy_url=socks5://%s@%s", url.UserPassword("tunnel", proxyPassword), proxy.Address))

	for says, settings := range map[string][]string{
		"create a shard-local user":               {mainLogin, clientTLS},
		"the provider has none":                   {clientTLS},
		"cannot reach or log in to the cluster":   {`username = "nobody"`, "password = var.password", clientTLS},
		"certificate signed by unknown authority": {impatient, mainLogin, strings.Replace(clientTLS, "ca.pem", "stranger.pem", 1)},
		"username/password authentication failed": {impatient, mainLogin, clientTLS, "proxy_url = var.proxy_url"},
		`the user on shard shard0 lacks the role { role: "clusterManager", db: "admin" }`: {
			mainLogin, clientTLS, strings.Replace(shardLogin, "members", "watcher", 1),
		},
	} {
		configure(w, settings...)
		w.Fail("apply", "-auto-approve").Has(says).Lacks(s.secrets()...)
	}
	acctest.Equal(s.t, shard0.Member(others[0].Host), ordinaryMember)
	w.ReadFile("trace.log").Has("shard-local").Lacks(s.secrets()...)
}

func (s secured) client(user, password, uriOptions string) *cluster.Client {
	return cluster.New(cluster.Settings{
		URI: s.URI() + uriOptions, Username: user, Password: password,
		TLS:        &cluster.TLS{CA: s.Security.Authority.PEM, Certificate: s.Security.Client.PEM, Key: s.Security.Client.KeyPEM},
		ShardLogin: &cluster.Login{Username: "members", Password: shardPassword},
	})
}

// deniedCommandsNameTheirRole sends each command as a user with no roles, then
// as one with only the role that the error named. Most have nothing to change.
func (s secured) deniedCommandsNameTheirRole() {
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
	s.Run("TESTDB", createUser("nobody", mainPassword, ""))
	nobody := s.client("nobody", mainPassword, "/?authSource="+s.DB+"&authMechanism=SCRAM-SHA-256")
	_, err := nobody.Topology(s.t.Context())
	s.roleIn(err)

	holders := make(map[string]*cluster.Client)
	for _, text := range commands {
		database, command, _ := strings.Cut(text, " ")
		step := change.Step{Database: s.Expand(database), Command: s.Document(command)}
		role := s.roleIn(s.send(nobody, step))
		if name := fmt.Sprint("holder", len(holders)); holders[role] == nil {
			s.Admin(createUser(name, mainPassword, roleJSON(role)))
			holders[role] = s.client(name, mainPassword, "")
		}
		if err := s.send(holders[role], step); err != nil && strings.Contains(err.Error(), "Unauthorized") {
			s.t.Errorf("%s does not allow %s: %v", role, text, err)
		}
	}
}

func (s secured) roleIn(err error) string {
	s.t.Helper()
	match := regexp.MustCompile(`lacks the role (\{.*?\})`).FindStringSubmatch(fmt.Sprint(err))
	if match == nil {
		s.t.Fatalf("the error names no role: %v", err)
	}
	return match[1]
}

// send runs one step. A refused step is still wanted at the second look, which reports it.
func (s secured) send(client *cluster.Client, step change.Step) error {
	looks := 0
	_, err := client.Converge(s.t.Context(), "test", func(context.Context, *cluster.Client) (plan change.Plan, _ error) {
		if looks++; looks <= 2 {
			plan.Then(step)
		}
		return plan, nil
	})
	return err
}

func (s secured) everySetCanBeRead() {
	client := s.client("terraform", mainPassword, "")
	for name, running := range map[string]*sandbox.ReplicaSet{"shard0": s.Shards[0], "shard1": s.Shards[1], change.ConfigServers: s.Config} {
		set, err := client.ReplicaSet(s.t.Context(), name)
		acctest.Must(s.t, err)
		acctest.Equal(s.t, set.Name, running.Name)
		primary, _ := s.Set(running).Roles()
		i := slices.IndexFunc(set.Members, func(m change.SetMember) bool { return m.Status.State == change.StatePrimary })
		acctest.Equal(s.t, set.Members[i].Host, primary.Host)
	}
}

func TestConnectionSettingsRefused(t *testing.T) {
	t.Parallel()
	w := acctest.Wrap(t, nil).Workspace().Write(zone("EU", "shard0"))
	closed := sandbox.ClosedPort(t.Context())
	w.WriteFile("variables.tf", "variable \"text\" {}\n")
	for _, refused := range []struct{ setting, text, says string }{
		{"uri = var.text", "mongodb://u:" + mainPassword + "@" + closed, "more than one @"},
		{"uri = var.text", "mongodb://u:xyzzy/plugh@" + closed, "percent-encode"},
		{"uri = var.text", "mongodb://u:xyzzy:plugh@" + closed, "percent-encode"},
		{"uri = var.text", "mongodb://u:xyzzy%plugh@" + closed, "percent-encode"},
		{"proxy_url = var.text", "socks5://u:xyzzy%plugh@" + closed, "Invalid proxy_url"},
		{"proxy_url = var.text", "socks5://localhost:1/xyzzy@" + closed, "Invalid proxy_url"},
		{"proxy_url = var.text", "http://u:xyzzy@" + closed, "Invalid proxy_url"},
		{"tls = { ca_pem = var.text }", "ca.pem", "not its path"},
		{"tls = { key_pem = var.text }", "xyzzy", "Invalid cert_pem or key_pem"},
	} {
		configure(w, refused.setting)
		w.Env = []string{"TF_VAR_text=" + refused.text}
		w.Fail("plan").Has(refused.says).Lacks(wordsOf(mainPassword)...).Lacks("%pl")
	}
	configure(w, `proxy_url = "bastion"`)
	w.Fail("validate").Has("Invalid proxy_url")
}

func (s secured) unreadableDataIsSaidToBeUnchecked() {
	s.Admin(createUser("blind", mainPassword, `"clusterManager",{"role":"dbAdmin","db":"TESTDB"}`))
	s.Insert("TESTDB.private", 600, customer)
	w := s.workspace(strings.Replace(mainLogin, "terraform", "blind", 1), clientTLS)
	w.Apply(block("collection", `namespace = "TESTDB.private"`, "key = "+key("customer"), noZones)).Has("not checked", "may not read")
	acctest.Equal(s.t, s.Key("TESTDB.private"), "{customer:1}")
}
