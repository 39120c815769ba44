package lifecycle

import (
	"context"
	"slices"
	"sync"

	"github.com/hashicorp/terraform-plugin-framework/diag"

	"github.com/mongoshard/terraform-provider-mongoshard/internal/plan"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/strict"
)

// planning is what the resources that have been planned so far tell the later ones, mostly by subject.
type planning struct {
	// claimed is true for a resource that was imported and has not been applied since.
	claimed memo[string, bool]
	// refreshed has the model of each resource that was read.
	refreshed memo[string, any]
	// undone has the subjects whose destroy has steps.
	undone memo[string, bool]
	// firstPlans has, by the token in private state, what Terraform may be about to replace.
	firstPlans memo[string, strict.Value]
	facts      memo[plan.Fact, bool]
	shared     memo[string, any]
}

// applying is what the resources that have been applied so far tell the later ones.
type applying struct {
	// owned has the subjects that a create or an update has begun on.
	owned memo[string, bool]
	// released has the settings of each resource that was destroyed.
	released memo[string, plan.Settings]
	// rewritten has the lock keys of the collections that were made anew.
	rewritten memo[string, bool]
	// postponed has removals to try again after each later change.
	postponed memo[string, func(context.Context) error]
}

func (r *Run) planned() *planning {
	r.planning.CompareAndSwap(nil, new(planning))
	return r.planning.Load()
}

func (r *Run) applied() *applying {
	r.applying.CompareAndSwap(nil, new(applying))
	return r.applying.Load()
}

// forgetOnRepeat starts afresh when a reused provider meets a subject again,
// which is the only sign that Terraform has gone on to the next plan or apply.
func (r *Run) forgetOnRepeat(subject string) {
	if current := r.planned(); r.Reused && (current.claimed.has(subject) || current.undone.has(subject)) {
		r.planning.CompareAndSwap(current, new(planning))
	}
}

// forgetApply is forgetOnRepeat for a refresh or the plan of a destroy, which show that any apply is over.
func (r *Run) forgetApply(subject string) {
	if r.forgetOnRepeat(subject); r.Reused {
		r.applying.Store(nil)
	}
}

// Shared is the value that the run's resources share under name. The first to ask provides it.
func Shared[T any](r *Run, name string, initial T) T {
	value, _ := r.planned().shared.keep(name, initial)
	return value.(T)
}

// Bring tells the resources that are planned later what this apply will bring about.
func (r *Run) Bring(facts ...plan.Fact) {
	for _, fact := range facts {
		r.planned().facts.set(fact, true)
	}
}

// Brings reports whether a resource that was planned earlier brings the fact about.
func (r *Run) Brings(fact plan.Fact) bool {
	return fact == plan.Always || r.planned().facts.has(fact)
}

// memo is a map that resources use side by side.
type memo[K comparable, V any] struct{ entries sync.Map }

func (m *memo[K, V]) get(key K) (V, bool) {
	entry, found := m.entries.Load(key)
	value, _ := entry.(V)
	return value, found
}

func (m *memo[K, V]) has(key K) bool {
	_, found := m.get(key)
	return found
}

func (m *memo[K, V]) set(key K, value V) { m.entries.Store(key, value) }

// keep stores value unless the key has one, and gives the one that it then has.
func (m *memo[K, V]) keep(key K, value V) (kept V, first bool) {
	entry, found := m.entries.LoadOrStore(key, value)
	return entry.(V), !found
}

func (m *memo[K, V]) values() (values []V) {
	for _, entry := range m.entries.Range {
		values = append(values, entry.(V))
	}
	return values
}

// warnOfMissing tells of what a plan lacks and no sibling is known to bring.
func (r *Run) warnOfMissing(p plan.Plan, diags *diag.Diagnostics) {
	const shown = 5
	unexpected := slices.DeleteFunc(slices.Clone(p.Missing), func(missing *plan.Refusal) bool { return r.Brings(missing.Lacks) })
	for _, missing := range unexpected[:min(len(unexpected), shown)] {
		diags.AddWarning(missing.Summary, missing.Detail)
	}
}
