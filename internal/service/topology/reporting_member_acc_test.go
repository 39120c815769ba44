//go:build !unit

package topology_test

import (
	"fmt"
	"strings"
	"sync"
	"testing"

	"go.mongodb.org/mongo-driver/v2/bson"
	"go.mongodb.org/mongo-driver/v2/mongo/options"

	"github.com/mongoshard/terraform-provider-mongoshard/internal/testing/acctest"
	. "github.com/mongoshard/terraform-provider-mongoshard/internal/testing/fixture"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/testing/sandbox"
)

// servedBy lists the members that answer twenty reads, each as the server names itself.
func servedBy(t *testing.T, uri string) map[string]bool {
	t.Helper()
	clientOptions := options.Client().ApplyURI(uri)
	admin, servers := acctest.Connect(t, clientOptions).Database("admin"), make(map[string]bool)
	for range 20 {
		reply, err := admin.RunCommand(t.Context(), bson.D{{Key: "hello", Value: 1}}, options.RunCmd().SetReadPreference(clientOptions.ReadPreference)).Raw()
		acctest.Must(t, err)
		servers[reply.Lookup("me").StringValue()] = true
	}
	return servers
}

func TestReportingMemberLifecycle(t *testing.T) {
	t.Parallel()
	s := acctest.StartSet(t, 3)
	_, others := s.Roles()
	host, w := others[0].Host, s.Workspace()
	s.Reconfigure(s.Spare().Host, `{"priority":0,"votes":0,"hidden":true,"secondaryDelaySecs":3600,"tags":{"z":"1","a":"2"}}`)
	s.Reconfigure("", `{"heartbeatTimeoutSecs":11,"catchUpTimeoutMillis":4321,"getLastErrorModes":{"slow":{"z":1}}}`)
	before := s.Config()
	s.KeepWriting()

	w.Apply(ShowingCommands + Member("it", host, HiddenMember)).Has(`(primary) admin {"replSetReconfig"`).Lacks("force")
	acctest.Equal(t, s.Member(host), HiddenVoter)
	acctest.Equal(t, servedBy(t, w.Output("it")), map[string]bool{host: true})
	acctest.Equal(t, servedBy(t, s.URI()+"&readPreference=secondary"), map[string]bool{others[1].Host: true})

	w.Apply(Member("it", host, "hidden = false", "votes = 0", ReportingTag)).Has("will lose its vote")
	acctest.Equal(t, s.Member(host), "priority:0.0 votes:0 hidden:false secondaryDelaySecs:0 tags:{use:reporting}")

	oddTags := Member("it", host, "votes = 0", `tags = { "$set" = "1", rack = "a:1,2", "x.y" = "a b&w=0+é%" }`)
	w.Apply(oddTags)
	const oddlyTagged = "priority:0.0 votes:0 hidden:false secondaryDelaySecs:0 tags:{$set:1,rack:a:1,2,x.y:a b&w=0+é%}"
	acctest.Equal(t, s.Member(host), oddlyTagged)
	acctest.Equal(t, servedBy(t, w.Output("it")), map[string]bool{host: true})

	s.Reconfigure(host, `{"priority":0.5,"votes":1,"tags":{"by":"hand"}}`)
	w.Apply(oddTags).Has("0.5 -> 0", "1 -> 0", `"hand" -> null`)
	acctest.Equal(t, s.Member(host), oddlyTagged)

	w.Write(Member("it", host, ReportingTag, "delay_seconds = 3600")).Run("plan", "-out=saved")
	s.Reconfigure(host, `{"tags":{"after":"plan"}}`)
	w.Fail("apply", "saved").Has("The cluster changed after the plan", `"after" = "plan"`)
	w.Apply(Member("it", host, HiddenMember, "delay_seconds = 3600"))
	acctest.Equal(t, s.Member(host), "priority:0.0 votes:0 hidden:true secondaryDelaySecs:3600 tags:{}")

	version, imported := s.Version(), s.Workspace()
	Imports(imported, "reporting_member", host).Has("delay_seconds = 3600", "hidden = true")
	imported.Apply(Member("it", host, HiddenMember, "delay_seconds = 3600", "votes = 0", "tags = {}", "add = true"))
	imported.Destroy().Has("stays a reporting member")
	acctest.Equal(t, s.Version(), version)

	w.Destroy().Has("gets its earlier settings back")
	acctest.Equal(t, s.Config(), before)
}

func TestReportingMemberAdded(t *testing.T) {
	t.Parallel()
	s := acctest.StartSet(t, 1)
	spare, w, before := s.Spare(), s.Workspace(), s.Config()
	host := strings.Replace(spare.Host, "127.0.0.1", "localhost", 1)
	s.KeepWriting()

	w.Apply(Member("it", " "+strings.ToUpper(host), HiddenMember, "add = true", "votes = 1")).Has("will copy all the data of rs").Lacks("erases")
	acctest.Equal(t, s.Member(host), HiddenVoter)
	acctest.Equal(t, s.State(host), "SECONDARY")

	version := s.Version()
	w.Apply(Member("it", host, HiddenMember, "add = true", "votes = 1")).Has("0 added, 1 changed, 0 destroyed")
	w.Write(Member("it", host, HiddenMember) + Member("twin", strings.ToUpper(host), HiddenMember)).Fail("plan").Has("Two resources manage " + host)
	w.Write(Member("it", host, HiddenMember) + Member("alias", spare.Host, HiddenMember, "add = true")).Fail("plan").Has("It is the member " + host + " of rs")

	// A workspace with no state cannot know that the host was added.
	rerun := s.Workspace()
	rerun.Apply(Member("it", host, HiddenMember, "add = true", "votes = 1"))
	rerun.Destroy().Has("stays a reporting member")
	acctest.Equal(t, s.Version(), version)

	w.Apply(Member("it", host, HiddenMember, "add = true"))
	acctest.Equal(t, s.Member(host), HiddenNonVoter)
	w.Destroy().Has("will leave rs")
	acctest.Equal(t, s.Config(), before)
}

func TestReportingMembersTogether(t *testing.T) {
	t.Parallel()
	s := acctest.StartSet(t, 3)
	primary, others := s.Roles()
	w, before := s.Workspace(), s.Config()
	s.KeepWriting()
	both := Member("a", primary.Host, HiddenMember, "votes = 0", "step_down = true") + Member("b", others[0].Host, HiddenMember, "votes = 0")

	w.Write(both+Member("c", others[1].Host, HiddenMember)).Fail("plan").Has("rs would have no member to elect", "in the same run")

	term := s.Admin(`{"replSetGetStatus":1}`).Lookup("term").AsInt64()
	w.Apply(both).Has("An election will be held in rs", "Only one member of rs will be electable", "If "+others[1].Host+" fails")
	acctest.Equal(t, []string{s.Member(primary.Host), s.Member(others[0].Host)}, []string{HiddenNonVoter, HiddenNonVoter})
	acctest.Equal(t, s.State(others[1].Host), "PRIMARY")
	acctest.Equal(t, s.Admin(`{"replSetGetStatus":1}`).Lookup("term").AsInt64(), term+1)

	w.Destroy()
	acctest.Equal(t, s.Config(), before)

	w.Apply(Member("it", primary.Host, HiddenMember))
	w.Apply(Member("it", others[0].Host, HiddenMember)).Has("must be replaced").Lacks("Only one member")
	acctest.Equal(t, []string{s.Member(primary.Host), s.Member(others[0].Host)}, []string{OrdinaryMember, HiddenVoter})
	w.Destroy()
	acctest.Equal(t, s.Config(), before)
}

func TestReportingMemberFollowsFailover(t *testing.T) {
	t.Parallel()
	s := acctest.StartSet(t, 3)
	first, others := s.Roles()
	host, w := others[0].Host, s.Workspace()
	w.Apply(Member("it", host, HiddenMember))
	s.KeepWriting()

	// The primary steps down while the provider's reconfig is on its way to it.
	steppedDown := make(chan error, 1)
	stepDown := sync.OnceFunc(func() {
		steppedDown <- s.Client.Database("admin").RunCommand(t.Context(), bson.D{{Key: "replSetStepDown", Value: 11}}).Err()
	})
	w.TapMembers().Tap.SetGate(func(r sandbox.Request) bool {
		if r.Host == first.Host && r.Name == "replSetReconfig" {
			stepDown()
		}
		return true
	})
	w.Write(Member("it", host, ReportingTag)).Run("apply", "-auto-approve")
	acctest.Must(t, <-steppedDown)
	w.Settled()
	acctest.Equal(t, s.Member(host), "priority:0.0 votes:1 hidden:false secondaryDelaySecs:0 tags:{use:reporting}")
	acctest.Equal(t, s.State(others[1].Host), "PRIMARY")

	// Here the primary is lost before the run starts, and the election is yet to come.
	s.Reconfigure("", `{"electionTimeoutMillis":7000}`)
	others[1].Kill()
	w.Destroy()
	acctest.Equal(t, s.Member(host), OrdinaryMember)
}

func TestReportingMemberRefusedAtPlan(t *testing.T) {
	t.Parallel()
	s := acctest.StartSet(t, 3)
	primary, others := s.Roles()
	w, east, west, spare := s.Workspace(), others[0].Host, others[1].Host, s.Spare().Host
	refused := func(config string, says ...string) {
		t.Helper()
		version := s.Version()
		w.Write(config).Fail("plan").Has(says...)
		acctest.Equal(t, s.Version(), version)
	}
	s.Reconfigure(east, `{"tags":{"dc":"east"}}`)
	s.Reconfigure(west, `{"tags":{"dc":"west"}}`)

	refused(Member("it", "db9", HiddenMember), "db9:27017 is not a member of rs", east)
	refused(Member("it", sandbox.ClosedPort(t.Context()), HiddenMember, "add = true"), "is unreachable")
	refused(Member("it", primary.Host, HiddenMember), "is the primary of rs", "step_down = true")
	refused(Member("it", east, HiddenMember, `shard = "rs"`), "Omit shard")
	refused(Member("it", east, ReportingTag), "Unmanaged settings", `"dc" = "east"`, "terraform import")
	s.Reconfigure("", `{"getLastErrorModes":{"both":{"dc":2}}}`)
	w.Write(Member("it", east, ReportingTag)).Run("import", "mongoshard_reporting_member.it", east)
	refused(Member("it", east, ReportingTag), "The write concern both of rs would break")
	w.Run("state", "rm", "mongoshard_reporting_member.it")

	s.Admin(`{"setDefaultRWConcern":1,"defaultWriteConcern":{"w":3}}`)
	s.Reconfigure("", `{"getLastErrorModes":{}}`)
	refused(Member("it", east, `tags = { dc = "east" }`, "delay_seconds = 60"), "It is w: 3")
	s.Admin(`{"setDefaultRWConcern":1,"defaultWriteConcern":{"w":1}}`)

	others[1].Kill()
	acctest.Eventually(t, "the primary misses the member", func() bool { return s.State(west) != "SECONDARY" })
	refused(Member("it", west, `tags = { dc = "west" }`), west+" is unreachable")
	refused(Member("it", east, `tags = { dc = "east" }`, "votes = 0"), "no healthy voting majority", west)

	s.Reconfigure(west, `{"votes":0,"priority":0}`)
	arbiter := s.Spare().Host
	s.Reconfigure(arbiter, `{"arbiterOnly":true}`)
	refused(Member("it", arbiter, HiddenMember), "is an arbiter")
	for range 4 {
		s.Reconfigure(sandbox.ClosedPort(t.Context()), `{}`)
	}
	refused(Member("it", spare, HiddenMember, "add = true", "votes = 1"), "eighth voter")
}

func TestReportingMemberRefusedAtValidate(t *testing.T) {
	RefusedAtValidate(t, map[string]Refusal{
		"delayed voter": Refused(Member("it", "db3", HiddenMember, "votes = 1", "delay_seconds = 60"), "A delayed member cannot vote"),
		"neither":       Refused(Member("it", "db3", "tags = {}"), "must be hidden or tagged"),
		"uri for host":  Refused(Member("it", "mongodb://db3", HiddenMember), "Invalid host", "no scheme"),
		"unusable tag":  Refused(Member("it", "db3", `tags = { rack = "a:1" }`), "No tag fits in a connection string"),
		"null tag":      Refused(Member("it", "db3", `tags = { use = null }`), "null value"),
	})
}

func TestReportingMemberOfShard(t *testing.T) {
	t.Parallel()
	c := acctest.Start(t, sandbox.Options{Shards: 2, ShardMembers: []int{2, 2}})
	w, sets := c.Workspace(), []*acctest.Set{c.Set(c.Shards[0]), c.Set(c.Shards[1])}
	w.Env = []string{"MONGODB_URI=" + c.URI()}
	var hosts []string
	for _, s := range sets {
		_, others := s.Roles()
		hosts = append(hosts, others[0].Host)
	}
	on := func(i int, attributes ...string) string {
		return Member(sets[i].Name, hosts[i], append(attributes, fmt.Sprintf("shard = %q", sets[i].Name))...)
	}
	c.Admin(`{"shardCollection":"TESTDB.c","key":{"_id":"hashed"}}`)

	w.Write(Member("it", hosts[0], HiddenMember)).Fail("plan").Has("Missing shard")
	w.Write(Member("it", c.Router.Host, HiddenMember, `shard = "shard0"`, "add = true")).Fail("plan").Has("cannot join a replica set")

	sets[0].Workspace().Write(Member("it", hosts[0], HiddenMember)).Run("plan").Has("1 to add")

	writesSurvived := c.KeepWriting(Coll, func(int) bson.D { return bson.D{} })
	w.Apply(on(0, ReportingTag)).Has("Other shards lack the tags of shard0/"+hosts[0], "in shard1", "Only one member of shard0 will be electable")
	w.Apply(on(0, ReportingTag) + on(1, ReportingTag)).Lacks("Other shards lack")
	uri := w.Output("shard0")
	acctest.Eventually(t, "mongos sends tagged reads to the reporting members", func() bool {
		plan := explainFind(t, uri, c.DB)
		return strings.Contains(plan, portOf(hosts[0])) && strings.Contains(plan, portOf(hosts[1]))
	})

	w.Apply(on(0, HiddenMember) + on(1, ReportingTag)).Has("mongos cannot reach shard0/" + hosts[0])
	acctest.Eventually(t, "the catalog drops the hidden member", func() bool { return !strings.Contains(c.Field("shards", "shard0", "host"), hosts[0]) })
	w.Settled()
	acctest.Equal(t, servedBy(t, w.Output("shard0")), map[string]bool{hosts[0]: true})
	Imports(c.Workspace(), "reporting_member", "shard0/"+hosts[0]).Has(`shard = "shard0"`, "hidden = true")

	w.Destroy()
	acctest.Equal(t, []string{sets[0].Member(hosts[0]), sets[1].Member(hosts[1])}, []string{OrdinaryMember, OrdinaryMember})
	writesSurvived()
}

// portOf is how explain names a server.
func portOf(host string) string {
	_, port, _ := strings.Cut(host, ":")
	return `"port": {"$numberInt":"` + port + `"}`
}

func explainFind(t *testing.T, uri, database string) string {
	t.Helper()
	clientOptions := options.Client().ApplyURI(uri)
	db := acctest.Connect(t, clientOptions).Database(database)
	request := bson.D{{Key: "explain", Value: bson.D{{Key: "find", Value: "c"}}}}
	plan, err := db.RunCommand(t.Context(), request, options.RunCmd().SetReadPreference(clientOptions.ReadPreference)).Raw()
	acctest.Must(t, err)
	return plan.String()
}
