package keycheck

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/mongoshard/terraform-provider-mongoshard/internal/catalog"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/keyspace"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/wording"
)

// reason is a candidate's gravest fault, or else what it does well.
func (j *judge) reason(c Candidate, prefix []string) string {
	if !c.Key.Ranged().HasPrefix(keyspace.RangedKey(prefix...)) {
		return "It does not start with " + describe(keyspace.RangedKey(prefix...)) + ", which the zones need."
	}
	for _, severity := range []Severity{Error, Warning} {
		for _, finding := range c.Findings {
			if finding.Severity == severity && (severity == Error || finding.Rule != ScatterGather) {
				sentence, _, _ := strings.Cut(finding.Problem, ". ")
				return strings.TrimSuffix(sentence, ".") + "."
			}
		}
	}
	return j.spreadText(c) + ", and " + j.routingText(c.Key, prefix) + "."
}

func (j *judge) spreadText(c Candidate) string {
	switch f := c.Forecast; {
	case f == nil:
		return "Too few documents to forecast"
	case f.idleForWrites > 0:
		return "One shard takes " + percent(*f.BusiestWriteShare) + " of the writes"
	case f.idleForData > 0:
		return "One shard holds " + percent(f.BusiestDataShare) + " of the data"
	case j.mayOutgrowChunk(c.Key):
		return "Even for now, but its largest value (" + wording.Bytes(f.LargestValueBytes) + ") cannot be split"
	case f.BusiestWriteShare == nil:
		return "Data spreads evenly"
	}
	return "Data and writes spread evenly"
}

func (j *judge) routingText(key keyspace.Key, prefix []string) string {
	needed := key[:min(len(prefix)+1, len(key))]
	share := meanOver(j.queries, func(query Query) float64 {
		query.Fields = slices.Concat(prefix, query.Fields)
		return float64(j.matched(query, needed) / len(needed))
	})
	if share == nil {
		return "only queries that give " + describe(needed) + " are routed"
	}
	return fmt.Sprintf("%s routes %s of %s", describe(needed), percent(*share), j.queriesSource)
}

func (j *judge) summary(advice Advice, prefix []string) string {
	switch best := advice.Best; {
	case best == nil:
		return "No key is good. " + j.fieldToAdd(prefix)
	case best.isDoubtful():
		return fmt.Sprintf("No key is good, and %s comes closest. %s %s", best.Key, best.Reason, j.fieldToAdd(prefix))
	case best.Present:
		return fmt.Sprintf("Keep the present key, %s. %s", best.Key, best.Reason)
	case j.Now.Sharding != nil && best.Key.HasPrefix(j.Now.Sharding.Key):
		return fmt.Sprintf("Refine the key to %s. %s", best.Key, best.Reason)
	case j.Now.Sharding != nil:
		return fmt.Sprintf("A reshard to %s would do better. %s", best.Key, best.Reason)
	default:
		return fmt.Sprintf("Shard on %s. %s", best.Key, best.Reason)
	}
}

// isDoubtful reports whether the data speaks against the key, though not enough to reject it.
func (c Candidate) isDoubtful() bool {
	const muchIdle = 0.25
	return c.Forecast != nil && (len(under(c.Findings, Monotonic, LowCardinality, HotValue)) > 0 || max(c.Forecast.idleForData, c.Forecast.idleForWrites) > muchIdle)
}

// fieldToAdd describes what the documents lack, given what limits the choice.
func (j *judge) fieldToAdd(prefix []string) string {
	field := fmt.Sprintf("a field that every document has, that never changes, that is no array, and that has at least %s with none in a fifth of the documents, "+
		"such as a tenant's or a device's id", count(minValues*j.shards(), "value"))
	if faults := (catalog.ShardKey{}).ContentFaults(catalog.Contents{CollectionKind: j.Now.Contents.CollectionKind}); len(faults) > 0 {
		return faults[0].Detail
	}
	var unique []string
	for _, index := range j.Now.Contents.Indexes {
		if index.Unique && !index.IsID() {
			unique = append(unique, index.Name)
		}
	}
	switch {
	case j.Spec.TimeSeries != nil:
		return "A time series is sharded on its meta field. Add to that " + field + "."
	case len(unique) > 0:
		return fmt.Sprintf("Every unique index (%s) must start with the key. Add %s, and rebuild them to start with %s.",
			wording.List(unique), field, strings.Join(append(slices.Clone(prefix), "it"), ", then "))
	case len(prefix) > 0 && j.isAbsent(prefix[0]):
		return fmt.Sprintf("No sampled document has %s. Correct prefix, or add the field to every document.", prefix[0])
	case len(prefix) > 0 && j.profile(prefix[0]).trend.course == ordered:
		return fmt.Sprintf("Any key that starts with %s sends the writes to one shard. Put before it %s.", prefix[0], field)
	case len(j.Declared.Queries) > 0:
		return "No field that the queries give makes a key. Add " + field + ", and have the queries give it."
	}
	return "Add " + field + "."
}

func (j *judge) notes(prefix []string) (notes []string) {
	add := func(applies bool, format string, args ...any) {
		if applies {
			notes = append(notes, fmt.Sprintf(format, args...))
		}
	}
	add(!j.Now.Contents.Exists && j.Spec.Namespace.Database != "", "%s does not exist.", j.Spec.Namespace)
	add(!j.Sample.tells(), "A forecast needs %d documents from all over the collection, and there are %s. The keys were judged by names, types and indexes.", minDocuments, j.Sample)
	add(len(j.queries) == 0, "No queries are known, so the ranking guesses which field they give. Set queries to be sure.")
	if limits := j.Sample.Explored; limits != nil {
		add(limits.TooMany, "Only %d fields were explored, the commonest and outermost. Name any other in queries.", MaxFields)
		add(limits.TooDeep, "Fields more than %d levels deep were not explored. Name any such field in queries.", MaxDepth)
	}
	for _, name := range prefix {
		add(slices.ContainsFunc(j.queries, func(query Query) bool { return !gives(query.Fields, name) }),
			"Some queries lack %s, and go to every shard until they give it. The verdicts and the ranking take it that they will.", name)
	}
	var absent []string
	for _, name := range slices.Concat(j.Declared.Queries...) {
		if j.isAbsent(name) && !slices.Contains(absent, name) {
			absent = append(absent, name)
		}
	}
	add(len(absent) > 0, "No sampled document has %s, which the queries name.", wording.List(absent))
	add(j.shards() < 2, "One shard takes everything under any key, so the forecasts are for two.")
	return notes
}

// Chart shows the candidates side by side, with a bar for the busiest shard's share of the writes.
func (a Advice) Chart() string {
	const width = 20
	optional := func(share *float64) string {
		if share == nil {
			return "-"
		}
		return fmt.Sprintf("%.0f%%", 100**share)
	}
	lines := []string{"key\tverdict\twrites on the busiest shard\tdata on the fullest\tlargest value\tqueries to one shard"}
	for _, c := range a.Candidates {
		line := c.Key.String()
		if c.Present {
			line += " (present)"
		}
		line += "\t" + string(c.Verdict)
		if f := c.Forecast; f == nil {
			line += "\t-\t-\t-\t-"
		} else {
			filled := int(math.Round(width * *cmp.Or(f.BusiestWriteShare, new(0.0))))
			line += fmt.Sprintf("\t%s%s %4s\t%s\t%s\t%s", strings.Repeat("#", filled), strings.Repeat(".", width-filled), optional(f.BusiestWriteShare),
				optional(&f.BusiestDataShare), wording.Bytes(f.LargestValueBytes), optional(f.SingleShardQueryShare))
		}
		lines = append(lines, line)
	}
	var chart strings.Builder
	table := tabwriter.NewWriter(&chart, 0, 0, 2, ' ', 0)
	_, _ = fmt.Fprintln(table, strings.Join(lines, "\n")) // A builder takes all that it is given.
	_ = table.Flush()
	return chart.String()
}
