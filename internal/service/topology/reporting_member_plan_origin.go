package topology

import (
	"encoding/json"

	"github.com/mongoshard/terraform-provider-mongoshard/internal/catalog"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/plan"
)

// memberOrigin is what a resource found before its first change.
type memberOrigin struct {
	WasMember bool
	catalog.MemberSettings
}

// tag is the origin as catalog.OriginTag holds it. It is empty for nil.
func (o *memberOrigin) tag() string {
	if o == nil {
		return ""
	}
	origin := *o
	if len(origin.Tags) == 0 {
		origin.Tags = nil
	}
	text, _ := json.Marshal(origin) // Numbers, switches and strings all have an encoding.
	return string(text)
}

// taggedOrigin is nil unless the member has a readable catalog.OriginTag.
func taggedOrigin(member catalog.SetMember) (origin *memberOrigin) {
	if json.Unmarshal([]byte(member.Origin), &origin) != nil {
		return nil
	}
	return origin
}

// Found is the origin to record at a resource's first look. It is nil for a
// member that already agrees, unless an earlier resource has left its own.
func (s memberSpec) Found(set catalog.ReplicaSet) *memberOrigin {
	member, isMember := set.Member(s.Host)
	if origin := taggedOrigin(member); origin != nil || meetsGoal(set, s.memberGoal) {
		return origin
	}
	return &memberOrigin{WasMember: isMember, MemberSettings: member.MemberSettings}
}

// originTag is the tag that the member is to have now. A create that takes more
// than one reconfig keeps its origin there, since a killed apply saves no state.
func (s memberSpec) originTag(member catalog.SetMember, isMember, creating bool) string {
	settings := s.settingsFrom(member.MemberSettings)
	switch unfinished := !isMember || settings.Votes > member.Votes || member.Origin != "" && member.IsSyncing(); {
	case creating && unfinished:
		return s.Original.tag()
	case taggedOrigin(member).tag() == s.Original.tag():
		return ""
	}
	// State does not have it yet.
	return member.Origin
}

// planHandOver records the origin for the resource that has taken the member over.
func planHandOver(seen memberSpec, now memberState) (p plan.Plan) {
	if now.Set == nil || seen.Original == nil {
		return p
	}
	if member, isMember := now.Set.Member(seen.Host); isMember && member.Origin != seen.Original.tag() {
		member.Origin = seen.Original.tag()
		p.Then(reconfig(plan.Target{Shard: seen.Shard}, "record what "+seen.Host+" was", editedConfig(*now.Set, now.Set.Version+1, seen.Host, &member.MemberSettings)))
	}
	return p
}
