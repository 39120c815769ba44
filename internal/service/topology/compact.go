package topology

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/hashicorp/terraform-plugin-framework-validators/setvalidator"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/schema/validator"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/mongoshard/terraform-provider-mongoshard/internal/attrs"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/catalog"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/keyspace"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/lifecycle"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/mongo"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/plan"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/wording"
)

var compact = &lifecycle.Operation{
	Name:        "compact",
	Description: "Gives the disk space that deleted documents have left back to the operating system, on one secondary of each shard at a time.",
	Attributes: map[string]schema.Attribute{
		"namespace": schema.StringAttribute{MarkdownDescription: "The collection, as `database.collection`.", Required: true},
		"shards": schema.SetAttribute{
			MarkdownDescription: "The shards to compact. Defaults to all.",
			ElementType:         types.StringType,
			Optional:            true,
			Validators:          []validator.Set{setvalidator.SizeAtLeast(1), setvalidator.NoNullValues()},
		},
		"step_down": schema.BoolAttribute{MarkdownDescription: "Compact the primaries too, each after it has stepped down. Off by default.", Optional: true},
		"timeout":   lifecycle.TimeoutAttribute(),
	},
	Prepare: func(config attrs.Fields) (lifecycle.Work, error) {
		namespace, badName := keyspace.ParseNamespace(config.Text("namespace"))
		limit, badLimit := lifecycle.TimeoutOf(config)
		wanted := compactSpec{namespace, attrs.StringsOf(attrs.Get[types.Set](config, "shards").Elements()), config.Flag("step_down"), limit}
		return lifecycle.Work{Preview: wanted.preview, Run: wanted.run}, cmp.Or(plan.Invalid("namespace", badName), badLimit)
	},
}

type compactSpec struct {
	Namespace keyspace.Namespace
	Shards    []string
	StepDown  bool
	Limit     time.Duration
}

// compactions has one for each shard, unless something is missing.
func (s compactSpec) compactions(ctx context.Context, client *mongo.Client) (each []*compaction, missing []*plan.Refusal, err error) {
	now, err := client.Collection(ctx, s.Namespace, mongo.Shards, mongo.Options)
	missing = plan.MissingShards(now.Topology, "shards", s.Shards...)
	if !now.Contents.Exists {
		missing = append(missing, plan.Refuse("namespace", "No collection named "+s.Namespace.String(), "Correct the name.").Until(plan.CollectionExists(s.Namespace)))
	}
	for _, shard := range now.Topology.Names() {
		if len(missing) == 0 && (len(s.Shards) == 0 || slices.Contains(s.Shards, shard)) {
			each = append(each, &compaction{Shard: shard, Stored: now.Stored(), StepDown: s.StepDown, members: map[string]*compacted{}})
		}
	}
	return each, missing, err
}

func (c *compaction) observe(ctx context.Context, client *mongo.Client) (now compactState, err error) {
	if now.Set, _, err = client.PrimaryView(ctx, c.Shard); err != nil {
		return now, err
	}
	now.Storage, err = mongo.EachOf(ctx, now.Set.Hosts(catalog.SetMember.HoldsData, catalog.SetMember.IsHealthy), func(ctx context.Context, host string) (catalog.Storage, error) {
		return client.Storage(ctx, c.Shard, host, c.Stored)
	})
	return now, err
}

func (s compactSpec) preview(ctx context.Context, client *mongo.Client) (plan.Plan, error) {
	each, missing, err := s.compactions(ctx, client)
	if err != nil || len(missing) > 0 {
		return plan.Blocked(missing...), err
	}
	states, err := mongo.InParallel(ctx, each, func(ctx context.Context, c *compaction) (compactState, error) { return c.observe(ctx, client) })
	members, free := 0, int64(0)
	for i, now := range states {
		for _, member := range now.Set.Members {
			if storage := now.Storage[member.Host]; each[i].isDue(member.Host, storage) && (s.StepDown || !member.IsPrimary()) {
				members, free = members+1, free+storage.Free
			}
		}
	}
	detail := fmt.Sprintf("As the cluster is now, that is %s, with %s to gain.", wording.Count(members, "member"), wording.Bytes(free))
	if s.StepDown {
		detail += " Each primary among them steps down, which pauses its shard's writes for a few seconds."
	}
	return plan.Plan{Notices: []plan.Warning{{Summary: s.Namespace.String() + " will be compacted", Detail: detail}}}, err
}

// run works on the shards side by side.
func (s compactSpec) run(ctx context.Context, run *lifecycle.Run, progress func(string)) (left []plan.Warning, err error) {
	each, missing, err := s.compactions(ctx, run.Client)
	if err != nil || len(missing) > 0 {
		return nil, cmp.Or(err, error(cmp.Or(missing...)))
	}
	type result struct {
		last compactState
		left []plan.Warning
		err  error
	}
	results := mongo.AllAtOnce(each, func(c *compaction) (r result) {
		planner := lifecycle.PlanFrom(c.observe, func(now compactState) (plan.Plan, error) {
			r.last = now
			return c.plan(now), nil
		})
		r.left, r.err = run.Converge(ctx, mongo.Job{Planner: planner, Lock: run.Lock("compaction of " + c.Shard), Timeout: s.Limit, Progress: progress})
		return r
	})
	members, freed := 0, int64(0)
	for i, r := range results {
		members, freed = members+len(each[i].members), freed+each[i].freed(r.last)
		left, err = append(left, r.left...), errors.Join(err, r.err)
	}
	progress(fmt.Sprintf("freed %s on %s", wording.Bytes(freed), wording.Count(members, "member")))
	return left, err
}
