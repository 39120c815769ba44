package report

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/mongoshard/terraform-provider-mongoshard/internal/catalog"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/health"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/wording"
)

// These word a report for both formats.

// Tally is how many findings there are of one severity.
type Tally struct {
	Severity health.Severity
	Text     string
}

// Tallies has the severities that occur, the worst first.
func (r *Report) Tallies() (tallies []Tally) {
	nouns := map[health.Severity]string{health.Error: "error", health.Warning: "warning", health.Unchecked: "unchecked item"}
	for _, severity := range health.Severities {
		n := 0
		for _, group := range r.Findings {
			if group[0].Severity == severity {
				n += len(group)
			}
		}
		if n > 0 {
			tallies = append(tallies, Tally{severity, wording.Count(n, nouns[severity])})
		}
	}
	return tallies
}

// Overview is the cluster in one line.
func (r *Report) Overview() string {
	text := wording.Count(len(r.Shards), "shard") + ", " + r.Total.String()
	if r.survey.Sizes.Err != nil {
		text += " as far as sizes could be read"
	}
	if fcv := r.survey.FCV.Value; fcv != "" {
		text += ". Feature compatibility version " + fcv
	}
	return text + "."
}

// Balancer says whether and when it runs.
func (r *Report) Balancer() string {
	switch windows := r.survey.Windows(); {
	case r.survey.Balancer.Stopped:
		return "The balancer is stopped."
	case r.survey.Balancer.Fault != "":
		return "The balancer cannot read its settings."
	case len(windows) > 0:
		return "The balancer runs " + strings.Join(windows, ", ") + ", by the config servers' clock."
	}
	return "The balancer runs at all times."
}

func (s Sum) String() string {
	return fmt.Sprintf("%s, %s, %s in %s", wording.Count(s.Collections, "collection"), wording.Count(s.Chunks, "chunk"), wording.Bytes(s.Bytes), wording.Count(int(s.Documents), "document"))
}

// Data is the shard's bytes, which are a lower limit if some sizes could not be read.
func (r *Report) Data(shard Shard) string {
	switch {
	case r.survey.Sizes.Err == nil:
		return wording.Bytes(shard.Bytes)
	case shard.Bytes == 0:
		return "size unknown"
	}
	return "at least " + wording.Bytes(shard.Bytes)
}

// States lists what is unusual about the shard.
func (s Shard) States() (states []string) {
	for state, applies := range map[string]bool{"down": s.Down, "draining": s.Draining, "locked": s.Locked} {
		if applies {
			states = append(states, state)
		}
	}
	slices.Sort(states)
	return states
}

// role is a member's state, and what sets it apart. It is empty if the set could not be read.
func role(m catalog.SetMember) string {
	role := strings.ToLower(m.Status.State)
	if m.Status.Down {
		role = "down"
	}
	if m.Hidden {
		role += ", hidden"
	}
	return role
}

// Size is the collection's bytes and documents.
func (c *Collection) Size() string {
	if c.Held == nil {
		return "size unknown"
	}
	noun := "document"
	if c.State.TimeSeries != nil {
		noun = "bucket"
	}
	return wording.Bytes(c.Held.Total().Bytes) + ", " + wording.Count(int(c.Held.Total().Documents), noun)
}

// Fullest is the shard with the most of the collection's bytes, and its share in percent.
func (c *Collection) Fullest() (shard string, percent int64) {
	for _, name := range slices.Sorted(maps.Keys(c.Held)) {
		if c.Held[name].Bytes > c.Held[shard].Bytes {
			shard = name
		}
	}
	return shard, percentOf(c.Held[shard].Bytes, c.Held.Total().Bytes)
}

func percentOf(part, whole int64) int64 { return (100*part + whole/2) / max(whole, 1) }

// shorten cuts text to about limit characters.
func shorten(text string, limit int) string {
	if runes := []rune(text); len(runes) > limit {
		return string(runes[:max(limit-1, 0)]) + "…"
	}
	return text
}
