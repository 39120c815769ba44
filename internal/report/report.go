// Package report shows a survey of a cluster as Markdown and as a web page. It does no I/O.
package report

import (
	"maps"
	"slices"
	"strings"

	"github.com/mongoshard/terraform-provider-mongoshard/internal/catalog"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/health"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/keyspace"
)

// shownCollections is how many get a picture. The rest are summed up.
const shownCollections = 24

// Report is what both formats show.
type Report struct {
	survey health.Survey
	Shards []Shard
	// Collections are the largest, the largest first.
	Collections []*Collection
	Rest        Sum
	Total       Sum
	// NotFound lists the collections that were asked for and not seen.
	NotFound   []string
	Operations []health.Operation
	// Findings are grouped by severity and rule, the worst first.
	Findings [][]health.Finding
}

// Sum is some collections together.
type Sum struct {
	Collections, Chunks int
	health.Holding
}

// Shard is a shard, and what it holds of the report's collections.
type Shard struct {
	catalog.Shard
	Members      []catalog.SetMember
	Down, Locked bool
	Sum
}

// Collection is a sharded or unsharded collection.
type Collection struct {
	State catalog.CollectionState
	// Held is nil if the size could not be read.
	Held   health.Holdings
	Chunks health.Chunks
	// Home is the shard of an unsharded collection.
	Home string
	// Strip is for the caller to fill in, since it takes another read.
	Strip Strip
}

// New takes only the given collections, or all if that is nil.
func New(survey health.Survey, only []keyspace.Namespace) *Report {
	r := &Report{survey: survey}
	states := make(health.ByCollection[catalog.CollectionState])
	for _, namespace := range survey.Unsharded() {
		states[namespace] = catalog.CollectionState{Namespace: namespace}
	}
	for _, state := range survey.Sharded() {
		states[state.Namespace] = state
	}
	wanted := make(map[string]bool)
	for _, namespace := range only {
		if _, found := states[namespace]; !found && !wanted[namespace.String()] {
			r.NotFound = append(r.NotFound, namespace.String())
		}
		wanted[namespace.String()] = true
	}
	isLeftOut := func(collection string) bool { return only != nil && collection != "" && !wanted[collection] }
	maps.DeleteFunc(states, func(namespace keyspace.Namespace, _ catalog.CollectionState) bool {
		return isLeftOut(namespace.String())
	})

	r.addShards()
	for _, namespace := range slices.SortedFunc(maps.Keys(states), survey.LargestFirst) {
		r.addCollection(states[namespace])
	}
	r.Operations = slices.DeleteFunc(health.Operations(survey), func(o health.Operation) bool { return o.Kind != health.Drain && isLeftOut(o.Subject) })
	r.addFindings(slices.DeleteFunc(health.Findings(survey), func(f health.Finding) bool { return isLeftOut(f.Collection) }))
	return r
}

func (r *Report) addShards() {
	for _, entry := range r.survey.Topology {
		shard := Shard{Shard: entry, Down: slices.Contains(r.survey.Down, entry.Name), Locked: slices.Contains(r.survey.Activity.Value.Locked, entry.Name)}
		for _, set := range r.survey.Sets {
			if set.Shard == entry.Name {
				shard.Members = set.Members
			}
		}
		// A set that could not be read still has the members that mongos knows.
		if _, hosts, _ := strings.Cut(entry.Host, "/"); len(shard.Members) == 0 {
			for host := range strings.SplitSeq(hosts, ",") {
				shard.Members = append(shard.Members, catalog.SetMember{Host: host})
			}
		}
		r.Shards = append(r.Shards, shard)
	}
}

func (r *Report) addCollection(state catalog.CollectionState) {
	c := &Collection{State: state, Held: r.survey.Sizes.Value[state.Namespace]}
	chunks := r.survey.Chunks.Value[state.Namespace]
	if state.Sharding == nil {
		c.Home, chunks = r.survey.HomeOf(state.Namespace), nil
	} else {
		c.Chunks = r.survey.ChunksOf(state.Namespace)
	}
	for i, shard := range r.Shards {
		r.Shards[i].add(chunks[shard.Name].All, c.Held[shard.Name])
	}
	r.Total.add(c.Chunks.All, c.Held.Total())
	if len(r.Collections) < shownCollections {
		r.Collections = append(r.Collections, c)
	} else {
		r.Rest.add(c.Chunks.All, c.Held.Total())
	}
}

func (s *Sum) add(chunks int, held health.Holding) {
	*s = Sum{s.Collections + 1, s.Chunks + chunks, health.Holding{Documents: s.Documents + held.Documents, Bytes: s.Bytes + held.Bytes}}
}

// addFindings relies on each rule's findings coming together.
func (r *Report) addFindings(findings []health.Finding) {
	for _, severity := range health.Severities {
		for _, finding := range findings {
			last := len(r.Findings) - 1
			switch {
			case finding.Severity != severity:
			case last >= 0 && r.Findings[last][0].Rule == finding.Rule && r.Findings[last][0].Severity == severity:
				r.Findings[last] = append(r.Findings[last], finding)
			default:
				r.Findings = append(r.Findings, []health.Finding{finding})
			}
		}
	}
}
