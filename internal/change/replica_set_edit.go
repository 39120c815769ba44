package change

import (
	"maps"
	"slices"

	"go.mongodb.org/mongo-driver/v2/bson"
)

// MemberGoal is where a resource is taking one member.
type MemberGoal struct {
	// Shard is empty for the set that the provider's URI leads to.
	Shard, Host string
	MemberSettings
	// KeepsVote leaves the member's vote as it is, in place of Votes.
	KeepsVote bool
	// Leaves removes the member from the set.
	Leaves bool
}

// settingsFrom is what the goal makes of a member's present settings.
func (g MemberGoal) settingsFrom(present MemberSettings) MemberSettings {
	settings := g.MemberSettings
	if g.KeepsVote {
		settings.Votes = present.Votes
	}
	return settings
}

// Meets reports whether the set is already as the goal has it.
func (s ReplicaSet) Meets(goal MemberGoal) bool {
	member, isMember := s.Member(goal.Host)
	if goal.Leaves {
		return !isMember
	}
	return isMember && member.Equal(goal.settingsFrom(member.MemberSettings))
}

// after foresees the set's members once the goals are met. It is for judging, not for sending.
func (s ReplicaSet) after(goals ...MemberGoal) ReplicaSet {
	s.Members = slices.Clone(s.Members)
	for _, goal := range goals {
		i := s.indexOf(goal.Host)
		if i < 0 {
			i, s.Members = len(s.Members), append(s.Members, SetMember{Host: goal.Host, Status: MemberStatus{State: StateSecondary}})
		}
		member := &s.Members[i]
		settings := goal.settingsFrom(member.MemberSettings)
		// A member gets its vote only once it has caught up.
		if settings.Votes > member.Votes && !member.Status.Down {
			member.Status = MemberStatus{State: StateSecondary}
		}
		member.MemberSettings = settings
		if goal.Leaves {
			s.Members = slices.Delete(s.Members, i, i+1)
		}
	}
	return s
}

// edited is the whole configuration, at a later version, with one member set, added or (for nil) removed.
func (s ReplicaSet) edited(version int64, host string, settings *MemberSettings) bson.D {
	stored, _ := s.document[fieldIndex(s.document, "members")].Value.(bson.A)
	members, i := slices.Clone(stored), s.indexOf(host)
	switch {
	case settings == nil:
		members = slices.Delete(members, i, i+1)
	case i < 0:
		newest := slices.MaxFunc(s.Members, func(a, b SetMember) int { return a.ID - b.ID })
		members = append(members, withFields(bson.D{field("_id", newest.ID+1), field("host", host)}, settings.fields(nil)...))
	default:
		member, _ := members[i].(bson.D)
		members[i] = withFields(member, settings.fields(s.Members[i].Tags)...)
	}
	return withFields(s.document, field("version", version), field("members", members))
}

// fields leaves out tags that stay the same, so that they keep their order.
func (s MemberSettings) fields(presentTags map[string]string) bson.D {
	fields := bson.D{field("hidden", s.Hidden), field("priority", s.Priority), field("secondaryDelaySecs", s.DelaySeconds), field("votes", s.Votes)}
	if maps.Equal(s.Tags, presentTags) {
		return fields
	}
	tags := bson.D{}
	for _, name := range slices.Sorted(maps.Keys(s.Tags)) {
		tags = append(tags, field(name, s.Tags[name]))
	}
	return append(fields, field("tags", tags))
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
