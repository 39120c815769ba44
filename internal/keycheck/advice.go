package keycheck

import (
	"cmp"
	"slices"

	"github.com/mongoshard/terraform-provider-mongoshard/internal/keyspace"
)

// How many candidates are shown beside the present key.
const (
	shownUsable   = 6
	shownRejected = 4
)

// Advice is the keys that a collection could have.
type Advice struct {
	// Best is nil if every key has an error.
	Best *Candidate
	// Candidates come best first.
	Candidates []Candidate
	// Summary is the advice in a few sentences.
	Summary string
	// Notes say where the evidence falls short.
	Notes []string
}

// Candidate is one key, judged.
type Candidate struct {
	Report
	Key keyspace.Key
	// Present means that the collection is sharded on it.
	Present bool
	// Reason is one line on why it ranks where it does.
	Reason string
	cost   float64
}

// Advise ranks the keys that start with prefix. The subject has an explored sample, and no key.
func Advise(subject Subject, prefix []string) Advice { return newJudge(subject).advise(prefix) }

func (j *judge) advise(prefix []string) Advice {
	notes := j.notes(prefix)
	// Every candidate would fail queries that lack the prefix, which leaves nothing to choose by.
	j.Declared.Queries = slices.Clone(j.Declared.Queries)
	for i, query := range j.Declared.Queries {
		j.Declared.Queries[i] = slices.Concat(prefix, query)
	}
	var all []Candidate
	for _, key := range j.candidateKeys(prefix) {
		c := Candidate{Report: j.report(key), Key: key, Present: j.Now.ShardedOn(key)}
		c.cost = j.cost(c, prefix)
		all = append(all, c)
	}
	slices.SortStableFunc(all, func(a, b Candidate) int { return cmp.Compare(a.cost, b.cost) })

	advice := Advice{Candidates: shortlist(all, len(prefix)), Notes: notes}
	for i, c := range advice.Candidates {
		advice.Candidates[i].Reason = j.reason(c, prefix)
	}
	if len(all) > 0 && !all[0].Rejected() && all[0].Key.Ranged().HasPrefix(keyspace.RangedKey(prefix...)) {
		advice.Best = &advice.Candidates[0]
	}
	advice.Summary = j.summary(advice, prefix)
	return advice
}

// shortlist keeps the present key, the best form of each of the best fields, a second
// form of the very best, and the plain form of fields that would be a mistake.
func shortlist(ranked []Candidate, prefix int) (kept []Candidate) {
	forms := make(map[string]int)
	usable, rejected := 0, 0
	for i, c := range ranked {
		lead := c.Key[min(prefix, len(c.Key)-1)]
		isRunnerUp := i > 0 && forms[lead.Name] == 1 && ranked[0].Key.Index(lead.Name) == prefix
		switch {
		case !c.Rejected() && usable < shownUsable && (forms[lead.Name] == 0 || isRunnerUp):
			usable++
			forms[lead.Name]++
		case c.Rejected() && rejected < shownRejected && (i == 0 || len(c.Key) <= prefix+1 && !lead.Hashed) && !c.failsOnlyQueries():
			rejected++
		case !c.Present && i > 0:
			continue
		}
		kept = append(kept, c)
	}
	return kept
}

// failsOnlyQueries is true of any field that the declared queries lack, which teaches nothing.
func (c Candidate) failsOnlyQueries() bool {
	return !slices.ContainsFunc(c.Findings, func(f Finding) bool { return f.Severity == Error && f.Rule != ScatterGather })
}
