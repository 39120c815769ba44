package settings

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/mongoshard/terraform-provider-mongoshard/internal/plan"
)

// compatibility is the server's record. Target is set while a change is unfinished, and Previous too if it is a downgrade.
type compatibility struct {
	Version  string `bson:"version"`
	Target   string `bson:"targetVersion"`
	Previous string `bson:"previousVersion"`
}

// settled is the last version that was fully in force.
func (c compatibility) settled() string { return cmp.Or(c.Previous, c.Version) }

type router struct {
	Host    string `bson:"_id"`
	Version string `bson:"mongoVersion"`
}

type compatibilityState struct {
	Target *plan.Target
	Stored compatibility
	// Binaries is the release of what the URI leads to.
	Binaries       series
	Routers        []router
	HasConfigShard bool
}

type series struct{ major, minor int }

// seriesOf also takes a full release number.
func seriesOf(text string) (s series) {
	_, _ = fmt.Sscanf(text, "%d.%d", &s.major, &s.minor) // Validation or the server has checked it.
	return s
}

func (s series) String() string { return fmt.Sprintf("%d.%d", s.major, s.minor) }

func (s series) before(other series) bool {
	return cmp.Or(cmp.Compare(s.major, other.major), cmp.Compare(s.minor, other.minor)) < 0
}

// allowed are the versions that binaries run at: their own, the last major release, and the release before them.
func (s series) allowed() []string {
	const lastMinor = 3
	if s.minor == 0 {
		return []string{s.String(), series{s.major - 1, 0}.String(), series{s.major - 1, lastMinor}.String()}
	}
	return slices.Compact([]string{s.String(), series{s.major, 0}.String(), series{s.major, s.minor - 1}.String()})
}

func planCompatibility(wanted, consent string, now compatibilityState) (p plan.Plan, _ error) {
	present, newest := now.Stored.settled(), now.Binaries.String()
	switch {
	case wanted == present && now.Stored.Target == "":
		return p, nil
	case !slices.Contains(now.Binaries.allowed(), wanted):
		return p, plan.Refuse("version", "MongoDB "+newest+" cannot run at "+wanted, "Its versions are %s. Upgrade every server before the version.", strings.Join(now.Binaries.allowed(), ", "))
	case now.Stored.Target != "" && wanted != now.Stored.Target && (now.Stored.Previous == "" || wanted != present):
		return p, plan.Refuse("version", "The change to "+now.Stored.Target+" is unfinished", "Finish it first:\n\n  version     = %q\n  change_from = %q", now.Stored.Target, present)
	case wanted != present && wanted != newest && present != newest:
		return p, plan.Refuse("version", "There is no way from "+present+" straight to "+wanted, "Go to %s first.", newest)
	case now.HasConfigShard && seriesOf(wanted).major < 8 && seriesOf(wanted).before(seriesOf(present)):
		return p, plan.Refuse("version", "A cluster with a config shard cannot go back to "+wanted, "First empty that shard with transitionToDedicatedConfigServer.")
	case wanted != present && consent != present:
		return p, plan.Refuse("version", "The feature compatibility version is "+present+", not "+wanted,
			"A change decides which releases can open the data, and may not be reversible. Write version = %q or, if the change is intended, add:\n\n  change_from = %[1]q", present)
	}
	for _, router := range now.Routers {
		if seriesOf(router.Version).before(seriesOf(wanted)) {
			return p, plan.Refuse("version", "The mongos "+router.Host+" is too old for "+wanted, "It runs %s, and would lose the cluster. Upgrade or stop it first.", router.Version)
		}
	}
	step := plan.Admin("set the feature compatibility version to "+wanted, plan.Field("setFeatureCompatibilityVersion", wanted))
	if step.Target = now.Target; now.Binaries.major >= 7 {
		step.Command = append(step.Command, plan.Field("confirm", true))
	}
	cost := "Data may then be written in forms that earlier releases cannot open. Going back to those may need a restore."
	if seriesOf(wanted).before(seriesOf(present)) {
		cost = "The newer features stop, and the server refuses while data that needs them is left."
	}
	p.Then(step.WithWarning("The feature compatibility version will change to "+wanted, "%s Migrations pause meanwhile, and any reshard is aborted.", cost))
	return p, nil
}
