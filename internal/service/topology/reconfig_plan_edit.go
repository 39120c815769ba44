package topology

import (
	"maps"
	"slices"

	"go.mongodb.org/mongo-driver/v2/bson"

	"github.com/mongoshard/terraform-provider-mongoshard/internal/catalog"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/plan"
)

// memberGoal is where a resource is taking one member.
type memberGoal struct {
	// Shard is empty for the set that the provider's URI leads to.
	Shard, Host string
	catalog.MemberSettings
	// KeepsVote leaves the member's vote as it is, in place of Votes.
	KeepsVote bool
	// Leaves removes the member from the set.
	Leaves bool
}

// settingsFrom is what the goal makes of a member's present settings.
func (g memberGoal) settingsFrom(present catalog.MemberSettings) catalog.MemberSettings {
	settings := g.MemberSettings
	if g.KeepsVote {
		settings.Votes = present.Votes
	}
	return settings
}

// meetsGoal reports whether the set is already as the goal has it.
func meetsGoal(s catalog.ReplicaSet, goal memberGoal) bool {
	member, isMember := s.Member(goal.Host)
	if goal.Leaves {
		return !isMember
	}
	return isMember && member.Equal(goal.settingsFrom(member.MemberSettings))
}

// withGoals foresees the set's members once the goals are met. It is for judging, not for sending.
func withGoals(s catalog.ReplicaSet, goals ...memberGoal) catalog.ReplicaSet {
	s.Members = slices.Clone(s.Members)
	for _, goal := range goals {
		i := s.IndexOf(goal.Host)
		if i < 0 {
			i, s.Members = len(s.Members), append(s.Members, catalog.SetMember{Host: goal.Host, Status: catalog.MemberStatus{State: catalog.StateSecondary}})
		}
		member := &s.Members[i]
		settings := goal.settingsFrom(member.MemberSettings)
		// A member gets its vote only once it has caught up.
		if settings.Votes > member.Votes && !member.Status.Down {
			member.Status = catalog.MemberStatus{State: catalog.StateSecondary}
		}
		member.MemberSettings = settings
		if goal.Leaves {
			s.Members = slices.Delete(s.Members, i, i+1)
		}
	}
	return s
}

// editedConfig is the whole configuration, at a later version, with one member set, added or (for nil) removed.
func editedConfig(s catalog.ReplicaSet, version int64, host string, settings *catalog.MemberSettings) bson.D {
	members, i := storedMembers(s), s.IndexOf(host)
	switch {
	case settings == nil:
		members = slices.Delete(members, i, i+1)
	case i < 0:
		members = append(members, newMember(nextMemberID(s), catalog.SetMember{Host: host, MemberSettings: *settings}))
	default:
		member, _ := members[i].(bson.D)
		members[i] = withFields(member, memberFields(*settings, s.Members[i].MemberSettings)...)
	}
	return withFields(s.Document, plan.Field("version", version), plan.Field("members", members))
}

// storedMembers is a copy of the members as the configuration has them.
func storedMembers(s catalog.ReplicaSet) bson.A {
	stored, _ := s.Document[fieldIndex(s.Document, "members")].Value.(bson.A)
	return slices.Clone(stored)
}

func nextMemberID(s catalog.ReplicaSet) int {
	return slices.MaxFunc(s.Members, func(a, b catalog.SetMember) int { return a.ID - b.ID }).ID + 1
}

func newMember(id int, member catalog.SetMember) bson.D {
	document := append(bson.D{plan.Field("_id", id), plan.Field("host", member.Host)}, memberFields(member.MemberSettings, catalog.MemberSettings{})...)
	if member.Arbiter {
		document = append(document, plan.Field("arbiterOnly", true))
	}
	return document
}

// memberFields leaves out tags that stay the same, so that they keep their order.
func memberFields(s, present catalog.MemberSettings) bson.D {
	fields := bson.D{plan.Field("hidden", s.Hidden), plan.Field("priority", s.Priority), plan.Field("secondaryDelaySecs", s.DelaySeconds), plan.Field("votes", s.Votes)}
	if maps.Equal(s.Tags, present.Tags) && s.Origin == present.Origin {
		return fields
	}
	tags := sortedDocument(s.Tags)
	if s.Origin != "" {
		tags = append(tags, plan.Field(catalog.OriginTag, s.Origin))
	}
	return append(fields, plan.Field("tags", tags))
}

func sortedDocument[T any](values map[string]T) bson.D {
	document := bson.D{}
	for _, name := range slices.Sorted(maps.Keys(values)) {
		document = append(document, plan.Field(name, values[name]))
	}
	return document
}

func fieldIndex(document bson.D, name string) int {
	return slices.IndexFunc(document, func(e bson.E) bool { return e.Key == name })
}

func withFields(document bson.D, fields ...bson.E) bson.D {
	document = slices.Clone(document)
	for _, replacement := range fields {
		if i := fieldIndex(document, replacement.Key); i >= 0 {
			document[i] = replacement
		} else {
			document = append(document, replacement)
		}
	}
	return document
}
