package topology

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"go.mongodb.org/mongo-driver/v2/bson"
	"pgregory.net/rapid"

	"github.com/mongoshard/terraform-provider-mongoshard/internal/catalog"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/plan"
)

var reportingTags = map[string]string{"use": "reporting"}

// setOf parses a set whose members are db0, db1 and so on, each given as the
// Extended JSON fields in which it differs from an ordinary one. db0 is the primary.
func setOf(t rapid.TB, settings string, members ...string) *catalog.ReplicaSet {
	t.Helper()
	parse := func(fields string) (document bson.D) {
		if err := bson.UnmarshalExtJSON([]byte("{"+fields+"}"), false, &document); err != nil {
			t.Fatal(err)
		}
		return document
	}
	var stored bson.A
	for i, fields := range members {
		ordinary := fmt.Sprintf(`"_id":%d,"host":"DB%[1]d:27017","hidden":false,"priority":1.0,"secondaryDelaySecs":{"$numberLong":"0"},"votes":{"$numberLong":"1"},"tags":{},"future":"kept"`, i)
		stored = append(stored, withFields(parse(ordinary), parse(fields)...))
	}
	return storedSet(t, withFields(parse(`"_id":"rs","version":1,"future":{"b":1,"a":2}`), append(parse(settings), plan.Field("members", stored))...))
}

func storedSet(t rapid.TB, config bson.D) *catalog.ReplicaSet {
	t.Helper()
	raw, err := bson.Marshal(config)
	set, parseErr := catalog.ParseReplicaSet(raw, nil)
	if err = errors.Join(err, parseErr); err != nil {
		t.Fatal(err)
	}
	for i := range set.Members {
		set.Members[i].Status.State = catalog.StateSecondary
	}
	set.Members[0].Status.State = catalog.StatePrimary
	return &set
}

func withStatus(s *catalog.ReplicaSet, i int, status catalog.MemberStatus) *catalog.ReplicaSet {
	s.Members[i].Status = status
	return s
}

func hiddenGoal(host string, votes int64) memberGoal {
	return memberGoal{Host: host, MemberSettings: catalog.MemberSettings{Hidden: true, Votes: votes}}
}

// verdictOf is a plan in a few words.
func verdictOf(p plan.Plan, err error) string {
	var parts []string
	switch {
	case err != nil:
		return "refused: " + err.Error()
	case len(p.Missing) > 0:
		return "needs: " + p.Missing[0].Summary
	case p.Waiting != "":
		return "waits: " + p.Waiting
	}
	for _, step := range p.Steps() {
		parts = append(parts, step.Name())
	}
	for _, warning := range p.Warnings() {
		parts = append(parts, warning.Summary)
	}
	return "[" + strings.Join(parts, "; ") + "]"
}

func TestReportingMemberVerdicts(t *testing.T) {
	const nonVoter, arbiter = `"priority":0,"votes":0`, `"priority":0,"arbiterOnly":true`
	var (
		three    = func() *catalog.ReplicaSet { return setOf(t, "", "", "", "") }
		full     = setOf(t, "", "", "", "", "", "", "", "", nonVoter)
		down     = catalog.MemberStatus{Down: true}
		hide     = memberSpec{memberGoal: hiddenGoal("db1", 1)}
		silence  = memberSpec{memberGoal: hiddenGoal("db1", 0)}
		join     = memberSpec{memberGoal: hiddenGoal("new", 0), Add: true}
		joined   = memberSpec{memberGoal: hiddenGoal("db1", 0), Add: true, Original: &memberOrigin{}}
		depose   = memberSpec{memberGoal: hiddenGoal("db0", 1), StepDown: true}
		tag      = memberSpec{memberGoal: memberGoal{Shard: "a", Host: "db1", KeepsVote: true, MemberSettings: catalog.MemberSettings{Tags: reportingTags}}}
		otherTag = memberGoal{Shard: "b", Host: "db2", KeepsVote: true, MemberSettings: catalog.MemberSettings{Tags: reportingTags}}
		shardB   = []catalog.ShardReplicas{{Shard: "b", ReplicaSet: *three()}}
		hiddenOf = func() *catalog.ReplicaSet { return setOf(t, "", "", nonVoter+`,"hidden":true`) }
	)
	for name, test := range map[string]struct {
		wanted memberSpec
		now    memberState
		want   string
	}{
		"default port and case":      {hide, memberState{Set: three()}, "[replSetReconfig]"},
		"uncommitted":                {silence, memberState{Set: hiddenOf()}, "waits: a majority of rs"},
		"between primaries":          {hide, memberState{Set: withStatus(three(), 0, catalog.MemberStatus{State: catalog.StateSecondary})}, "waits: rs to elect"},
		"shard yet to come":          {tag, memberState{}, "needs: No shard named a"},
		"syncing":                    {joined, memberState{Set: withStatus(hiddenOf(), 1, catalog.MemberStatus{State: "STARTUP2"})}, "waits: DB1:27017 to become a secondary"},
		"added but cut off":          {joined, memberState{Set: withStatus(hiddenOf(), 1, down)}, "needs: The primary cannot reach"},
		"lagging before its vote":    {hide, memberState{Set: withStatus(hiddenOf(), 1, catalog.MemberStatus{State: catalog.StateSecondary, Lag: time.Hour})}, "waits: DB1:27017 to catch up"},
		"horizons":                   {join, memberState{Set: setOf(t, "", `"horizons":{"out":"x:1"}`), Newcomer: blank("new")}, "refused: rs uses split horizons"},
		"fifty members":              {join, memberState{Set: setOf(t, "", append([]string{""}, slices.Repeat([]string{nonVoter}, 49)...)...), Newcomer: blank("new")}, "refused: rs is full"},
		"only a lagging successor":   {depose, memberState{Set: withStatus(setOf(t, "", "", ""), 1, catalog.MemberStatus{State: catalog.StateSecondary, Lag: time.Hour})}, "refused: rs would have no member to elect"},
		"sibling could win":          {depose, memberState{Set: three(), Siblings: []memberGoal{hiddenGoal("db1", 1)}}, "needs: DB1:27017 could still be elected"},
		"only a delayed voter left":  {silence, memberState{Set: setOf(t, "", "", "", `"priority":0,"secondaryDelaySecs":9`)}, "refused: rs would have no healthy voting majority"},
		"majority kept alone":        {silence, memberState{Set: withStatus(setOf(t, "", "", "", "", ""), 3, down)}, "[replSetReconfig; db1 will lose its vote]"},
		"majority lost with sibling": {silence, memberState{Set: withStatus(setOf(t, "", "", "", "", ""), 3, down), Siblings: []memberGoal{hiddenGoal("db2", 0)}}, "refused: rs would have no healthy voting majority"},
		"eighth voter":               {memberSpec{memberGoal: hiddenGoal("db7", 1)}, memberState{Set: full}, "refused: rs would have an eighth voter"},
		"sibling frees a vote":       {memberSpec{memberGoal: hiddenGoal("db7", 1)}, memberState{Set: full, Siblings: []memberGoal{hiddenGoal("db1", 0)}}, "needs: rs would have an eighth voter"},
		"arbiter moves the default":  {silence, memberState{Set: setOf(t, "", "", "", "", "", arbiter)}, "refused: The default write concern of rs would change"},
		"arbiter with a set default": {silence, memberState{Set: setOf(t, "", "", "", "", "", arbiter), DefaultConcern: DefaultWriteConcern{Explicit: true}}, "[replSetReconfig; db1 will lose its vote]"},
		"other shard lacks the tag":  {tag, memberState{Set: three(), OtherShards: shardB}, "[replSetReconfig; Other shards lack the tags of a/db1]"},
		"other shard gets the tag":   {tag, memberState{Set: three(), OtherShards: shardB, Siblings: []memberGoal{otherTag}}, "[replSetReconfig]"},
		"other shard cannot be read": {tag, memberState{Set: three(), OtherShards: []catalog.ShardReplicas{{Shard: "b", Err: errors.New("no")}}}, "[replSetReconfig; Cannot check b for the tags of a/db1]"},
		"production shares the tag":  {tag, memberState{Set: setOf(t, "", "", "", `"tags":{"use":"reporting"}`)}, "[replSetReconfig; Other members have the tags of a/db1]"},
		"delayed config server": {
			memberSpec{memberGoal: memberGoal{Host: "db1", MemberSettings: catalog.MemberSettings{DelaySeconds: 9}}},
			memberState{Set: setOf(t, `"configsvr":true`, "", "", "")}, "refused: Config servers cannot be delayed",
		},
		"delay stalls a write concern": {
			memberSpec{memberGoal: memberGoal{Host: "db1", MemberSettings: catalog.MemberSettings{DelaySeconds: 9, Tags: map[string]string{"dc": "w"}}}},
			memberState{Set: setOf(t, `"settings":{"getLastErrorModes":{"both":{"dc":2}}}`, `"tags":{"dc":"e"}`, `"tags":{"dc":"w"}`, "")}, "refused: The write concern both of rs would break",
		},
	} {
		if got := verdictOf(planReportingMember(test.wanted, nil, test.now)); !strings.HasPrefix(got, test.want) {
			t.Errorf("%s: got %q, want %q", name, got, test.want)
		}
	}
}

func TestReportingMemberLeavesWhatThePlanDidNotShow(t *testing.T) {
	seen := hiddenGoal("db1", 1)
	wanted := seen
	wanted.Tags = reportingTags
	for says, fields := range map[string]string{
		"now has votes = 0":           `"priority":0,"hidden":true,"votes":0`,
		"no longer has hidden = true": `"priority":0`,
		"now has delay_seconds = 9":   `"priority":0,"hidden":true,"secondaryDelaySecs":9`,
		`"use" = "backup"`:            `"priority":0,"hidden":true,"tags":{"use":"backup"}`,
	} {
		found := memberGoal{MemberSettings: setOf(t, "", "", fields).Members[1].MemberSettings}
		got := verdictOf(plan.Plan{}, plan.Guard{Seen: seen.settings(), Wanted: wanted.settings()}.CheckSeen(found.settings()))
		if !strings.HasPrefix(got, "refused: The cluster changed after the plan") || !strings.Contains(got, says) {
			t.Errorf("%s: got %q", says, got)
		}
	}
}

// converged plays the server: it takes each plan's first reconfig, checks it by
// the server's rules, and plans again until nothing is left.
func converged(t *rapid.T, set *catalog.ReplicaSet, planner func(memberState) (plan.Plan, error)) *catalog.ReplicaSet {
	for range 5 {
		p, err := planner(memberState{Set: set, Committed: true, Newcomer: blank("new")})
		if err != nil || p.Missing != nil || p.Waiting != "" {
			t.Fatal(verdictOf(p, err))
		}
		if len(p.Stages) == 0 {
			return set
		}
		if ready := p.Ready(); len(ready) != 1 || len(ready[0].Steps) != 1 {
			t.Fatalf("two reconfigs would be sent with no look between them: %v", ready)
		}
		next := storedSet(t, p.Steps()[0].Command[0].Value.(bson.D))
		if next.Version != set.Version+1 {
			t.Fatalf("version %d follows %d", next.Version, set.Version)
		}
		for _, member := range next.Members {
			was, wasMember := set.Member(member.Host)
			if member.IsElectable() && (!member.Discoverable() || !member.IsVoter() || !was.IsVoter()) || member.Votes > was.Votes && (!wasMember || was.DelaySeconds > 0) {
				t.Fatalf("%s went from %s to %s in one step", member.Host, was.MemberSettings, member.MemberSettings)
			}
		}
		set = next
	}
	t.Fatal("the plan does not converge")
	return nil
}

func TestReportingMemberRoundTrip(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		third := rapid.SampledFrom([]string{"", `"priority":2.5`, `"priority":0.0`, `"priority":0.0,"votes":{"$numberLong":"0"}`}).Draw(t, "third")
		before := setOf(t, `"settings":{"catchUpTimeoutMillis":7}`, "", `"tags":{"z":"1","a":"2"}`, third)
		wanted := memberSpec{Add: true, memberGoal: memberGoal{Host: rapid.SampledFrom([]string{"db2:27017", "db3:27017"}).Draw(t, "host")}}
		wanted.Hidden = rapid.Bool().Draw(t, "hidden")
		wanted.Tags = rapid.MapOfN(rapid.StringMatching(`[$.a-c]{1,3}`), rapid.String(), 1, 3).Draw(t, "tags")
		switch rapid.IntRange(0, 3).Draw(t, "vote") {
		case 0:
			wanted.DelaySeconds = 60
		case 1:
			wanted.Votes = 1
		case 2:
			wanted.KeepsVote = true
		}
		wanted.Original = wanted.Found(*before)

		applied := converged(t, before, func(now memberState) (plan.Plan, error) { return planReportingMember(wanted, nil, now) })
		if !meetsGoal(*applied, wanted.memberGoal) || wanted.Found(*applied) != nil {
			t.Fatalf("apply left %v", applied.Members)
		}
		restored := converged(t, applied, func(now memberState) (plan.Plan, error) { return planReportingMemberDestroy(wanted, now) })
		if diff := cmp.Diff(before.Document, withFields(restored.Document, plan.Field("version", int32(1)))); diff != "" {
			t.Fatalf("destroy left a difference:\n%s", diff)
		}
	})
}

func TestCanonicalHost(t *testing.T) {
	for text, want := range map[string]string{
		"DB3": "db3:27017", "db3:27017": "db3:27017", "Db3.Example.com:027018": "db3.example.com:27018", "[::1]": "[::1]:27017", "10.0.0.3:1": "10.0.0.3:1",
		"": "", "db3:": "", "db3:0": "", "db3:65536": "", "::1": "", "a,b": "", "rs/db3": "", "mongodb://db3": "", "u@db3": "", "db3?w=0": "",
	} {
		got, err := catalog.CanonicalHost(text)
		if (err != nil) != (want == "") || err == nil && got != want {
			t.Errorf("%q: got %q, %v; want %q", text, got, err, want)
		}
	}
}

func TestMemberConnectionString(t *testing.T) {
	entrance := catalog.Endpoint{Hosts: []string{"a:1", "b:2"}, TLS: true}
	const direct = "mongodb://db3:3/?readPreference=secondary&directConnection=true&tls=true"
	for _, test := range []struct {
		shard    string
		settings catalog.MemberSettings
		want     string
	}{
		{"", catalog.MemberSettings{Hidden: true, Tags: reportingTags}, direct},
		{"s", catalog.MemberSettings{DelaySeconds: 1, Tags: reportingTags}, direct},
		{"", catalog.MemberSettings{Tags: reportingTags}, "mongodb://a:1,b:2/?readPreference=secondary&readPreferenceTags=use:reporting&replicaSet=r%26s&tls=true"},
		{"s", catalog.MemberSettings{Tags: map[string]string{"b": "x y&w=0", "a": "1", "c": "1,2", "$d": "1"}}, "mongodb://a:1,b:2/?readPreference=secondary&readPreferenceTags=a:1,b:x%20y%26w%3D0&tls=true"},
	} {
		if got := connectionString(entrance, test.shard, "r&s", catalog.SetMember{Host: "db3:3", MemberSettings: test.settings}); got != test.want {
			t.Errorf("got %s, want %s", got, test.want)
		}
	}
}
