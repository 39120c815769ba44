package lifecycle

import (
	"cmp"
	"context"
	"strings"

	"github.com/mongoshard/terraform-provider-mongoshard/internal/mongo"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/plan"
)

// guardFor judges the way from prior to wanted. Either is nil, for a create or a destroy.
func (l *Resource[M, P]) guardFor(wanted, prior P) plan.Guard {
	subject := cmp.Or(wanted, prior)
	guard := plan.Guard{Resource: l.TypeName(), ID: subject.ImportID(), Creating: prior == nil}
	if confirmer, ok := any(subject).(Confirmer); ok {
		for _, token := range confirmer.Confirmed() {
			guard.Confirmed = append(guard.Confirmed, strings.ToLower(strings.TrimSpace(token)))
		}
	}
	return guard
}

// settingsOf also records that the subject exists, which no attribute says.
func (l *Resource[M, P]) settingsOf(m P) plan.Settings {
	if m == nil {
		return nil
	}
	return append(m.Settings(), plan.Setting{Element: "existence", Text: m.ImportID(), Adoptable: true})
}

// found is the settings that a refresh of m would show now.
func (l *Resource[M, P]) found(ctx context.Context, m P) (plan.Settings, error) {
	refreshed := P(new(*m))
	if exists, err := refreshed.Refresh(ctx, l.run.Client); err != nil || !exists {
		return nil, err
	}
	return l.settingsOf(refreshed), nil
}

// guarded is the only planner whose steps are run: each round passes the guard before its first write.
func (l *Resource[M, P]) guarded(planner mongo.Planner, wanted, prior P) mongo.Planner {
	subject, guard, applied := cmp.Or(prior, wanted), l.guardFor(wanted, prior), l.run.applied()
	return func(ctx context.Context, client *mongo.Client) (plan.Plan, error) {
		p, err := planner(ctx, client)
		if err != nil || len(p.Missing) > 0 {
			return p, err
		}
		if len(p.Stages) > 0 {
			guard.Seen, guard.Wanted = l.settingsOf(prior), l.settingsOf(wanted)
			if restorer, ok := any(prior).(Restorer); ok && wanted == nil {
				guard.Wanted = restorer.SettingsAfterDestroy()
			}
			if guard.Creating {
				// The plan showed what the old half of a replacement, or of a rename, has left behind.
				guard.Seen, _ = applied.released.get(l.subject(subject))
			}
			guard.Begun = guard.Begun || applied.rewritten.has(subject.LockKey())
			// This read follows the planner's, so it sees any change that the steps would undo.
			found, err := l.found(ctx, subject)
			if err == nil {
				err = guard.Check(p, found)
			}
			if err != nil {
				return p, err
			}
			guard.Begun = true
		}
		if p.Rewrites {
			applied.rewritten.set(subject.LockKey(), true)
		}
		return p, nil
	}
}
