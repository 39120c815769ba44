//go:build !unit

package topology_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"go.mongodb.org/mongo-driver/v2/bson"
	"go.mongodb.org/mongo-driver/v2/mongo/options"

	"github.com/mongoshard/terraform-provider-mongoshard/internal/testing/acctest"
	. "github.com/mongoshard/terraform-provider-mongoshard/internal/testing/fixture"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/testing/sandbox"
)

func termOf(s *acctest.Set) int64 { return s.Admin(`{"replSetGetStatus":1}`).Lookup("term").AsInt64() }

func TestReplicaSetLifecycle(t *testing.T) {
	t.Parallel()
	s := acctest.StartSetWith(t, sandbox.Options{Members: 4, Booted: true})
	hosts, w := HostsOf(s.Members...), s.Workspace().TapMembers()
	a, b, c, reports := hosts[0], hosts[1], hosts[2], hosts[3]
	reporting := Member("it", reports, HiddenMember, "add = true", "depends_on = [mongoshard_replica_set.rs]")
	tagged := func(tag, settings string) string {
		return reporting + ReplicaSet("rs", []string{a + " tags = { " + tag + ` = "east" }`, b + " priority = 2, tags = { " + tag + ` = "west" }`, c},
			"settings = { "+settings+"write_concern_modes = { both = { "+tag+" = 2 } } }")
	}

	w.Write(ReplicaSet("rs", []string{a, sandbox.ClosedPort(t.Context())})).Fail("plan").Has("is unreachable", "nothing is initiated")
	w.Write(ReplicaSet("other", []string{a})).Fail("plan").Has("It runs with --replSet rs")
	w.Apply(tagged("dc", "")).Has("The replica set rs will be initiated").Lacks("login will be created")
	Includes(t, Tally(w.Writes()), "replSetInitiate")
	acctest.Equal(t, []string{s.State(a), s.State(b), s.State(c)}, []string{"SECONDARY", "PRIMARY", "SECONDARY"})
	acctest.Equal(t, s.Member(reports), HiddenNonVoter)
	s.KeepWriting()

	// A tag and the write concern that names it can only change together.
	s.Reconfigure("", `{"heartbeatTimeoutSecs":11}`)
	config := tagged("site", "chaining = false, election_timeout_ms = 12000, ")
	w.Apply(config)
	acctest.Equal(t, w.Writes(), []string{"replSetReconfig"})
	settled := s.Config()
	view := acctest.Wrap(t, nil)
	view.Said(view.Text(s.Admin(`{"replSetGetConfig":1}`).Lookup("config", "settings"))).
		Has("{both:{site:2}}", "chainingAllowed:false", "electionTimeoutMillis:12000", "heartbeatTimeoutSecs:11")

	stray := sandbox.ClosedPort(t.Context())
	s.Reconfigure(stray, `{"priority":0,"votes":0}`)
	s.Reconfigure(c, `{"priority":0,"votes":0,"hidden":true}`)
	s.Workspace().Write(config).Fail("plan").Has("rs has members that are not listed", stray)
	w.Apply(config).Has("Members will leave rs", stray)
	acctest.Equal(t, s.Config(), settled)

	w.Write(reporting + ReplicaSet("rs", hosts)).Fail("plan").Has("Two resources manage " + reports)
	w.Write(ReplicaSet("rs", []string{a, c})+reporting).Fail("plan").Has(b+" is the primary of rs", "step_down = true")
	w.Write(strings.Replace(config, `"west"`, `"east"`, 1)).Fail("plan").Has("The write concern both of rs would break")
	s.Workspace().Write(ReplicaSet("rs", hosts[:3])).Fail("plan").Has("Unmanaged settings on rs", "priority = 2")

	imported := s.Workspace()
	Imports(imported, "replica_set", "rs").Has(b, "chaining = false", "priority = 2").Lacks(reports)

	w.Write(config).Destroy().Has("The replica set rs keeps running")
	acctest.Equal(t, []string{s.Member(c), s.Member(reports)}, []string{OrdinaryMember, ""})
}

func TestReplicaSetReplacesEveryMember(t *testing.T) {
	t.Parallel()
	c := acctest.Start(t, sandbox.Options{Shards: 1, ShardMembers: []int{3}})
	s, w := c.Set(c.Shards[0]), c.Workspace().TapMembers()
	primary, others := s.Roles()
	old := append([]*sandbox.Process{primary}, others...)
	members := HostsOf(old...)
	config := func() string {
		return ReplicaSet("shard0", members, "step_down = true") + Block("shard", `name = "shard0"`, "hosts = mongoshard_replica_set.shard0.hosts")
	}
	w.Apply(config())
	acctest.Equal(t, w.Writes(), nil)
	writesSurvived := c.KeepWriting(Coll, func(int) bson.D { return bson.D{} })

	for i, leaving := range old {
		members[i] = s.Spare().Host
		switch i {
		case 0:
			w.Apply(config()).Has("An election will be held in shard0", "will copy all the data", "Members will leave shard0").Lacks("force")
			acctest.Equal(t, w.Writes(), []string{"replSetReconfig", "replSetReconfig", "replSetReconfig", "replSetStepDown", "replSetReconfig"})
		case 1:
			StepByStep(t, w, config())
		default:
			w.Apply(config())
		}
		acctest.Equal(t, []string{s.Member(members[i]), s.Member(leaving.Host)}, []string{OrdinaryMember, ""})
		if i < 2 {
			leaving.Kill()
		}
	}
	writesSurvived()

	// A removed member answers hello as a new one does, and is no reason to initiate.
	fresh := c.Workspace().Write(ReplicaSet("shard0", []string{old[2].Host}))
	fresh.Fail("plan").Has("shard0 has members that are not listed", members[0])
	fresh.Write(ReplicaSet("shard0", []string{s.Spare().Host})).Fail("plan").Has("shard0 has members that are not listed")
	fresh.Write(ReplicaSet("shard0", append(members, c.Config.Members[0].Host))).Fail("plan").Has("is already in a replica set")
}

func TestHostsWithOtherDataAreRefused(t *testing.T) {
	t.Parallel()
	s, twin := acctest.StartSet(t, 1), acctest.StartSet(t, 2)
	own, w := s.Members[0].Host, s.Workspace()
	primary, others := twin.Roles()
	w.Apply(ReplicaSet("rs", []string{own}))
	refused := func(host, says string) {
		t.Helper()
		w.Write(ReplicaSet("rs", []string{own, host})).Fail("plan").Has(host + says)
		w.Write(ReplicaSet("rs", []string{own}) + Member("it", host, HiddenMember, "add = true")).Fail("plan").Has(host + says)
	}
	refused(primary.Host, " holds the data of another replica set")

	used := s.Spare()
	acctest.Must(t, used.AsStandalone(t.Context(), func() {
		client := acctest.Connect(t, options.Client().ApplyURI(used.URI()+"&journal=true"))
		_, err := client.Database("shop").Collection("orders").InsertOne(t.Context(), bson.D{})
		acctest.Must(t, err)
	}))
	refused(used.Host, " holds data of its own")

	shrunk := twin.Workspace()
	shrunk.Apply(ReplicaSet("rs", HostsOf(twin.Members...)))
	shrunk.Apply(ReplicaSet("rs", []string{primary.Host})).Has("Only one member of rs will be electable")
	refused(others[0].Host, " holds the data of another replica set")

	s.Members[0].Kill()
	w.Write(ReplicaSet("rs", []string{s.Spare().Host})).Fail("plan").Has(own+" is unreachable", "nothing is initiated")
}

func TestReplicaSetThroughTheLocalhostException(t *testing.T) {
	t.Parallel()
	s := acctest.StartSetWith(t, sandbox.Options{Members: 3, Secured: true, Unencrypted: true, LocalhostException: true, Booted: true})
	hosts, w := HostsOf(s.Members...), s.Workspace().TapMembers()
	config := ReplicaSet("rs", []string{hosts[0], hosts[1], hosts[2] + " priority = 3"})
	w.Write(config).Fail("plan").Has("the provider has none")

	w.Env = append(w.Env, "MONGODB_USERNAME=terraform", "MONGODB_PASSWORD="+MainPassword)
	w.Run("plan").Has("through the localhost exception", "admin.terraform")
	acctest.Equal(t, StepByStep(t, w, config), Counts{"replSetInitiate": 1, "createUser": 1, "replSetReconfig": 3})
	acctest.Equal(t, []string{s.Member(hosts[0]), s.Member(hosts[1]), s.State(hosts[2])}, []string{OrdinaryMember, OrdinaryMember, "PRIMARY"})
	acctest.Equal(t, termOf(s), 1)

	// The exception is closed now, and stays so until a restart.
	s.Admin(`{"dropUser":"terraform"}`)
	w.Fail("plan").Has("Cannot log in to rs", "keyfile")
	w.Env = append(w.Env, "MONGODB_KEYFILE="+s.Security.Keyfile)
	w.Apply(config).Has("has_login = false -> true", "with the keyfile")
}

func TestReplicaSetWithAnArbiter(t *testing.T) {
	t.Parallel()
	s := acctest.StartSetWith(t, sandbox.Options{Members: 4, Booted: true})
	hosts, w := HostsOf(s.Members...), s.Workspace()
	members := []string{hosts[0] + " priority = 2", hosts[1], hosts[2] + " arbiter = true"}
	w.Apply(ReplicaSet("rs", members)).Has("An arbiter acknowledges no write")
	acctest.Equal(t, s.State(hosts[2]), "ARBITER")

	w.Write(ReplicaSet("rs", append(slices.Clone(members[:2]), hosts[2]))).Fail("plan").Has("cannot change to or from an arbiter")
	w.Write(ReplicaSet("rs", members[:2])).Fail("plan").Has("The default write concern of rs would change")
	w.Apply(ReplicaSet("rs", []string{members[0], members[1], members[2], hosts[3] + " delay_seconds = 600, hidden = true"}))
	acctest.Equal(t, s.Member(hosts[3]), "priority:0.0 votes:0 hidden:true secondaryDelaySecs:600 tags:{}")

	s.Admin(`{"setDefaultRWConcern":1,"defaultWriteConcern":{"w":"majority"}}`)
	w.Apply(ReplicaSet("rs", []string{members[0], members[1], hosts[3]}))
	acctest.Equal(t, []string{s.Member(hosts[2]), s.Member(hosts[3])}, []string{"", OrdinaryMember})
}

func TestReplicaSetRefusedAtValidate(t *testing.T) {
	var eight []string
	for i := range 8 {
		eight = append(eight, fmt.Sprint("db", i))
	}
	RefusedAtValidate(t, map[string]Refusal{
		"no members":      Refused(ReplicaSet("rs", nil), "at least 1"),
		"two spellings":   Refused(ReplicaSet("rs", []string{"db1", "DB1:27017"}), "db1:27017 is listed twice"),
		"uri for host":    Refused(ReplicaSet("rs", []string{"mongodb://db1"}), "no scheme"),
		"hidden priority": Refused(ReplicaSet("rs", []string{"db1", "db2 hidden = true, priority = 1"}), "db2:27017 cannot have a priority"),
		"tagged arbiter":  Refused(ReplicaSet("rs", []string{"db1", `db2 arbiter = true, tags = { a = "b" }`}), "Invalid arbiter"),
		"none electable":  Refused(ReplicaSet("rs", []string{"db1 priority = 0"}), "No member can be elected"),
		"eight voters":    Refused(ReplicaSet("rs", eight), "Too many voters"),
		"half localhost":  Refused(ReplicaSet("rs", []string{"localhost", "db2"}), "Only some members are on localhost"),
		"reserved tag":    Refused(ReplicaSet("rs", []string{`db1 tags = { "mongoshard:origin" = "x" }`}), "must be none of"),
		"empty mode":      Refused(ReplicaSet("rs", []string{"db1"}, "settings = { write_concern_modes = { a = { dc = 0 } } }"), "must be between 1 and 50"),
	})
}

func TestRebuiltServersAreSetUpAgain(t *testing.T) {
	t.Parallel()
	c := acctest.Start(t, sandbox.Options{Shards: 1, Secured: true, Booted: true})
	s := Secured{Cluster: c, T: t}
	w := s.Workspace(fmt.Sprintf("uri = %q", c.URI()+"/?authMechanism=MONGODB-X509"), ClientTLS)
	w.Env = []string{"TF_VAR_password=", "TF_VAR_shard_password=", "MONGODB_KEYFILE=" + c.Security.Keyfile}
	config := ReplicaSet("config", HostsOf(c.Config.Members...)) + ReplicaSet("shard0", HostsOf(c.Shards[0].Members...)) +
		Block("shard", `name = "shard0"`, "hosts = mongoshard_replica_set.shard0.hosts", "depends_on = [mongoshard_replica_set.config]") +
		Block("zone", `name = "TESTDB"`, "shards = [mongoshard_shard.it.name]")

	w.Write(config + Block("balancer", "enabled = true")).Fail("plan").Has("cannot reach or log in to the cluster")
	w.Apply(config).Has("$external." + c.Security.Client.Subject())
	acctest.Must(t, c.Rebuild(t.Context()))
	w.Apply(config).Has("4 to add, 0 to change")
	acctest.Equal(t, c.Zones(), Zones{"TESTDB": {"shard0"}})
}
