package topology

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/mongoshard/terraform-provider-mongoshard/internal/catalog"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/plan"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/wording"
)

// setSpec is a replica set as the configuration has it.
type setSpec struct {
	Name string
	// Members have canonical hosts, and the highest priority first.
	Members  []catalog.SetMember
	Settings catalog.SetSettings
	StepDown bool
	// Earlier are the hosts that the plan started from. There are none on create.
	Earlier []string
}

// setState is what was observed of a set and of the hosts that are to join it.
type setState struct {
	catalog.FoundSet
	DefaultConcern DefaultWriteConcern
	// Login is the provider's own for this set, if it has one.
	Login *catalog.Login
	// ServesProvider means that the provider's URI is of no use without this set.
	ServesProvider bool
}

func (s setSpec) asSet() catalog.ReplicaSet {
	set := catalog.ReplicaSet{Name: s.Name, Members: s.Members}
	set.Settings.SetSettings = s.Settings
	return set
}

func (s setSpec) hosts() []string { return s.asSet().Hosts() }

// leaving are the only hosts that may be removed: those that the plan showed.
func (s setSpec) leaving() []string { return catalog.Without(s.Earlier, s.hosts()) }

func (s setSpec) seed() Seed {
	hosts := s.asSet().Hosts(catalog.SetMember.HoldsData, func(m catalog.SetMember) bool { return m.Discoverable() })
	return Seed{Set: s.Name, Hosts: slices.Sorted(slices.Values(hosts))}
}

// planReplicaSet plans the initiation, the first login and the members, each once the one before is done.
func planReplicaSet(wanted setSpec, now setState) (p plan.Plan, err error) {
	var refusal *plan.Refusal
	switch {
	case now.Entry == nil:
		p, refusal = planInitiation(wanted, now)
	case now.Set != nil:
		p, refusal = planMembers(wanted, now)
	}
	if refusal != nil {
		if refusal.Attribute != "step_down" {
			refusal.Attribute = "members"
		}
		return plan.Plan{}, refusal
	}
	p.Changes = []plan.Fact{plan.MembersChange(wanted.Name)}
	if now.Set != nil && len(catalog.Without(wanted.hosts(), wanted.Earlier)) > 0 {
		p.Changes = append(p.Changes, plan.ServersJoin)
	}
	switch {
	case now.Entry == nil:
		return p, nil
	case !now.Entry.IsWritable:
		return planElection(wanted.Name, now, p.Warnings()), nil
	case now.NeedsLogin():
		return planFirstLogin(wanted.Name, now, p.Warnings()), nil
	}
	return p, nil
}

// checkMember refuses what the server would.
func checkMember(m catalog.SetMember) error {
	switch {
	case m.Arbiter && (m.IsElectable() || !m.IsVoter() || !m.Discoverable() || len(m.Tags) > 0):
		return plan.Refuse("members", "Invalid arbiter "+m.Host, "An arbiter only votes. Give it nothing but arbiter = true.")
	case m.IsElectable() && (!m.IsVoter() || !m.Discoverable()):
		return plan.Refuse("members", m.Host+" cannot have a priority", "A member that is hidden, delayed or has no vote is never elected. Remove its priority.")
	}
	return nil
}

// checkMembers refuses members that can make no set.
func checkMembers(members []catalog.SetMember) error {
	set := catalog.ReplicaSet{Members: members}
	local := set.Hosts(func(m catalog.SetMember) bool {
		return slices.ContainsFunc([]string{"localhost:", "127.0.0.1:", "[::1]:"}, func(name string) bool { return strings.HasPrefix(m.Host, name) })
	})
	switch voters := set.Count(catalog.SetMember.IsVoter); {
	case set.Count(catalog.SetMember.IsElectable) == 0:
		return plan.Refuse("members", "No member can be elected", "At least one needs a vote and a priority above 0.")
	case voters > maxVoters:
		return plan.Refuse("members", "Too many voters", "A replica set has at most %d, and these are %d. Give the others votes = 0.", maxVoters, voters)
	case len(local) > 0 && len(local) < len(members):
		return plan.Refuse("members", "Only some members are on localhost", "The others could not reach %s. Name every member as the others know it.", wording.List(local))
	}
	return nil
}

// settings leave out a priority or a vote of 0, which every member passes through on its way in.
func (s setSpec) settings() (settings plan.Settings) {
	for _, m := range s.Members {
		add := func(isSet, adoptable bool, name, format string, args ...any) {
			if isSet {
				text := fmt.Sprintf(format, args...) + " " + m.Host
				settings = append(settings, plan.Setting{Attribute: "members", Element: m.Host + " " + name, Text: text, Adoptable: adoptable})
			}
		}
		add(true, false, "", "the member")
		add(m.Arbiter, false, "arbiter", "the arbiter")
		add(m.IsVoter(), true, "votes", "a vote for")
		add(m.IsElectable(), m.Priority == 1, "priority", "priority = %g on", m.Priority)
		add(m.Hidden, false, "hidden", "hidden = true on")
		add(m.DelaySeconds > 0, false, "delay", "delay_seconds = %d on", m.DelaySeconds)
		for _, name := range slices.Sorted(maps.Keys(m.Tags)) {
			add(true, false, "tag "+name, "the tag %q = %q on", name, m.Tags[name])
		}
	}
	if timeout := s.Settings.ElectionTimeoutMS; timeout != catalog.DefaultSetSettings.ElectionTimeoutMS {
		settings.AddElement("settings", "election_timeout_ms", "election_timeout_ms = %d", timeout)
	}
	if !s.Settings.Chaining {
		settings.AddElement("settings", "chaining", "chaining = false")
	}
	for _, name := range slices.Sorted(maps.Keys(s.Settings.WriteConcerns)) {
		settings.AddElement("settings", "mode "+name, "the write concern mode %s = %s", name, sortedDocument(s.Settings.WriteConcerns[name]))
	}
	return settings
}
