// Package plan holds the steps that lead from an observed cluster to the wanted one.
// It does no I/O, so the same steps serve a plan's warnings and the apply.
package plan

import (
	"fmt"
)

// Plan is the way from the observed cluster to the wanted one.
type Plan struct {
	Stages []Stage
	// Notices are warnings that belong to no single step.
	Notices []Warning
	// Missing is something that another resource may still bring in the same
	// apply. It is no error at plan, but no step runs until it is there.
	Missing *Refusal
	// Waiting describes work that the server has yet to finish.
	Waiting string
	// Postponed marks a removal that may become possible later in the run.
	Postponed bool
}

// Stage holds steps that may run together, once the stages before it are done.
type Stage struct {
	Steps []Step
	// ReadBackFirst holds the stage back until a new look at the cluster
	// leaves nothing to do before it.
	ReadBackFirst bool
}

// Warning is a cost or risk that the reviewer should see. Terraform folds
// warnings that share a summary, so a summary names its subject.
type Warning struct{ Summary, Detail string }

// Then adds a stage, unless it has no steps.
func (p *Plan) Then(steps ...Step) {
	if len(steps) > 0 {
		p.Stages = append(p.Stages, Stage{Steps: steps})
	}
}

// AfterReadBack adds a stage that needs the earlier ones confirmed.
func (p *Plan) AfterReadBack(steps ...Step) {
	if len(steps) > 0 {
		p.Stages = append(p.Stages, Stage{Steps: steps, ReadBackFirst: true})
	}
}

// Warn adds a notice.
func (p *Plan) Warn(summary, format string, args ...any) {
	p.Notices = append(p.Notices, Warning{summary, fmt.Sprintf(format, args...)})
}

// Needs records the first thing that is missing.
func (p *Plan) Needs(missing *Refusal) {
	if p.Missing == nil {
		p.Missing = missing
	}
}

// NeedsAndWarns is Needs for something that a sibling seldom brings, so the reviewer should hear of it.
func (p *Plan) NeedsAndWarns(missing *Refusal) {
	p.Needs(missing)
	p.Warn(missing.Summary, "%s", missing.Detail)
}

// Ready is the stages that can run before the cluster is read again.
func (p *Plan) Ready() []Stage {
	for i, stage := range p.Stages {
		if i > 0 && stage.ReadBackFirst {
			return p.Stages[:i]
		}
	}
	return p.Stages
}

// Steps lists every step in order.
func (p *Plan) Steps() []Step {
	var steps []Step
	for _, stage := range p.Stages {
		steps = append(steps, stage.Steps...)
	}
	return steps
}

// Warnings lists the steps' hazards, then the notices.
func (p *Plan) Warnings() []Warning {
	var warnings []Warning
	for _, step := range p.Steps() {
		if step.Hazard != nil {
			warnings = append(warnings, *step.Hazard)
		}
	}
	return append(warnings, p.Notices...)
}
