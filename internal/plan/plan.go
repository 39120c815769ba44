// Package plan holds the steps that lead from an observed cluster to the wanted one.
// It does no I/O, so the same steps serve a plan's warnings and the apply.
package plan

import (
	"cmp"
	"fmt"
)

// Plan is the way from the observed cluster to the wanted one.
type Plan struct {
	Stages []Stage
	// Notices are warnings that belong to no single step.
	Notices []Warning
	// Missing is what other resources may still bring in the same apply.
	// It is no error at plan, but no step runs until it is all there.
	Missing []*Refusal
	// Changes are the facts that the steps bring about, if there are any steps.
	Changes []Fact
	// Rewrites means that the collection is made anew, which loses what its other resources set.
	Rewrites bool
	// Left is what apply gives up on without failing. The last plan's is shown when apply ends.
	Left []Warning
	// Progress says how far a long job has got. A plan that has it may take any number of rounds.
	Progress string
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
	// Interruptible means that a new look is due after a few seconds, even with steps left.
	Interruptible bool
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

// Needs records what is missing. Nil is nothing.
func (p *Plan) Needs(missing ...*Refusal) {
	for _, each := range missing {
		if each != nil {
			p.Missing = append(p.Missing, each)
		}
	}
}

// Blocked is a plan that can only wait for what is missing.
func Blocked(missing ...*Refusal) (p Plan) {
	p.Needs(missing...)
	return p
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

// Warnings lists the steps' warnings, then the notices.
func (p *Plan) Warnings() []Warning {
	var warnings []Warning
	for _, step := range p.Steps() {
		if step.Warning != nil {
			warnings = append(warnings, *step.Warning)
		}
	}
	return append(warnings, p.Notices...)
}

// Append has another plan's work follow this one's.
func (p *Plan) Append(next Plan) {
	p.Stages = append(p.Stages, next.Stages...)
	p.Notices = append(p.Notices, next.Notices...)
	p.Left = append(p.Left, next.Left...)
	p.Needs(next.Missing...)
	p.Progress = cmp.Or(p.Progress, next.Progress)
	p.Waiting = cmp.Or(p.Waiting, next.Waiting)
}
