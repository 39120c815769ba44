package plan

import (
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"
)

// Effect is a kind of loss that cannot be undone.
type Effect string

const (
	// Expire means that an expiry would cover documents that it did not cover so soon.
	Expire Effect = "expire"
	// Unzone means that documents would be free to leave their zone.
	Unzone Effect = "unzone"
)

// Hazard is an effect that a step may have only with consent in the configuration.
type Hazard struct {
	Effect Effect
	// Terms say exactly what is agreed to. They hold nothing that differs between
	// environments or over time, such as a count of documents.
	Terms []string
	// Attribute is where the refusal points.
	Attribute string
	// Loss says what would be lost, and how much.
	Loss string
}

// Token is the entry of confirm that allows the hazard.
func (h Hazard) Token() string {
	digest := sha256.Sum256(fmt.Appendf(nil, "%q", h.Terms))
	return fmt.Sprintf("%s-%x", h.Effect, digest[:3])
}

func (e Effect) headline() string {
	if e == Expire {
		return "Documents would be deleted from "
	}
	return "Documents would leave their zone in "
}

// WithHazards adds effects that need consent.
func (s Step) WithHazards(hazards ...Hazard) Step {
	s.Hazards = slices.Concat(s.Hazards, hazards)
	return s
}

// Hazards lists those of every step, once each.
func (p *Plan) Hazards() (hazards []Hazard) {
	listed := make(map[string]bool)
	for _, step := range p.Steps() {
		for _, hazard := range step.Hazards {
			if token := hazard.Token(); !listed[token] {
				listed[token], hazards = true, append(hazards, hazard)
			}
		}
	}
	return hazards
}

// LossesShown is how many hazards a message has room for.
const LossesShown = 5

// Losses words some hazards, one a line.
func Losses(hazards []Hazard) string {
	var lines []string
	for _, hazard := range hazards[:min(len(hazards), LossesShown)] {
		lines = append(lines, hazard.Loss)
	}
	if len(hazards) > LossesShown {
		lines = append(lines, fmt.Sprintf("There are %d more like these.", len(hazards)-LossesShown))
	}
	return strings.Join(lines, "\n")
}
