package lifecycle

import (
	"context"
	"time"

	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-log/tflog"

	"github.com/mongoshard/terraform-provider-mongoshard/internal/mongo"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/plan"
)

// Create saves no state when it fails, as Terraform would taint the resource
// and replace it. The next Create takes over whatever was done.
func (l *Resource[M, P]) Create(ctx context.Context, req resource.CreateRequest, resp *resource.CreateResponse) {
	wanted := l.decode(ctx, req.Plan, &resp.Diagnostics)
	if wanted != nil && l.apply(ctx, wanted, nil, wanted.Base().Timeouts.Create, &resp.Diagnostics) {
		l.save(ctx, wanted, &resp.State, resp.Identity, &resp.Diagnostics)
	}
}

func (l *Resource[M, P]) Update(ctx context.Context, req resource.UpdateRequest, resp *resource.UpdateResponse) {
	wanted, prior := l.decode(ctx, req.Plan, &resp.Diagnostics), l.decode(ctx, req.State, &resp.Diagnostics)
	if prior != nil && l.apply(ctx, wanted, prior, wanted.Base().Timeouts.Update, &resp.Diagnostics) {
		l.save(ctx, wanted, &resp.State, resp.Identity, &resp.Diagnostics)
	}
}

type timeLimit func(context.Context, time.Duration) (time.Duration, diag.Diagnostics)

func (l *Resource[M, P]) apply(ctx context.Context, wanted, prior P, limit timeLimit, diags *diag.Diagnostics) bool {
	ctx, cancel := l.begin(ctx, wanted, limit, diags)
	defer cancel()
	l.run.claim(l.subject(wanted))
	planner, err := wanted.PlanApply(prior)
	if err == nil {
		_, err = l.run.Client.Converge(ctx, l.run.Lock(wanted.LockKey()), planner)
	}
	if withComputed, ok := any(wanted).(computer); ok && err == nil {
		err = withComputed.Compute(ctx, l.run.Client)
	}
	if Report(diags, "Cannot apply "+l.subject(wanted), err) {
		return false
	}
	l.retryPostponed(ctx, diags)
	return true
}

func (l *Resource[M, P]) Delete(ctx context.Context, req resource.DeleteRequest, resp *resource.DeleteResponse) {
	prior := l.decode(ctx, req.State, &resp.Diagnostics)
	if prior == nil {
		return
	}
	ctx, cancel := l.begin(ctx, prior, prior.Base().Timeouts.Delete, &resp.Diagnostics)
	defer cancel()
	p, err := l.remove(ctx, prior)
	if Report(&resp.Diagnostics, "Cannot destroy "+l.subject(prior), err) {
		return
	}
	warn(&resp.Diagnostics, p.Notices)
	if p.Postponed {
		l.run.postpone(l.subject(prior), func(ctx context.Context) error {
			_, err := l.remove(ctx, prior)
			return err
		})
	}
	l.retryPostponed(ctx, &resp.Diagnostics)
}

func (l *Resource[M, P]) remove(ctx context.Context, prior P) (plan.Plan, error) {
	planner, err := prior.PlanDestroy()
	if err != nil {
		return plan.Plan{}, err
	}
	return l.run.Client.Converge(ctx, l.run.Lock(prior.LockKey()), func(ctx context.Context, client *mongo.Client) (plan.Plan, error) {
		// A resource that was renamed without a moved block may already have taken over.
		if l.run.isClaimed(l.subject(prior)) {
			return plan.Plan{}, nil
		}
		return planner(ctx, client)
	})
}

// retryPostponed only warns: an error would fail a resource whose own work is done.
func (l *Resource[M, P]) retryPostponed(ctx context.Context, diags *diag.Diagnostics) {
	if err := l.run.retryPostponed(ctx); err != nil {
		diags.AddWarning("A destroyed resource is still on the cluster", err.Error())
	}
}

func (l *Resource[M, P]) begin(ctx context.Context, m P, limit timeLimit, diags *diag.Diagnostics) (context.Context, context.CancelFunc) {
	timeout, timeoutDiags := limit(ctx, l.Timeout)
	diags.Append(timeoutDiags...)
	return mongo.CancelAfter(tflog.SetField(ctx, "id", m.ImportID()), timeout)
}
