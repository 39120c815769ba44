package provider

import (
	"context"
	"time"

	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-log/tflog"

	"github.com/mongoshard/terraform-provider-mongoshard/internal/change"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/cluster"
)

// Create saves no state when it fails, as Terraform would taint the resource
// and replace it. The next Create takes over whatever was done.
func (l *lifecycle[M, P]) Create(ctx context.Context, req resource.CreateRequest, resp *resource.CreateResponse) {
	wanted := decode[M, P](ctx, req.Plan, &resp.Diagnostics)
	if wanted != nil && l.apply(ctx, wanted, nil, wanted.Base().Timeouts.Create, &resp.Diagnostics) {
		l.save(ctx, wanted, &resp.State, resp.Identity, &resp.Diagnostics)
	}
}

func (l *lifecycle[M, P]) Update(ctx context.Context, req resource.UpdateRequest, resp *resource.UpdateResponse) {
	wanted, prior := decode[M, P](ctx, req.Plan, &resp.Diagnostics), decode[M, P](ctx, req.State, &resp.Diagnostics)
	if prior != nil && l.apply(ctx, wanted, prior, wanted.Base().Timeouts.Update, &resp.Diagnostics) {
		l.save(ctx, wanted, &resp.State, resp.Identity, &resp.Diagnostics)
	}
}

type timeLimit func(context.Context, time.Duration) (time.Duration, diag.Diagnostics)

func (l *lifecycle[M, P]) apply(ctx context.Context, wanted, prior P, limit timeLimit, diags *diag.Diagnostics) bool {
	ctx, cancel := l.begin(ctx, wanted, limit, diags)
	defer cancel()
	l.run.claim(l.subject(wanted))
	planner, err := l.planner(wanted, prior)
	if err == nil {
		_, err = l.run.client.Converge(ctx, wanted.Turn(), planner)
	}
	if withComputed, ok := any(wanted).(computer); ok && err == nil {
		err = withComputed.Compute(ctx, l.run.client)
	}
	if report(diags, "Cannot apply "+l.subject(wanted), err) {
		return false
	}
	l.retryPostponed(ctx, diags)
	return true
}

func (l *lifecycle[M, P]) Delete(ctx context.Context, req resource.DeleteRequest, resp *resource.DeleteResponse) {
	prior := decode[M, P](ctx, req.State, &resp.Diagnostics)
	if prior == nil {
		return
	}
	ctx, cancel := l.begin(ctx, prior, prior.Base().Timeouts.Delete, &resp.Diagnostics)
	defer cancel()
	plan, err := l.remove(ctx, prior)
	if report(&resp.Diagnostics, "Cannot destroy "+l.subject(prior), err) {
		return
	}
	warn(&resp.Diagnostics, plan.Notices)
	if plan.Postponed {
		l.run.postpone(l.subject(prior), func(ctx context.Context) error {
			_, err := l.remove(ctx, prior)
			return err
		})
	}
	l.retryPostponed(ctx, &resp.Diagnostics)
}

func (l *lifecycle[M, P]) remove(ctx context.Context, prior P) (change.Plan, error) {
	planner, err := prior.Destroy()
	if err != nil {
		return change.Plan{}, err
	}
	return l.run.client.Converge(ctx, prior.Turn(), func(ctx context.Context, client *cluster.Client) (change.Plan, error) {
		// A resource that was renamed without a moved block may already have taken over.
		if l.run.isClaimed(l.subject(prior)) {
			return change.Plan{}, nil
		}
		return planner(ctx, client)
	})
}

// retryPostponed only warns: an error would fail a resource whose own work is done.
func (l *lifecycle[M, P]) retryPostponed(ctx context.Context, diags *diag.Diagnostics) {
	if err := l.run.retryPostponed(ctx); err != nil {
		diags.AddWarning("A destroyed resource is still on the cluster", err.Error())
	}
}

func (l *lifecycle[M, P]) begin(ctx context.Context, m P, limit timeLimit, diags *diag.Diagnostics) (context.Context, context.CancelFunc) {
	timeout, timeoutDiags := limit(ctx, l.timeout)
	diags.Append(timeoutDiags...)
	return cluster.Within(tflog.SetField(ctx, "id", m.ImportID()), timeout)
}
