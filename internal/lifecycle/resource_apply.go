package lifecycle

import (
	"context"
	"time"

	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-log/tflog"

	"github.com/mongoshard/terraform-provider-mongoshard/internal/catalog"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/mongo"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/plan"
)

// Create saves no state when it fails, unless the model asks for that: Terraform
// would taint the resource and replace it. The next Create takes over whatever was done.
func (l *Resource[M, P]) Create(ctx context.Context, req resource.CreateRequest, resp *resource.CreateResponse) {
	wanted := l.read(ctx, l.withWriteOnly(req.Plan.Raw, req.Config), &resp.Diagnostics)
	if wanted == nil {
		return
	}
	var saving diag.Diagnostics
	done := l.apply(ctx, wanted, nil, wanted.Base().Timeouts.Create, resp.Private, &resp.Diagnostics)
	if partial, ok := any(wanted).(Partial); done || ok && partial.KeepPartial() {
		resp.State.Raw = l.save(ctx, wanted, req.Plan.Raw, resp.Identity, &saving)
	}
	resp.Diagnostics.Append(saving...)
}

func (l *Resource[M, P]) Update(ctx context.Context, req resource.UpdateRequest, resp *resource.UpdateResponse) {
	wanted, prior := l.read(ctx, l.withWriteOnly(req.Plan.Raw, req.Config), &resp.Diagnostics), l.read(ctx, req.State.Raw, &resp.Diagnostics)
	if prior != nil && l.onItsCluster(ctx, prior, req.Private, &resp.Diagnostics) &&
		l.apply(ctx, wanted, prior, wanted.Base().Timeouts.Update, resp.Private, &resp.Diagnostics) {
		resp.State.Raw = l.save(ctx, wanted, req.Plan.Raw, resp.Identity, &resp.Diagnostics)
	}
}

func (l *Resource[M, P]) onItsCluster(ctx context.Context, prior P, stored private, diags *diag.Diagnostics) bool {
	_, err := l.checkCluster(ctx, prior, privateText(ctx, stored, clusterKey))
	return !Report(diags, "Cannot read "+l.subject(prior), err)
}

type timeLimit func(context.Context, time.Duration) (time.Duration, diag.Diagnostics)

func (l *Resource[M, P]) apply(ctx context.Context, wanted, prior P, limit timeLimit, stored private, diags *diag.Diagnostics) bool {
	l.run.applied().owned.set(l.subject(wanted), true)
	planner, err := wanted.PlanApply(prior)
	if err == nil {
		var outcome mongo.Outcome
		outcome, err = l.converge(ctx, wanted, l.guarded(planner, wanted, prior), limit)
		warn(diags, outcome.Last.Left)
	}
	if computer, ok := any(wanted).(Computer); ok && err == nil {
		err = computer.Compute(ctx, l.run.Client)
	}
	var cluster catalog.Identity
	if err == nil {
		cluster, err = l.checkCluster(ctx, wanted, "")
	}
	if Report(diags, "Cannot apply "+l.subject(wanted), err) {
		return false
	}
	for key, text := range map[string]string{clusterKey: cluster.ID, importedKey: "", planKey: ""} {
		setPrivate(ctx, stored, key, text, diags)
	}
	l.retryPostponed(ctx, diags)
	return true
}

func (l *Resource[M, P]) Delete(ctx context.Context, req resource.DeleteRequest, resp *resource.DeleteResponse) {
	prior := l.read(ctx, req.State.Raw, &resp.Diagnostics)
	if prior == nil || !l.onItsCluster(ctx, prior, req.Private, &resp.Diagnostics) {
		return
	}
	l.run.applied().released.set(l.subject(prior), l.settingsOf(prior))
	outcome, err := l.remove(ctx, prior)
	if Report(&resp.Diagnostics, "Cannot destroy "+l.subject(prior), err) {
		return
	}
	warn(&resp.Diagnostics, outcome.First.Notices)
	if outcome.First.Postponed {
		l.run.applied().postponed.set(l.subject(prior), func(ctx context.Context) error {
			_, err := l.remove(ctx, prior)
			return err
		})
	}
	l.retryPostponed(ctx, &resp.Diagnostics)
}

func (l *Resource[M, P]) remove(ctx context.Context, prior P) (mongo.Outcome, error) {
	planner, err := prior.PlanDestroy()
	if err != nil {
		return mongo.Outcome{}, err
	}
	planner = l.guarded(planner, nil, prior)
	return l.converge(ctx, prior, func(ctx context.Context, client *mongo.Client) (plan.Plan, error) {
		// After a rename with no moved block, or under create_before_destroy, another resource has taken over.
		if !l.run.applied().owned.has(l.subject(prior)) {
			return planner(ctx, client)
		}
		if predecessor, ok := any(prior).(Predecessor); ok {
			return predecessor.PlanHandOver()(ctx, client)
		}
		return plan.Plan{}, nil
	}, prior.Base().Timeouts.Delete)
}

// retryPostponed only warns: an error would fail a resource whose own work is done.
func (l *Resource[M, P]) retryPostponed(ctx context.Context, diags *diag.Diagnostics) {
	for _, remove := range l.run.applied().postponed.values() {
		if err := remove(ctx); err != nil {
			diags.AddWarning("A destroyed resource is still on the cluster", err.Error())
		}
	}
}

func (l *Resource[M, P]) converge(ctx context.Context, m P, planner mongo.Planner, limit timeLimit) (mongo.Outcome, error) {
	timeout, _ := limit(ctx, l.Timeout) // Validation has refused one that does not parse.
	return l.run.Client.Converge(tflog.SetField(ctx, "id", m.ImportID()), mongo.Job{Planner: planner, Lock: l.run.Lock(m.LockKey()), ShardLock: l.run.shardLock, Timeout: timeout})
}
