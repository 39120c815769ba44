package shardkey

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/mongoshard/terraform-provider-mongoshard/internal/attrs"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/catalog"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/keycheck"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/keyspace"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/mongo"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/plan"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/sample"
)

// KeyCheck stands between a collection and a key that is about to be applied.
type KeyCheck struct {
	subject       keycheck.Subject
	changeKeyFrom keyspace.Key
	sample        bool
	// verdict is kept, so that one run draws one sample.
	verdict *keyVerdict
}

type keyVerdict struct {
	warnings []plan.Warning
	refusal  error
}

// NewKeyCheck takes the key, the one that it may replace, and the key_check attribute.
func NewKeyCheck(spec catalog.ShardKey, changeKeyFrom keyspace.Key, config types.Object) *KeyCheck {
	f := attrs.FieldsOf(config)
	sampling := attrs.Get[types.Bool](f, "sample")
	return &KeyCheck{changeKeyFrom: changeKeyFrom, subject: keycheck.Subject{Spec: spec, Declared: declarationsOf(f)}, sample: sampling.IsNull() || sampling.ValueBool()}
}

// Validate gives errors only, as it also runs for a plan with no changes.
func (k *KeyCheck) Validate() error {
	if err := k.subject.Declared.Check(k.subject.Spec.Key); err != nil {
		return plan.Invalid("key_check", err)
	}
	return k.verdictOf(keycheck.Judge(k.subject).Proven()).refusal
}

// Judge has nothing to say unless the key is about to be applied.
func (k *KeyCheck) Judge(ctx context.Context, client *mongo.Client, now catalog.CollectionState) ([]plan.Warning, error) {
	if !k.isAboutToApply(now) {
		return nil, nil
	}
	if k.verdict != nil {
		return k.verdict.warnings, k.verdict.refusal
	}
	subject, namespace := k.subject, now.Namespace.String()
	subject.Now = now
	var (
		report keycheck.Report
		err    error
	)
	if k.sample {
		report, err = judge(ctx, client, &subject)
	} else {
		report = keycheck.Judge(subject)
	}
	unread := errors.Is(err, sample.ErrMayNotRead)
	if errors.Is(err, sample.ErrSlowSample) {
		// To go on would let a faster sample at apply refuse what the plan passed.
		return nil, plan.Refuse("key", "Cannot check the data of "+namespace,
			"The key was not judged, because %s. Try again when the cluster is less busy, or write key_check = { sample = false }.", err)
	} else if err != nil && !unread {
		return nil, err
	}
	k.verdict = k.verdictOf(report.Findings)
	if unread {
		k.verdict.warnings = append(k.verdict.warnings, plan.Warning{Summary: "The data of " + namespace + " was not checked", Detail: unreadDetail})
	}
	return k.verdict.warnings, k.verdict.refusal
}

const unreadDetail = "The provider's user may not read the collection, so the key was judged without its data. Grant the user the read role on the database to have it sampled."

// isAboutToApply is false too where the collection's planner refuses the key anyway.
func (k *KeyCheck) isAboutToApply(now catalog.CollectionState) bool {
	spec := k.subject.Spec
	changes := now.ShardedOn(k.changeKeyFrom) && !now.ShardedOn(spec.Key) && now.Sharding.Resharding == ""
	return (now.Sharding == nil || changes) && len(spec.ContentFaults(now.Contents)) == 0
}

func (k *KeyCheck) verdictOf(findings []keycheck.Finding) *keyVerdict {
	subject := "shard key"
	if namespace := k.subject.Spec.Namespace; namespace.Database != "" {
		subject += " for " + namespace.String()
	}
	var warnings []plan.Warning
	var refusals []error
	for _, f := range findings {
		switch {
		case f.Severity == keycheck.Warning:
			// Terraform folds warnings that share a summary, so each field has its own.
			summary := strings.TrimSuffix(fmt.Sprintf("Doubtful %s: %s in %s", subject, f.Rule, f.Field), " in ")
			warnings = append(warnings, plan.Warning{Summary: summary, Detail: f.MessageWithWaiver()})
		case f.Rule == keycheck.Invalid:
			refusals = append(refusals, plan.Refuse("key", "Invalid "+subject, "%s", f.Message()))
		default:
			refusals = append(refusals, plan.Refuse("key", fmt.Sprintf("Poor %s: %s", subject, f.Rule), "%s", f.MessageWithWaiver()))
		}
	}
	return &keyVerdict{warnings, errors.Join(refusals...)}
}
