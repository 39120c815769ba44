package settings

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	"go.mongodb.org/mongo-driver/v2/bson"

	"github.com/mongoshard/terraform-provider-mongoshard/internal/catalog"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/keyspace"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/plan"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/wording"
)

const majority = "majority"

// defaultsSpec has empty fields for what is not set.
type defaultsSpec struct {
	Read  string
	Write writeConcern
}

type writeConcern struct {
	W         string
	TimeoutMS int64
	// Journal is "true", "false" or empty.
	Journal string
}

type defaultsState struct {
	Target *plan.Target
	Stored defaultsSpec
	// Sets are read if the write concern is one that some may not meet.
	Sets []catalog.ShardReplicas
}

func defaultsOf(stored catalog.ConcernDefaults) (spec defaultsSpec) {
	if stored.ReadIsSet() {
		spec.Read = stored.Read.Level
	}
	if !stored.WriteIsSet() {
		return spec
	}
	spec.Write.TimeoutMS = stored.Write.TimeoutMS
	if members, isNumber := keyspace.WholeNumber(stored.Write.W); isNumber {
		spec.Write.W = strconv.FormatInt(members, 10)
	} else if name, isName := stored.Write.W.StringValueOK(); isName {
		spec.Write.W = name
	} else {
		spec.Write.W = stored.Write.W.String()
	}
	if stored.Write.Journal != nil {
		spec.Write.Journal = strconv.FormatBool(*stored.Write.Journal)
	}
	return spec
}

// canonicalW is one spelling of a number, or of majority.
func canonicalW(written string) string {
	w := strings.TrimSpace(written)
	if members, err := strconv.Atoi(w); err == nil {
		return strconv.Itoa(members)
	}
	if strings.EqualFold(w, majority) {
		return majority
	}
	return w
}

func checkWriteConcern(w string) error {
	const maxMembers = 50
	if members, err := strconv.Atoi(w); w == "" || err == nil && (members < 1 || members > maxMembers) {
		return plan.Refuse("write_concern", "Invalid write_concern", "Write majority, a number of members from 1 to %d, or the name of a custom write concern.", maxMembers)
	}
	return nil
}

func (w writeConcern) document() bson.D {
	document := bson.D{plan.Field("w", w.W), plan.Field("wtimeout", w.TimeoutMS)}
	if members, err := strconv.Atoi(w.W); err == nil {
		document[0].Value = members
	}
	if w.Journal != "" {
		document = append(document, plan.Field("j", w.Journal == "true"))
	}
	return document
}

// planDefaults leaves it to apply to judge a set whose members a sibling is about to change.
func planDefaults(wanted defaultsSpec, now defaultsState, brings func(plan.Fact) bool) (p plan.Plan, _ error) {
	for _, set := range now.Sets {
		if refusal := checkMet(wanted.Write.W, set.ReplicaSet); refusal != nil {
			if !brings(plan.MembersChange(set.Name)) {
				return p, refusal
			}
			p.Needs(refusal)
		}
	}
	var fields bson.D
	if wanted.Read != now.Stored.Read {
		fields = append(fields, readConcernField(wanted.Read))
	}
	if wanted.Write.W != "" && wanted.Write != now.Stored.Write {
		fields = append(fields, plan.Field("defaultWriteConcern", wanted.Write.document()))
		if wanted.Write.W == "1" && now.Stored.Write.W != "1" {
			p.Warn("Acknowledged writes may be lost in a failover", "With a default write concern of 1, a write returns before any secondary has it.")
		}
	}
	p.Then(setDefaults(now.Target, fields)...)
	return p, nil
}

func planDefaultsDestroy(seen defaultsSpec, now defaultsState) (p plan.Plan) {
	if now.Stored.Read != "" {
		p.Then(setDefaults(now.Target, bson.D{readConcernField("")})...)
	}
	if seen.Write.W != "" {
		p.Warn("The default write concern stays "+now.Stored.Write.W, "Once it is set, the server lets it be changed but not unset.")
	}
	return p
}

func readConcernField(level string) bson.E {
	if level == "" {
		return plan.Field("defaultReadConcern", bson.D{})
	}
	return plan.Field("defaultReadConcern", bson.D{plan.Field("level", level)})
}

func setDefaults(target *plan.Target, fields bson.D) []plan.Step {
	if len(fields) == 0 {
		return nil
	}
	step := plan.Admin("set the default concerns", slices.Concat(bson.D{plan.Field("setDefaultRWConcern", 1)}, fields, bson.D{plan.MajorityWrite()})...)
	step.Target = target
	return []plan.Step{step}
}

// checkMet does what the server does not: it stores any default, and then fails or stalls the writes.
func checkMet(w string, set catalog.ReplicaSet) *plan.Refusal {
	summary := set.Name + " cannot meet the write concern " + w
	if members, err := strconv.Atoi(w); err == nil {
		if able := set.Count(catalog.SetMember.Acknowledges); able < members {
			return plan.Refuse("write_concern", summary, "It has %s with data that is healthy and not delayed. Lower the number, or write majority.", wording.Count(able, "member"))
		}
		return nil
	}
	needs, defined := set.Settings.WriteConcerns[w]
	if !defined {
		return plan.Refuse("write_concern", summary, "It has no custom write concern of that name. Correct it, or define it in the write_concern_modes of every set, the config servers too.")
	}
	for _, tag := range slices.Sorted(maps.Keys(needs)) {
		if have := set.TagValues(tag, catalog.SetMember.Acknowledges); have < needs[tag] {
			return plan.Refuse("write_concern", summary, "That needs %s of the tag %q, and its healthy members that are not delayed have %d.", wording.Count(needs[tag], "different value"), tag, have)
		}
	}
	return nil
}
