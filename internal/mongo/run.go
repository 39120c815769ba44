package mongo

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/hashicorp/terraform-plugin-log/tflog"
	"go.mongodb.org/mongo-driver/v2/mongo"

	"github.com/mongoshard/terraform-provider-mongoshard/internal/plan"
)

const (
	// concurrency lets commands share the config server's journal flushes. More gains little.
	concurrency      = 6
	progressInterval = 5 * time.Second
	// lookInterval is how long an interruptible stage goes on starting steps.
	lookInterval = 3 * time.Second
)

// errLookAgain ends a round early because its plan may be out of date.
var errLookAgain = errors.New("the cluster must be read again")

type stepError struct {
	step plan.Step
	err  error
}

// leftoverCopy is left to the user: the provider cannot tell whether that copy has documents found nowhere else.
const leftoverCopy = "\n\nThe receiving shard has a copy that mongos does not use, as after a move that an election cut short on MongoDB 6.0. " +
	"Connect to that shard itself, not to mongos, drop the copy once you know that it is not needed, and apply again."

var quotedDocuments = regexp.MustCompile(`(?s)\{.*\}`)

func (e *stepError) Error() string {
	text := e.err.Error()
	// The server's message may repeat what the command had, or quote the bounds of the chunks around.
	quotesValues := len(e.step.Secrets) > 0 || slices.Contains([]string{"split", "mergeChunks", "moveRange"}, e.step.Name())
	if server, answered := errors.AsType[mongo.ServerError](e.err); answered && quotesValues {
		text = strings.Replace(text, server.Error(), quotedDocuments.ReplaceAllString(server.Error(), "(left out)"), 1)
	}
	text = withoutValues(errors.New(text))
	if e.step.Name() == "movePrimary" && HasCode(e.err, codeNamespaceExists) {
		text += leftoverCopy
	}
	return fmt.Sprintf("could not %s: %s\n\nCommand: %s", e.step.Reason, text, e.step)
}

func (e *stepError) Unwrap() error { return e.err }

func (e *stepError) isFor(step plan.Step) bool {
	return step.Reason == e.step.Reason && reflect.DeepEqual(step.Command, e.step.Command)
}

func (c *Client) run(ctx context.Context, job Job, stages []plan.Stage) error {
	for _, stage := range stages {
		if err := c.runStage(ctx, job, stage); err != nil {
			return err
		}
	}
	return nil
}

// runStage starts each step as soon as its lanes are free. After a failure it
// starts no more, and lets the running ones end.
func (c *Client) runStage(ctx context.Context, job Job, stage plan.Stage) error {
	steps, started := stage.Steps, time.Now()
	// Lanes already bound migrations, to one for each pair of shards.
	hasRoom := func(step plan.Step, running int) bool { return running < concurrency || step.Kind == plan.Migration }
	type outcome struct {
		step plan.Step
		err  error
	}
	var (
		queue    = slices.Clone(steps)
		outcomes = make(chan outcome)
		busy     = make(map[string]bool)
		running  int
		failure  error
		reported = time.Now()
	)
	isFree := func(step plan.Step) bool {
		return !slices.ContainsFunc(step.Lanes, func(lane string) bool { return busy[lane] })
	}
	occupy := func(step plan.Step, taken bool) {
		for _, lane := range step.Lanes {
			busy[lane] = taken
		}
	}
	for running > 0 || failure == nil && len(queue) > 0 {
		if next := slices.IndexFunc(queue, isFree); next >= 0 && failure == nil && hasRoom(queue[next], running) {
			step := queue[next]
			queue = slices.Delete(queue, next, next+1)
			occupy(step, true)
			running++
			go func() {
				outcomes <- outcome{step, c.sendInTurn(ctx, job, step)}
			}()
			continue
		}
		done := <-outcomes
		occupy(done.step, false)
		running--
		if done.err == nil && done.step.OnDone != nil {
			done.step.OnDone()
		}
		switch obstacle := obstacleIn(done.step, done.err); {
		case obstacle != 0 && done.step.OnObstacle != nil && done.step.OnObstacle(obstacle):
			failure = cmp.Or(failure, errLookAgain)
		case done.err != nil && (failure == nil || errors.Is(failure, errLookAgain)):
			failure = &stepError{done.step, done.err}
		case stage.Interruptible && time.Since(started) > lookInterval:
			failure = cmp.Or(failure, errLookAgain)
		}
		if finished := len(steps) - len(queue) - running; finished == len(steps) || time.Since(reported) > progressInterval {
			reported = time.Now()
			tflog.Info(ctx, fmt.Sprintf("%s: %d of %d sent", done.step.Name(), finished, len(steps)))
		}
	}
	return failure
}

func (c *Client) sendInTurn(ctx context.Context, job Job, step plan.Step) error {
	release, err := job.holdShards(ctx, step)
	defer release()
	if err != nil {
		return err
	}
	return c.explainDenial(c.send(ctx, step), step.Target, step.Database, step.Command)
}

func (c *Client) send(ctx context.Context, step plan.Step) error {
	tflog.Debug(ctx, step.Reason+": "+step.String())
	if step.Target != nil {
		return c.sendToSet(ctx, step)
	}
	router, err := c.router(ctx)
	if err != nil {
		return err
	}
	database := router.Database(step.Database)
	switch step.Kind {
	case plan.AwaitRound:
		return awaitRound(ctx, database, step)
	case plan.Resharding:
		return c.reshard(ctx, database, step)
	case plan.Plain, plan.Migration:
	}
	err = database.RunCommand(ctx, step.Command).Err()
	if err != nil && ctx.Err() != nil && step.Abort != nil {
		return c.abort(ctx, *step.Abort)
	}
	if isRefusal(err) {
		return c.undo(ctx, step, err)
	}
	return err
}

// undo always fails, with the refusal.
func (c *Client) undo(ctx context.Context, step plan.Step, refusal error) error {
	// mongos reports this for the shards that had no copy, after it has dropped the others.
	const indexNotFound = 27
	for _, undo := range step.Undo {
		if err := c.send(ctx, undo); err != nil && !HasCode(err, indexNotFound) {
			return fmt.Errorf("%w; nor could the provider %s (%s)", refusal, undo.Reason, err.Error())
		}
	}
	return refusal
}

// abort always fails, with what became of the work that was interrupted.
func (c *Client) abort(interrupted context.Context, step plan.Step) error {
	const abortLimit = 5 * time.Second
	ctx, cancel := CancelAfter(context.WithoutCancel(interrupted), abortLimit)
	defer cancel()
	if err := c.send(ctx, step); err != nil {
		return fmt.Errorf("the server may go on with it, as the provider could not %s (%s). To stop it, send: %s", step.Reason, err.Error(), step)
	}
	return errors.New("it was interrupted, and called off on the server")
}

type balancerStatus struct {
	InRound bool  `bson:"inBalancerRound"`
	Rounds  int64 `bson:"numBalancerRounds"`
}

func awaitRound(ctx context.Context, admin *mongo.Database, step plan.Step) error {
	var first *balancerStatus
	for pauses := NewBackOff(); ; {
		var status balancerStatus
		if err := admin.RunCommand(ctx, step.Command).Decode(&status); err != nil {
			return err
		}
		if first == nil {
			first = &status
		}
		if !status.InRound || status.Rounds != first.Rounds {
			return nil
		}
		if err := Sleep(ctx, pauses.NextBackOff()); err != nil {
			return err
		}
	}
}
