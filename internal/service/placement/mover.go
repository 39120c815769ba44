package placement

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/mongoshard/terraform-provider-mongoshard/internal/catalog"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/keyspace"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/mongo"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/plan"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/wording"
)

// collectionsPerRound is enough to keep every pair of shards busy, and few enough to read again often.
const collectionsPerRound = 16

// mover puts documents where they belong, a round of steps at a time. It keeps nothing
// that the next run needs, so a run that is killed leaves only less to do.
type mover struct {
	// zonesOnly leaves alone whatever breaks no zone range.
	zonesOnly bool
	// skipHeld passes over a collection whose documents must stay, where otherwise it fails.
	skipHeld bool
	// method is empty for moves alone.
	method string
	tasks  []*task

	sawBalancerRun bool
	started        time.Time
}

// task is the mover's work on one collection.
type task struct {
	namespace keyspace.Namespace
	turn      int
	memory    *moverMemory
	// resharded is the collection as it was when a reshard was first planned or seen.
	resharded *catalog.Sharding

	// The rest is as of the last look.
	round
	bytesLeft int64
	balancer  catalog.BalancerState
}

func (t *task) isDone() bool { return len(t.steps) == 0 && t.waiting == "" }

func (m *mover) add(namespaces ...keyspace.Namespace) {
	for _, namespace := range namespaces {
		m.tasks = append(m.tasks, &task{namespace: namespace, turn: len(m.tasks), memory: newMoverMemory()})
	}
}

// plan is a mongo.Planner. The first call looks at every collection, and later ones at a few that have work left.
func (m *mover) plan(ctx context.Context, client *mongo.Client) (p plan.Plan, err error) {
	due, batch := m.tasks, max(len(m.tasks), 1)
	if m.started.IsZero() {
		m.started = time.Now()
	} else {
		due, batch = slices.DeleteFunc(slices.Clone(m.tasks), (*task).isDone), collectionsPerRound
	}
	var steps []plan.Step
	for tasks := range slices.Chunk(due, batch) {
		if _, err := mongo.InParallel(ctx, tasks, func(ctx context.Context, t *task) (struct{}, error) { return struct{}{}, m.look(ctx, client, t) }); err != nil {
			return p, err
		}
		for _, t := range tasks {
			steps = append(steps, t.steps...)
			if err := m.followBalancer(t); err != nil {
				return p, err
			}
		}
		if len(steps) > 0 {
			p.Stages = []plan.Stage{{Steps: steps, Interruptible: true}}
			p.Progress = m.progress()
			return p, checkBackupLocks(ctx, client)
		}
	}
	return m.conclude()
}

func (m *mover) look(ctx context.Context, client *mongo.Client, t *task) error {
	now := moverState{Turn: t.turn, moverMemory: t.memory}
	f, err := observeMoves(ctx, client, &now, t.namespace, m.zonesOnly)
	t.round, t.bytesLeft, t.balancer = round{}, 0, now.Balancer
	switch {
	case err != nil || now.Sharding == nil && m.skipHeld:
		return err
	case now.Sharding == nil:
		return plan.NotSharded(now.CollectionState)
	}
	if t.round, err = t.planReshard(ctx, client, m.method, now, f); err != nil {
		return err
	}
	if t.isDone() {
		t.round = now.planRound(f)
	}
	if held := documentsHeld(now.CollectionState); held != nil && !t.isDone() {
		if t.round = (round{left: []plan.Warning{{Summary: held.Summary, Detail: held.Detail}}}); !m.skipHeld {
			return held
		}
	}
	if !t.isDone() {
		t.bytesLeft = f.bytes
	}
	return nil
}

// followBalancer stops the mover if the balancer is stopped while it works, as a backup does.
func (m *mover) followBalancer(t *task) error {
	if m.sawBalancerRun && t.balancer.Stopped && !t.isDone() {
		return fmt.Errorf("someone has stopped the balancer, so the moves stop too (%s). Run this again to go on", m.progress())
	}
	m.sawBalancerRun = m.sawBalancerRun || !t.balancer.Stopped && !t.isDone()
	return nil
}

func checkBackupLocks(ctx context.Context, client *mongo.Client) error {
	locked, err := client.BackupLocks(ctx)
	if len(locked) > 0 {
		return plan.Refuse("", "Documents cannot move during a backup", "fsync has locked %s. Let the backup end first.", wording.List(locked))
	}
	return err
}

// conclude is the plan when no step can be made.
func (m *mover) conclude() (p plan.Plan, err error) {
	for _, t := range m.tasks {
		p.Waiting, p.Left, err = cmp.Or(p.Waiting, t.waiting), append(p.Left, t.left...), errors.Join(err, t.stuck)
	}
	if p.Waiting != "" {
		return p, nil
	}
	p.Progress = m.progress()
	return p, err
}

func (m *mover) bytesLeft() (left int64) {
	for _, t := range m.tasks {
		left += t.bytesLeft
	}
	return left
}

func (m *mover) progress() string {
	left, done := m.bytesLeft(), int64(0)
	for _, t := range m.tasks {
		done += t.memory.moved
	}
	text := fmt.Sprintf("moved %s, %s left", wording.Bytes(done), wording.Bytes(left))
	if done > 0 && left > 0 {
		remaining := time.Duration(float64(time.Since(m.started)) * float64(left) / float64(done))
		text += ", about " + wording.ShortDuration(remaining.Truncate(time.Second)+time.Second) + " to go"
	}
	return text
}
