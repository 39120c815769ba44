package provider

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/mongoshard/terraform-provider-mongoshard/internal/change"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/cluster"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/keycheck"
)

// keyCheck stands between a collection and a key that is about to be applied.
type keyCheck struct {
	subject keycheck.Subject
	sample  bool
	// verdict is kept, so that one run draws one sample.
	verdict *keyVerdict
}

type keyVerdict struct {
	warnings []change.Warning
	refusal  error
}

func newKeyCheck(spec change.CollectionSpec, config types.Object) *keyCheck {
	f := fieldsOf(config)
	sample := get[types.Bool](f, "sample")
	return &keyCheck{subject: keycheck.Subject{Spec: spec, Declared: declarationsOf(f)}, sample: sample.IsNull() || sample.ValueBool()}
}

// validate gives errors only, as it also runs for a plan with no changes.
func (k *keyCheck) validate() error {
	if err := k.subject.Declared.Check(k.subject.Spec.Key); err != nil {
		return invalid("key_check", err)
	}
	return k.verdictOf(keycheck.Judge(k.subject).Proven()).refusal
}

// judge has nothing to say unless the key is about to be applied.
func (k *keyCheck) judge(ctx context.Context, client *cluster.Client, now change.CollectionState) ([]change.Warning, error) {
	if !k.isAboutToApply(now) {
		return nil, nil
	}
	if k.verdict != nil {
		return k.verdict.warnings, k.verdict.refusal
	}
	subject, namespace := k.subject, now.Namespace.String()
	subject.Now = now
	var err error
	if k.sample {
		err = addSample(ctx, client, &subject)
	}
	unread := errors.Is(err, cluster.ErrMayNotRead)
	if errors.Is(err, cluster.ErrSlowSample) {
		// To go on would let a faster sample at apply refuse what the plan passed.
		return nil, change.Refuse("key", "Cannot check the data of "+namespace,
			"The key was not judged, because %s. Try again when the cluster is less busy, or write key_check = { sample = false }.", err)
	} else if err != nil && !unread {
		return nil, err
	}
	k.verdict = k.verdictOf(keycheck.Judge(subject).Findings)
	if unread {
		k.verdict.warnings = append(k.verdict.warnings, change.Warning{Summary: "The data of " + namespace + " was not checked", Detail: unreadDetail})
	}
	return k.verdict.warnings, k.verdict.refusal
}

const unreadDetail = "The provider's user may not read the collection, so the key was judged without its data. Grant the user the read role on the database to have it sampled."

// isAboutToApply is false too where package change refuses the key anyway.
func (k *keyCheck) isAboutToApply(now change.CollectionState) bool {
	spec := k.subject.Spec
	changes := now.ShardedOn(spec.ChangeKeyFrom) && !now.ShardedOn(spec.Key) && now.Sharding.Resharding == ""
	return (now.Sharding == nil || changes) && spec.CheckContents(now.Contents) == nil
}

func (k *keyCheck) verdictOf(findings []keycheck.Finding) *keyVerdict {
	subject := "shard key"
	if namespace := k.subject.Spec.Namespace; namespace.Database != "" {
		subject += " for " + namespace.String()
	}
	var warnings []change.Warning
	var refusals []error
	for _, f := range findings {
		switch {
		case f.Severity == keycheck.Warning:
			// Terraform folds warnings that share a summary, so each field has its own.
			summary := strings.TrimSuffix(fmt.Sprintf("Doubtful %s: %s in %s", subject, f.Rule, f.Field), " in ")
			warnings = append(warnings, change.Warning{Summary: summary, Detail: f.MessageWithWaiver()})
		case f.Rule == keycheck.Invalid:
			refusals = append(refusals, change.Refuse("key", "Invalid "+subject, "%s", f.Message()))
		default:
			refusals = append(refusals, change.Refuse("key", fmt.Sprintf("Poor %s: %s", subject, f.Rule), "%s", f.MessageWithWaiver()))
		}
	}
	return &keyVerdict{warnings, errors.Join(refusals...)}
}

// addSample completes a subject whose collection has been observed.
func addSample(ctx context.Context, client *cluster.Client, subject *keycheck.Subject) (err error) {
	if !subject.Now.Contents.HasDocuments {
		return nil
	}
	if subject.ChunkSizeBytes, err = client.EffectiveChunkSize(ctx, subject.Now); err == nil {
		subject.Sample, err = client.Sample(ctx, subject.Now, subject.FieldsToSample())
	}
	return err
}
