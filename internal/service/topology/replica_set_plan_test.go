package topology

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"go.mongodb.org/mongo-driver/v2/bson"
	"pgregory.net/rapid"

	"github.com/mongoshard/terraform-provider-mongoshard/internal/catalog"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/plan"
)

func ordinary(hosts ...string) (members []catalog.SetMember) {
	for _, host := range hosts {
		members = append(members, catalog.SetMember{Host: host + ":27017", MemberSettings: catalog.MemberSettings{Priority: 1, Votes: 1}})
	}
	return members
}

func blank(host string) catalog.Server {
	return catalog.Server{Host: host + ":27017", Candidate: catalog.Candidate{AwaitsSet: true}, Access: catalog.NoLogin, Blank: true}
}

// running is a set as its primary shows it, beside some blank servers.
func running(set *catalog.ReplicaSet, servers ...catalog.Server) setState {
	entry := catalog.Server{Host: set.Hosts(catalog.SetMember.IsPrimary)[0], Candidate: catalog.Candidate{IsWritable: true}, Access: catalog.NoLogin}
	return setState{FoundSet: catalog.FoundSet{Entry: &entry, Set: set, Committed: true, Servers: servers}}
}

func canonicalHosts(set *catalog.ReplicaSet) []string {
	return strings.Fields(strings.ToLower(strings.Join(set.Hosts(), " ")))
}

func TestReplicaSetVerdicts(t *testing.T) {
	const nonVoter = `"priority":0,"votes":0`
	var (
		three   = func() *catalog.ReplicaSet { return setOf(t, "", "", "", "") }
		joining = func(status catalog.MemberStatus) setState {
			return running(withStatus(setOf(t, "", "", "", "", nonVoter), 3, status))
		}
		replace = setSpec{Name: "rs", Members: ordinary("db0", "db1", "db3"), Earlier: canonicalHosts(three())}
		create  = setSpec{Name: "rs", Members: ordinary("db0", "db1")}
		down    = catalog.MemberStatus{Down: true}
		booted  = func(first, second func(*catalog.Server)) setState {
			servers := []catalog.Server{blank("db0"), blank("db1")}
			first(&servers[0])
			second(&servers[1])
			return setState{FoundSet: catalog.FoundSet{Servers: servers}}
		}
		asIs   = func(*catalog.Server) {}
		filled = func(s *catalog.Server) { s.Collections = 2 }
		stale  = booted(asIs, asIs)
		used   = blank("db3")
	)
	stale.InCluster, used.Collections = []string{"gone:1"}, 1
	for name, test := range map[string]struct {
		wanted setSpec
		now    setState
		want   string
	}{
		"one standalone has data":  {create, booted(asIs, filled), "[replSetInitiate; The replica set rs will be initiated]"},
		"two standalones have":     {create, booted(filled, filled), "refused: db1:27017 holds data of its own"},
		"mixed roles":              {create, booted(asIs, func(s *catalog.Server) { s.ConfigServer = 2 }), "refused: db1:27017 has another cluster role"},
		"the cluster has the name": {create, stale, "refused: The cluster already has a replica set named rs"},
		"a newcomer has data":      {replace, running(three(), used), "refused: db3:27017 holds data of its own"},
		"a dead member":            {replace, running(withStatus(three(), 2, down), blank("db3")), "[replSetReconfig; replSetReconfig; replSetReconfig; replSetReconfig; New members"},
		"still syncing":            {replace, joining(catalog.MemberStatus{State: "STARTUP2"}), "waits: db3:27017 to catch up"},
		"lagging":                  {replace, joining(catalog.MemberStatus{State: catalog.StateSecondary, Lag: time.Hour}), "waits: db3:27017 to catch up"},
		"cut off":                  {replace, joining(down), "needs: The primary cannot reach db3"},
		"only a dead one left": {
			setSpec{Name: "rs", Members: ordinary("db0", "db2"), Earlier: replace.Earlier}, running(withStatus(three(), 2, down)), "refused: rs would have no healthy voting majority",
		},
		"builds no indexes": {
			setSpec{Name: "rs", Members: ordinary("db0", "db1")}, running(setOf(t, "", "", `"priority":0,"buildIndexes":false`)), "refused: db1:27017 cannot have a priority",
		},
		"added since the plan": {
			setSpec{Name: "rs", Members: ordinary("db0", "db1"), Earlier: replace.Earlier[:2]}, running(three()), "[]",
		},
	} {
		if got := verdictOf(planReplicaSet(test.wanted, test.now)); !strings.HasPrefix(got, test.want) {
			t.Errorf("%s: got %q, want %q", name, got, test.want)
		}
	}
}

func TestANewSetIsNotLeftToElectItself(t *testing.T) {
	now := running(setOf(t, "", "", "", ""))
	now.NeverElected, now.Entry.Candidate = true, catalog.Candidate{IsSecondary: true}
	withStatus(now.Set, 0, catalog.MemberStatus{State: catalog.StateSecondary})
	p, err := planReplicaSet(setSpec{Name: "rs", Members: ordinary("db0", "db1", "db2")}, now)
	if steps := p.Steps(); err != nil || len(steps) != 1 || steps[0].Name() != "replSetStepUp" {
		t.Errorf("got %v, %v", steps, err)
	}
}

// drawMembers draws a valid set from the hosts db0 to db9.
func drawMembers(t *rapid.T, label string) []catalog.SetMember {
	return rapid.Custom(func(t *rapid.T) (members []catalog.SetMember) {
		for _, i := range rapid.SliceOfNDistinct(rapid.IntRange(0, 9), 1, 9, rapid.ID).Draw(t, "hosts") {
			member := ordinary(fmt.Sprint("db", i))[0]
			member.MemberSettings = rapid.SampledFrom([]catalog.MemberSettings{
				member.MemberSettings, member.MemberSettings, {Priority: 2, Votes: 1, Tags: map[string]string{"dc": "a"}},
				{Votes: 1}, {}, {Votes: 1, Hidden: true}, {DelaySeconds: 60, Hidden: true},
			}).Draw(t, "settings")
			members = append(members, member)
		}
		return members
	}).Filter(func(members []catalog.SetMember) bool { return checkMembers(members) == nil }).Draw(t, label)
}

// checkReconfig applies the server's rules, and the provider's own.
func checkReconfig(t *rapid.T, before, after *catalog.ReplicaSet) {
	voters, had := after.Hosts(catalog.SetMember.IsVoter), before.Hosts(catalog.SetMember.IsVoter)
	primary, _ := after.Member(before.Hosts(catalog.SetMember.IsPrimary)[0])
	if after.Version != before.Version+1 || len(catalog.Without(voters, had))+len(catalog.Without(had, voters)) > 1 || !primary.IsElectable() || checkMembers(after.Members) != nil {
		t.Fatalf("no server would go from %v to %v", before.Members, after.Members)
	}
	for _, member := range after.Members {
		was, wasMember := before.Member(member.Host)
		if checkMember(member) != nil || member.IsVoter() && (!wasMember || member.DelaySeconds+was.DelaySeconds > 0) || member.IsElectable() && !was.IsVoter() {
			t.Fatalf("%s went from %s to %s in one step", member.Host, was.MemberSettings, member.MemberSettings)
		}
	}
}

func TestAnySetBecomesAnyOther(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		first := setSpec{Name: "rs", Members: drawMembers(t, "before"), Settings: catalog.DefaultSetSettings}
		set := storedSet(t, append(firstConfig(first.asSet(), catalog.Server{}), plan.Field("version", 1)))
		elect := func(except string) {
			winner := rapid.SampledFrom(catalog.Without(set.Hosts(catalog.SetMember.IsElectable), []string{except})).Draw(t, "primary")
			setPrimary(set, winner)
		}
		elect("")
		wanted := setSpec{Name: "rs", Members: drawMembers(t, "after"), Settings: first.Settings, StepDown: true, Earlier: first.hosts()}
		wanted.Settings.Chaining = rapid.Bool().Draw(t, "chaining")
		var servers []catalog.Server
		for _, host := range wanted.hosts() {
			servers = append(servers, blank(strings.TrimSuffix(host, ":27017")))
		}

		for range 60 {
			p, err := planReplicaSet(wanted, running(set, servers...))
			if err != nil || p.Missing != nil || p.Waiting != "" {
				t.Fatal(verdictOf(p, err))
			}
			if len(p.Stages) == 0 {
				reached := setSpec{Members: set.Members, Settings: set.Settings.SetSettings}
				if !slices.Equal(sortedTexts(reached.settings()), sortedTexts(wanted.settings())) {
					t.Fatalf("apply left %v", set.Members)
				}
				return
			}
			step, primary := p.Steps()[0], set.Hosts(catalog.SetMember.IsPrimary)[0]
			if len(p.Ready()) != 1 || step.Target.Host != primary {
				t.Fatalf("%s is not the one step of its round, for the primary", step)
			}
			if step.Name() == "replSetStepDown" {
				elect(primary)
				continue
			}
			next := storedSet(t, step.Command[0].Value.(bson.D))
			checkReconfig(t, set, next)
			set = setPrimary(next, primary)

			// The guard must take each state on the way for the apply's own work.
			guard := plan.Guard{Seen: first.settings(), Wanted: wanted.settings(), Begun: true}
			if err := guard.CheckSeen(setSpec{Members: set.Members, Settings: set.Settings.SetSettings}.settings()); err != nil {
				t.Fatal(err)
			}
		}
		t.Fatal("the plan does not converge")
	})
}

func setPrimary(set *catalog.ReplicaSet, host string) *catalog.ReplicaSet {
	for i := range set.Members {
		set.Members[i].Status.State = catalog.StateSecondary
	}
	return withStatus(set, set.IndexOf(host), catalog.MemberStatus{State: catalog.StatePrimary})
}

func sortedTexts(settings plan.Settings) (texts []string) {
	for _, setting := range settings {
		texts = append(texts, setting.Text)
	}
	slices.Sort(texts)
	return texts
}
