package lifecycle

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/tfsdk"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/mongoshard/terraform-provider-mongoshard/internal/attrs"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/mongo"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/plan"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/wording"
)

// Operation is work that is done when asked for, and leaves nothing to manage. It is
// an action and, since OpenTofu has no actions, a resource of the same name.
type Operation struct {
	Name        string
	Description string
	// Attributes must not be nested.
	Attributes map[string]schema.Attribute
	// Prepare checks a configuration that is wholly known.
	Prepare func(config attrs.Fields) (Work, error)
}

// Work is an operation with its arguments checked.
type Work struct {
	// Preview gives the plan's refusals and warnings. It is optional.
	Preview mongo.Planner
	// Run gives warnings of what it had to leave undone.
	Run func(ctx context.Context, run *Run, progress func(string)) ([]plan.Warning, error)
}

func (o *Operation) typeName() string { return ProviderName + "_" + o.Name }

// TimeoutAttribute is an operation's time limit.
func TimeoutAttribute() schema.Attribute {
	return schema.StringAttribute{MarkdownDescription: "Time limit, such as `90m`. Defaults to `" + wording.ShortDuration(SlowTimeout) + "`.", Optional: true}
}

// TimeoutOf reads TimeoutAttribute.
func TimeoutOf(config attrs.Fields) (time.Duration, error) {
	limit, err := time.ParseDuration(cmp.Or(strings.TrimSpace(config.Text("timeout")), SlowTimeout.String()))
	return limit, plan.Invalid("timeout", err)
}

// prepare gives no work while an argument is unknown, or on error.
func (o *Operation) prepare(ctx context.Context, config tfsdk.Config, diags *diag.Diagnostics) *Work {
	var object types.Object
	if diags.Append(config.Get(ctx, &object)...); diags.HasError() {
		return nil
	}
	arguments := attrs.FieldsOf(object)
	delete(arguments, "triggers")
	if !attrs.Known(slices.Collect(maps.Values(arguments))...) {
		return nil
	}
	work, err := o.Prepare(arguments)
	if Report(diags, "Invalid "+o.typeName(), err) {
		return nil
	}
	return &work
}

func (o *Operation) preview(ctx context.Context, run *Run, config tfsdk.Config, diags *diag.Diagnostics) {
	switch work := o.prepare(ctx, config, diags); {
	case run == nil || diags.HasError() || work != nil && work.Preview == nil:
	case work == nil:
		diags.AddWarning("Checks wait for apply: "+o.typeName(), "An argument is not known until apply, so this plan does not show the costs. Apply makes every check before its first write.")
	case run.Client == nil || run.Pending() != Nothing:
		warnUnreachable(diags, o.typeName())
	default:
		if p, err := work.Preview(new(mongo.SharedReads).Join(ctx), run.Client); !Report(diags, "Cannot plan "+o.typeName(), err) {
			run.warnOfMissing(p, diags)
			warn(diags, p.Warnings())
		}
	}
}

func (o *Operation) perform(ctx context.Context, run *Run, config tfsdk.Config, progress func(string), diags *diag.Diagnostics) {
	if work := o.prepare(ctx, config, diags); work != nil {
		left, err := work.Run(ctx, run, progress)
		warn(diags, left)
		Report(diags, o.typeName()+" failed", err)
	}
}

// Converge runs an operation's steps through the guard. An operation owns no setting and has no consent.
func (r *Run) Converge(ctx context.Context, job mongo.Job) (left []plan.Warning, err error) {
	planner := job.Planner
	job.ShardLock, job.Planner = r.shardLock, func(ctx context.Context, client *mongo.Client) (plan.Plan, error) {
		p, err := planner(ctx, client)
		return p, cmp.Or(err, plan.Guard{}.CheckConsent(p))
	}
	outcome, err := r.Client.Converge(ctx, job)
	return outcome.Last.Left, err
}
