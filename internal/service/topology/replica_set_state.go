package topology

import (
	"cmp"
	"context"
	"slices"

	"github.com/hashicorp/terraform-plugin-framework/attr"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/mongoshard/terraform-provider-mongoshard/internal/attrs"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/catalog"
)

// membersOf puts the highest priority first: that member is the one to initiate the set.
func membersOf(value types.Map) (members []catalog.SetMember) {
	for written, element := range value.Elements() {
		host, _ := catalog.CanonicalHost(written) // Validate reports it.
		members = append(members, memberOf(host, element))
	}
	slices.SortFunc(members, func(a, b catalog.SetMember) int {
		return cmp.Or(cmp.Compare(b.Priority, a.Priority), cmp.Compare(a.Host, b.Host))
	})
	return members
}

func memberOf(host string, value attr.Value) catalog.SetMember {
	fields := attrs.FieldsOf(value)
	member := catalog.SetMember{Host: host, Arbiter: fields.Flag("arbiter"), MemberSettings: catalog.MemberSettings{
		Hidden:       fields.Flag("hidden"),
		DelaySeconds: attrs.Get[types.Int64](fields, "delay_seconds").ValueInt64(),
		Tags:         attrs.TextsOf(attrs.Get[types.Map](fields, "tags")),
	}}
	member.Votes = valueOr(attrs.Get[types.Int64](fields, "votes").ValueInt64Pointer(), defaultVotes(member))
	member.Priority = valueOr(attrs.Get[types.Float64](fields, "priority").ValueFloat64Pointer(), defaultPriority(member))
	return member
}

// memberValue is the reverse of memberOf. It leaves out what is at its default.
func memberValue(member catalog.SetMember) attr.Value {
	tags := types.MapNull(types.StringType)
	if len(member.Tags) > 0 {
		tags = attrs.TextMap(member.Tags)
	}
	return types.ObjectValueMust(memberObject.Type().(types.ObjectType).AttrTypes, attrs.Fields{
		"priority":      types.Float64PointerValue(unless(member.Priority, defaultPriority(member))),
		"votes":         types.Int64PointerValue(unless(member.Votes, defaultVotes(member))),
		"hidden":        types.BoolPointerValue(unless(member.Hidden, false)),
		"delay_seconds": types.Int64PointerValue(unless(member.DelaySeconds, 0)),
		"arbiter":       types.BoolPointerValue(unless(member.Arbiter, false)),
		"tags":          tags,
	})
}

func defaultVotes(member catalog.SetMember) int64 {
	if member.DelaySeconds > 0 {
		return 0
	}
	return 1
}

func defaultPriority(member catalog.SetMember) float64 {
	if member.IsVoter() && member.HoldsData() && member.Discoverable() {
		return 1
	}
	return 0
}

// refreshedMembers has every member but the reporting ones that are not listed.
func refreshedMembers(listed types.Map, set catalog.ReplicaSet) types.Map {
	elements := make(map[string]attr.Value)
	for _, member := range set.Members {
		member.Origin = ""
		key, value, isListed := member.Host, memberValue(member), false
		for written, element := range listed.Elements() {
			if catalog.SameHost(written, member.Host) {
				key, isListed = written, true
				if was := memberOf(key, element); was.Arbiter == member.Arbiter && was.Equal(member.MemberSettings) {
					value = element
				}
			}
		}
		if isListed || !catalog.IsReporting(member) {
			elements[key] = value
		}
	}
	return types.MapValueMust(memberObject.Type(), elements)
}

func setSettingsOf(value types.Object) catalog.SetSettings {
	fields, defaults := attrs.FieldsOf(value), catalog.DefaultSetSettings
	settings := catalog.SetSettings{
		ElectionTimeoutMS: valueOr(attrs.Get[types.Int64](fields, "election_timeout_ms").ValueInt64Pointer(), defaults.ElectionTimeoutMS),
		Chaining:          valueOr(attrs.Get[types.Bool](fields, "chaining").ValueBoolPointer(), defaults.Chaining),
		WriteConcerns:     make(map[string]map[string]int),
	}
	modes := attrs.Get[types.Map](fields, "write_concern_modes").Elements()
	for name := range modes {
		needs := attrs.Get[types.Map](modes, name).Elements()
		settings.WriteConcerns[name] = make(map[string]int)
		for tag := range needs {
			settings.WriteConcerns[name][tag] = int(attrs.Get[types.Int64](needs, tag).ValueInt64())
		}
	}
	return settings
}

// setSettingsValue is the reverse of setSettingsOf. It leaves out what is at its default.
func setSettingsValue(settings catalog.SetSettings) types.Object {
	kinds, defaults := setSettingsAttribute.GetType().(types.ObjectType).AttrTypes, catalog.DefaultSetSettings
	if settings.Equal(defaults) {
		return types.ObjectNull(kinds)
	}
	modeType := types.MapType{ElemType: types.Int64Type}
	modes := types.MapNull(modeType)
	if len(settings.WriteConcerns) > 0 {
		modes, _ = types.MapValueFrom(context.Background(), modeType, settings.WriteConcerns) // The types agree.
	}
	return types.ObjectValueMust(kinds, attrs.Fields{
		"election_timeout_ms": types.Int64PointerValue(unless(settings.ElectionTimeoutMS, defaults.ElectionTimeoutMS)),
		"chaining":            types.BoolPointerValue(unless(settings.Chaining, defaults.Chaining)),
		"write_concern_modes": modes,
	})
}

func valueOr[T any](given *T, byDefault T) T { return *cmp.Or(given, &byDefault) }

// unless is nil for the default.
func unless[T comparable](value, byDefault T) *T {
	if value == byDefault {
		return nil
	}
	return &value
}
