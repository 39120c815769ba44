// Package change turns what is wanted and what was observed into ordered steps.
// It does no I/O, so the same steps serve a plan's warnings and the apply.
//
// Its planning functions take wanted (the configuration), seen (what the
// reviewed plan started from; nil on create) and now (the cluster at this moment).
package change

import (
	"cmp"
	"fmt"

	"go.mongodb.org/mongo-driver/v2/bson"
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

// Step is one command. Each is safe to send twice.
type Step struct {
	Database string
	Command  bson.D
	Reason   string
	Hazard   *Warning
	// Lanes are what the step keeps busy, mostly shards. Steps that share one take turns.
	Lanes []string
	Kind  Kind
	// Target is nil for a step that goes to mongos.
	Target *Target
}

// Target is the replica set that a step goes to.
type Target struct {
	// Shard is empty for the set that the provider's URI leads to.
	Shard string
	// Host is empty for whichever member is the primary.
	Host string
}

// Kind says how a step is sent.
type Kind int

// The kinds of step.
const (
	Plain Kind = iota
	// AwaitRound repeats its command until the balancer's present round is over.
	AwaitRound
	// Resharding rewrites a collection, and has progress to report meanwhile.
	Resharding
)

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

// Name is the command's name.
func (s Step) Name() string { return s.Command[0].Key }

// String is the target, if any, the database and the command in Extended JSON.
func (s Step) String() string {
	where := s.Database
	if s.Target != nil {
		where = "(" + cmp.Or(s.Target.Host, s.Target.Shard, "primary") + ") " + where
	}
	text, err := bson.MarshalExtJSON(s.Command, false, false)
	if err != nil {
		return where + " " + s.Name()
	}
	return where + " " + string(text)
}

func admin(reason string, command ...bson.E) Step {
	return Step{Database: "admin", Command: command, Reason: reason}
}

func (s Step) warning(summary, format string, args ...any) Step {
	s.Hazard = &Warning{summary, fmt.Sprintf(format, args...)}
	return s
}

func field[T any](name string, value T) bson.E { return bson.E{Key: name, Value: value} }
