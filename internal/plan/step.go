package plan

import (
	"cmp"
	"fmt"
	"slices"

	"go.mongodb.org/mongo-driver/v2/bson"

	"github.com/mongoshard/terraform-provider-mongoshard/internal/catalog"
)

// AwaitRoundStep waits until the balancer's present round is over.
func AwaitRoundStep() Step {
	step := Admin("wait until no migration runs", Field("balancerStatus", 1))
	step.Kind = AwaitRound
	return step
}

// Step is one command. Each is safe to send twice.
type Step struct {
	Database string
	Command  bson.D
	Reason   string
	Warning  *Warning
	// Hazards are the effects that need consent.
	Hazards []Hazard
	// UnsureIf are the facts that would make the step another, so that a plan cannot foretell it.
	UnsureIf []Fact
	// OnObstacle, if set, is told of a refusal, and reports whether the next plan can work around it.
	OnObstacle func(Obstacle) bool
	// OnDone, if set, is told of a success that the cluster keeps no sign of.
	OnDone func()
	// Abort stops what the server would go on with, if the apply is interrupted during the step.
	Abort *Step
	// Undo takes back what the step leaves behind when the server refuses it.
	Undo []Step
	// Lanes are what the step keeps busy, mostly shards. Steps that share one take turns.
	Lanes []string
	Kind  Kind
	// Secrets names the fields of Command that are never printed.
	Secrets []string
	// Target is nil for a step that goes to mongos.
	Target *Target
}

// Target is the replica set that a step goes to.
type Target struct {
	// Shard is empty for the set that the provider's URI leads to.
	Shard string
	// Host is empty for whichever member is the primary.
	Host string
	// Access, unless it is zero, is the way into Host, which then need not be in any shard.
	Access catalog.Access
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
	// Migration moves a range between the two shards in its Lanes.
	Migration
)

// Obstacle is a reason for which the server refuses to move or split a range.
type Obstacle int

const (
	// CleanupPending means that the recipient has yet to delete its earlier copy of the range.
	CleanupPending Obstacle = iota + 1
	// Indivisible means that too many documents share one key value.
	Indivisible
	// Denied means that the user lacks the privilege.
	Denied
)

// Name is the command's name.
func (s Step) Name() string { return s.Command[0].Key }

// String is the target, if any, the database and the command in Extended JSON.
func (s Step) String() string {
	where := s.Database
	if s.Target != nil {
		where = "(" + cmp.Or(s.Target.Host, s.Target.Shard, "primary") + ") " + where
	}
	shown := slices.Clone(s.Command)
	for i, field := range shown {
		if slices.Contains(s.Secrets, field.Key) {
			shown[i].Value = "(secret)"
		}
	}
	text, err := bson.MarshalExtJSON(shown, false, false)
	if err != nil {
		return where + " " + s.Name()
	}
	return where + " " + string(text)
}

// Admin is a step on the admin database.
func Admin(reason string, command ...bson.E) Step {
	return Step{Database: "admin", Command: command, Reason: reason}
}

// WithWarning tells the reviewer what the step costs.
func (s Step) WithWarning(summary, format string, args ...any) Step {
	s.Warning = &Warning{summary, fmt.Sprintf(format, args...)}
	return s
}

// Field is one field of a command.
func Field[T any](name string, value T) bson.E { return bson.E{Key: name, Value: value} }
