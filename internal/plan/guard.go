package plan

import (
	"slices"
	"strconv"
	"strings"

	"github.com/mongoshard/terraform-provider-mongoshard/internal/wording"
)

// Guard decides whether a plan's steps may run. Planners only say what would reach
// the wanted state; consent, and changes since the reviewed plan, are judged here.
type Guard struct {
	// Resource and ID say how to import what is in the way of a create.
	Resource, ID string
	// Seen is what the reviewed plan started from. Creating means that it showed nothing.
	Seen     Settings
	Creating bool
	Wanted   Settings
	// Begun means that this run has itself changed the subject. Some changes pass through a default.
	Begun bool
	// Confirmed are the tokens in the configuration.
	Confirmed []string
}

// Check is the whole judgement, given the settings that the cluster has now.
func (g Guard) Check(p Plan, found Settings) error {
	if err := g.CheckSeen(found); err != nil {
		return err
	}
	return g.CheckConsent(p)
}

// CheckSeen refuses while a setting is neither as the plan showed it nor as it is wanted.
func (g Guard) CheckSeen(found Settings) error {
	seen, wanted, have := g.Seen.byName(), g.Wanted.byName(), found.byName()
	unseen := slices.DeleteFunc(slices.Clone(found), func(s Setting) bool {
		return s.value() == seen[s.name()] || s.value() == wanted[s.name()] || g.Creating && s.Adoptable
	})
	lost := slices.DeleteFunc(slices.Clone(g.Seen), func(s Setting) bool {
		return have[s.name()] != "" || wanted[s.name()] == "" || g.Begun || g.Creating
	})
	const changed = "which the plan did not show, so nothing was written. Plan again."
	switch {
	case len(unseen) > 0 && g.Creating:
		return Refuse(unseen[0].Attribute, "Unmanaged settings on "+g.ID,
			"The cluster has %s, which this configuration would overwrite. Put it in the configuration, or import it so that a plan shows the change:\n\n  terraform import %s.<name> '%s'",
			unseen, g.Resource, g.ID)
	case len(unseen) > 0:
		return Refuse(unseen[0].Attribute, "The cluster changed after the plan for "+g.ID, "The cluster now has %s, %s", unseen, changed)
	case len(lost) > 0:
		return Refuse(lost[0].Attribute, "The cluster changed after the plan for "+g.ID, "The cluster no longer has %s, %s", lost, changed)
	}
	return nil
}

// CheckConsent refuses the hazards that have no token in the configuration.
func (g Guard) CheckConsent(p Plan) error {
	var (
		tokens  []string
		refused []Hazard
	)
	for _, hazard := range p.Hazards() {
		tokens = append(tokens, strconv.Quote(hazard.Token()))
		if !slices.Contains(g.Confirmed, hazard.Token()) {
			refused = append(refused, hazard)
		}
	}
	if len(refused) == 0 {
		return nil
	}
	return Refuse(refused[0].Attribute, refused[0].Effect.headline()+g.ID,
		"%s\n\nThat cannot be undone. If it is intended, add this to the %s:\n\n  confirm = [%s]", Losses(refused), g.Resource, strings.Join(tokens, ", "))
}

// ConsentWarnings tell the reviewer what the tokens in the configuration allow.
func (g Guard) ConsentWarnings(p Plan) []Warning {
	hazards := p.Hazards()
	if len(hazards) == 0 {
		return nil
	}
	return []Warning{{hazards[0].Effect.headline() + g.ID, Losses(hazards)}}
}

func (s Settings) String() string {
	texts := make([]string, len(s))
	for i, setting := range s {
		texts[i] = setting.Text
	}
	return wording.List(texts)
}
