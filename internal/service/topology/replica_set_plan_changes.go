package topology

import (
	"slices"

	"go.mongodb.org/mongo-driver/v2/bson"

	"github.com/mongoshard/terraform-provider-mongoshard/internal/catalog"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/plan"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/wording"
)

// setChange is one reconfig, or the election that must come before one.
type setChange struct {
	Reason string
	After  catalog.ReplicaSet
	// Joins are the hosts that it adds, and Enfranchises is the one that gets a vote.
	Joins        []string
	Enfranchises string
	// Deposes is the primary that steps down.
	Deposes string
}

// changesFrom lists every change that could come next, the best first: the set
// grows before it shrinks, and its primary goes last. None changes more than one vote.
func (s setSpec) changesFrom(set catalog.ReplicaSet) []setChange {
	var join, grants, arbiters, losses, election []setChange
	joined, adjusted, joins := set, withSettings(set, s.Settings), []string(nil)
	for _, wanted := range s.Members {
		host := wanted.Host
		member, isMember := set.Member(host)
		switch {
		case !isMember && wanted.Arbiter:
			arbiters = append(arbiters, setChange{Reason: "add the arbiter " + host, After: withNewMember(set, wanted)})
			continue
		case !isMember:
			// With no tags yet, an unfinished addition is not taken for a reporting member.
			wanted.MemberSettings = catalog.MemberSettings{Hidden: wanted.Hidden, DelaySeconds: wanted.DelaySeconds}
			joined, joins = withNewMember(joined, wanted), append(joins, host)
			continue
		}
		adjusted = withMember(adjusted, host, new(adjustment(member, wanted)))
		switch {
		case member.IsPrimary() && !wanted.IsElectable():
			election = []setChange{s.election(set, host)}
		case wanted.Votes < member.Votes:
			losses = append(losses, setChange{Reason: "take the vote of " + host, After: withMember(set, host, &wanted.MemberSettings)})
		case wanted.Votes > member.Votes && wanted.DelaySeconds == member.DelaySeconds:
			member.Votes = wanted.Votes
			grants = append(grants, setChange{Reason: "give a vote to " + host, After: withMember(set, host, &member.MemberSettings), Enfranchises: host})
		}
	}
	for _, host := range s.leaving() {
		if member, isMember := set.Member(host); member.IsPrimary() {
			election = []setChange{s.election(set, host)}
		} else if isMember {
			losses = append(losses, setChange{Reason: "remove " + host, After: withMember(set, host, nil)})
		}
	}
	if len(joins) > 0 {
		join = []setChange{{Reason: "add " + wording.List(joins), After: joined, Joins: joins}}
	}
	var adjust []setChange
	if !sameConfig(set, adjusted) {
		adjust = []setChange{{Reason: "change the settings", After: adjusted}}
	}
	return slices.Concat(join, grants, adjust, arbiters, losses, election)
}

// adjustment is as much of the wanted settings as a member can have with its present vote.
// All members are adjusted at once, since a tag and the write concerns that name it must change together.
func adjustment(member, wanted catalog.SetMember) catalog.MemberSettings {
	settings := wanted.MemberSettings
	switch {
	case wanted.Votes < member.Votes || member.IsPrimary() && !wanted.IsElectable():
		settings = member.MemberSettings
		settings.Tags = wanted.Tags
	case wanted.Votes > member.Votes:
		// It stays hidden until it has caught up, so as not to serve old data.
		settings.Votes, settings.Priority, settings.Hidden = 0, 0, wanted.Hidden || member.Hidden
	}
	return settings
}

// election foresees that the best of the members that stay electable takes over. If there is none, no member is primary.
func (s setSpec) election(set catalog.ReplicaSet, primary string) setChange {
	set.Members = slices.Clone(set.Members)
	set.Members[set.IndexOf(primary)].Status.State = catalog.StateSecondary
	for _, wanted := range s.Members {
		if member, _ := set.Member(wanted.Host); wanted.IsElectable() && member.IsElectable() && member.IsCaughtUp() {
			set.Members[set.IndexOf(wanted.Host)].Status.State = catalog.StatePrimary
			break
		}
	}
	return setChange{After: set, Deposes: primary}
}

func sameConfig(a, b catalog.ReplicaSet) bool {
	return a.Settings.Equal(b.Settings.SetSettings) && slices.EqualFunc(a.Members, b.Members, func(a, b catalog.SetMember) bool { return a.Equal(b.MemberSettings) })
}

// withMember changes a member or, for nil, removes it.
func withMember(set catalog.ReplicaSet, host string, settings *catalog.MemberSettings) catalog.ReplicaSet {
	if member, _ := set.Member(host); settings != nil && member.Equal(*settings) {
		return set
	}
	return withDocument(set, editedConfig(set, set.Version, host, settings))
}

func withNewMember(set catalog.ReplicaSet, member catalog.SetMember) catalog.ReplicaSet {
	return withDocument(set, withFields(set.Document, plan.Field("members", append(storedMembers(set), newMember(nextMemberID(set), member)))))
}

func withSettings(set catalog.ReplicaSet, settings catalog.SetSettings) catalog.ReplicaSet {
	if set.Settings.Equal(settings) {
		return set
	}
	var stored bson.D
	if i := fieldIndex(set.Document, "settings"); i >= 0 {
		stored, _ = set.Document[i].Value.(bson.D)
	}
	return withDocument(set, withFields(set.Document, plan.Field("settings", withFields(stored, settingsFields(settings)...))))
}

func settingsFields(settings catalog.SetSettings) bson.D {
	modes := make(map[string]bson.D)
	for name, needs := range settings.WriteConcerns {
		modes[name] = sortedDocument(needs)
	}
	return bson.D{
		plan.Field("electionTimeoutMillis", settings.ElectionTimeoutMS), plan.Field("chainingAllowed", settings.Chaining), plan.Field("getLastErrorModes", sortedDocument(modes)),
	}
}

// withDocument foresees the set under another configuration, once its new members have caught up.
func withDocument(set catalog.ReplicaSet, document bson.D) catalog.ReplicaSet {
	// It was read from BSON, and has gained only values of the right types.
	raw, _ := bson.Marshal(document)
	after, _ := catalog.ParseReplicaSet(raw, nil)
	for i, member := range after.Members {
		after.Members[i].Status.State = catalog.StateSecondary
		if was, wasMember := set.Member(member.Host); wasMember {
			after.Members[i].Status = was.Status
		}
	}
	return after
}
