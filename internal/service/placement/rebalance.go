package placement

import (
	"cmp"
	"context"
	"errors"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework-validators/stringvalidator"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/schema/validator"

	"github.com/mongoshard/terraform-provider-mongoshard/internal/attrs"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/catalog"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/keyspace"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/lifecycle"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/mongo"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/plan"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/wording"
)

var rebalance = &lifecycle.Operation{
	Name:        "rebalance",
	Description: "Puts data where it belongs now: into its zones, off draining shards, and evenly over the rest. It also cures jumbo chunks where their documents allow.",
	Attributes: map[string]schema.Attribute{
		"namespace": schema.StringAttribute{MarkdownDescription: "The collection, as `database.collection`. Defaults to every sharded collection.", Optional: true},
		"method": schema.StringAttribute{
			MarkdownDescription: "`move` migrates ranges. `reshard` (MongoDB 8.0+) rewrites the collection on the same key, and needs `namespace`. " +
				"`auto`, the default, reshards only where that is faster, the disks have room and no pre-split would be lost.",
			Optional:   true,
			Validators: []validator.String{stringvalidator.OneOf(methodAuto, methodMove, methodReshard)},
		},
		"timeout": lifecycle.TimeoutAttribute(),
	},
	Prepare: prepareRebalance,
}

// rebalanceSpec has no Namespace for every collection.
type rebalanceSpec struct {
	Namespace *keyspace.Namespace
	Method    string
}

func prepareRebalance(config attrs.Fields) (lifecycle.Work, error) {
	wanted, lock := rebalanceSpec{Method: cmp.Or(config.Text("method"), methodAuto)}, "rebalance"
	limit, err := lifecycle.TimeoutOf(config)
	if attrs.Given(config["namespace"]) {
		namespace, badName := keyspace.ParseNamespace(config.Text("namespace"))
		wanted.Namespace, lock, err = &namespace, attrs.CollectionLock(namespace.String()), cmp.Or(err, plan.Invalid("namespace", badName))
	} else if wanted.Method == methodReshard {
		err = plan.Refuse("namespace", "Missing namespace", `method = "reshard" rewrites every document, so name the collection.`)
	}
	return lifecycle.Work{
		Preview: wanted.preview,
		Run: func(ctx context.Context, run *lifecycle.Run, progress func(string)) ([]plan.Warning, error) {
			m, err := wanted.mover(ctx, run.Client)
			if err != nil {
				return nil, err
			}
			return run.Converge(ctx, mongo.Job{Planner: m.plan, Lock: run.Lock(lock), Timeout: limit, Progress: progress})
		},
	}, err
}

func (s rebalanceSpec) mover(ctx context.Context, client *mongo.Client) (*mover, error) {
	m := &mover{method: s.Method, skipHeld: s.Namespace == nil}
	if s.Namespace != nil {
		m.add(*s.Namespace)
		return m, nil
	}
	// This has the server's own config.system.sessions, without which no drain ends.
	stored, err := client.DistinctConfig(ctx, "collections", "_id", mongo.Doc("unsplittable", mongo.Doc("$ne", true)))
	for _, name := range stored {
		if !strings.Contains(name, ".system.resharding.") {
			m.add(keyspace.UserNamespace(name))
		}
	}
	return m, err
}

// preview does not fail for a collection that the same apply may yet shard.
func (s rebalanceSpec) preview(ctx context.Context, client *mongo.Client) (plan.Plan, error) {
	m, err := s.mover(ctx, client)
	if err != nil {
		return plan.Plan{}, err
	}
	p, err := m.plan(ctx, client)
	if refusal, refused := errors.AsType[*plan.Refusal](err); refused && refusal.Attribute != "method" {
		return plan.Blocked(refusal), nil
	}
	subject := "every sharded collection"
	if s.Namespace != nil {
		subject = s.Namespace.String()
	}
	if err == nil && len(m.tasks) > 0 {
		amount := "Whatever is out of place at apply moves. As the cluster is now, nothing is."
		if left := m.bytesLeft(); left > 0 {
			amount = "As the cluster is now, about " + wording.Bytes(left) + " is out of place."
		}
		p.Warn("Data will move in "+subject, "%s%s", amount, despiteBalancer(m.tasks[0].balancer))
	}
	return p, err
}

// despiteBalancer is a sentence to append if the balancer itself might move nothing now.
func despiteBalancer(balancer catalog.BalancerState) string {
	switch {
	case balancer.Stopped:
		return " Data moves although the balancer is stopped. If that is for a backup, let the backup end first."
	case len(balancer.Windows()) > 0:
		return " Data moves at once, also outside the balancer's window."
	}
	return ""
}
