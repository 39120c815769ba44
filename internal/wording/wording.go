// Package wording puts counts, sizes and lists into messages.
package wording

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/agext/levenshtein"
	"github.com/dustin/go-humanize"
	"github.com/dustin/go-humanize/english"
)

// Bytes is a size such as 1.5 MiB.
func Bytes(n int64) string { return humanize.IBytes(uint64(max(n, 0))) }

// Count is a number with its noun, such as 1,200 ranges.
func Count(n int, noun string) string {
	return humanize.Comma(int64(n)) + " " + english.PluralWord(n, noun, "")
}

// List names the first few items, so that a message stays readable.
func List(items []string) string {
	const shown = 5
	if len(items) > shown {
		return fmt.Sprintf("%s and %d more", strings.Join(items[:shown], ", "), len(items)-shown)
	}
	return strings.Join(items, ", ")
}

// ShortDuration is a time limit as users write it, such as 20m.
func ShortDuration(d time.Duration) string {
	return strings.Replace(strings.TrimSuffix(d.String(), "0s"), "h0m", "h", 1)
}

// Nearest is the name that takes the fewest edits to reach from typed.
func Nearest(typed string, names []string) string {
	distance := func(name string) int { return levenshtein.Distance(strings.ToLower(typed), strings.ToLower(name), nil) }
	return slices.MinFunc(names, func(a, b string) int { return cmp.Compare(distance(a), distance(b)) })
}
