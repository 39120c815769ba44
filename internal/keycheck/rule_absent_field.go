package keycheck

import (
	"slices"
	"strings"

	"github.com/agext/levenshtein"

	"github.com/mongoshard/terraform-provider-mongoshard/internal/catalog"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/keyspace"
)

// absentFields finds fields that no sampled document has, however small the sample.
func (j *judge) absentFields(key keyspace.Key) (findings []Finding) {
	for _, field := range key {
		if j.isAbsent(field.Name) {
			findings = append(findings, foundIn(field.Name, AbsentField, Error, FromSample,
				"%s is missing or null in all of %s. If the name is misspelt, the field would add nothing to the key, and only a reshard could take it out.",
				field.Name, j.Sample)...)
		}
	}
	return findings
}

func (j *judge) isAbsent(name string) bool {
	nulls := j.profile(name).census.nulls
	return nulls > 0 && nulls == len(j.Sample.Rows)
}

// respelled is the key with the sampled field that an absent one most resembles.
func (j *judge) respelled(fault Finding) (keyspace.Key, bool) {
	if fault.Rule != AbsentField {
		return nil, false
	}
	key := slices.Clone(j.Spec.Key)
	present := slices.DeleteFunc(slices.Clone(j.Sample.Fields), func(name string) bool { return key.Index(name) >= 0 || j.isAbsent(name) })
	for i, field := range key {
		if meant := resembling(field.Name, present); meant != "" && j.isAbsent(field.Name) {
			key[i].Name, present = meant, catalog.Without(present, []string{meant})
		}
	}
	return key, key.Index(fault.Field) < 0
}

// resembling is the name that differs from typed by a slip, by its style, or by where it is nested.
func resembling(typed string, names []string) (best string) {
	plain := func(name string) string { return strings.Join(wordsOf(name), "") }
	fewest := max(len(typed)/3, 1) + 1
	for _, name := range names {
		last := name[strings.LastIndex(name, ".")+1:]
		edits := min(levenshtein.Distance(plain(typed), plain(name), nil), levenshtein.Distance(plain(typed), plain(last), nil)+1)
		if edits < fewest {
			best, fewest = name, edits
		}
	}
	return best
}
