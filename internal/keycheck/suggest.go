package keycheck

import (
	"slices"
	"sync"

	"github.com/mongoshard/terraform-provider-mongoshard/internal/keyspace"
)

// fieldPlaceholder stands for a field that only the user can name.
const fieldPlaceholder = "<a field with many values>"

// Suggestion is a better key.
type Suggestion struct {
	// How is the change in a few words.
	How string
	Key keyspace.Key
	// Forecast is given for a key that was picked from an explored sample.
	Forecast *Forecast
}

// suggest picks the first candidate that the same evidence finds free of the
// fault and of errors. Failing that, it takes one with no new error.
func (j *judge) suggest(fault Finding, all []Finding) Suggestion {
	isNewError := func(f Finding) bool { return f.Severity == Error && gradeOf(under(all, f.Rule)) != Poor }
	var second []Suggestion
	for _, candidate := range j.variations(fault.Field) {
		if candidate.Key.Equal(j.Spec.Key) {
			continue
		}
		findings := j.findings(candidate.Key)
		remaining := under(findings, fault.Rule)
		switch grade := gradeOf(findings); {
		case len(remaining) == 0 && (grade == Good || grade == Caution):
			return candidate
		case !slices.ContainsFunc(findings, isNewError) && (len(remaining) == 0 || fault.Severity == Error && gradeOf(remaining) == Caution):
			second = append(second, candidate)
		}
	}
	if len(second) > 0 {
		return second[0]
	}
	return Suggestion{How: "Use another field", Key: keyspace.RangedKey(fieldPlaceholder)}
}

// Rejected reports whether the key has an error, for which Improve can find a better remedy.
func (r Report) Rejected() bool { return r.Verdict == Poor || r.Verdict == Unusable }

// Improve takes the remedies for the errors from the same subject with an explored
// sample: the field that was probably meant, or else the best key that there is.
func (r Report) Improve(explored Subject) {
	j := newJudge(explored)
	best := sync.OnceValue(func() *Candidate { return j.advise(explored.ZonePrefix()).Best })
	for i, finding := range r.Findings {
		meant, misspelt := j.respelled(finding)
		switch {
		case finding.Severity != Error:
		case misspelt:
			r.Findings[i].Better = Suggestion{How: "Correct the name", Key: meant}
		// Another key would make other fields unique.
		case !explored.Spec.Unique && best() != nil:
			r.Findings[i].Better = Suggestion{How: "The best key found", Key: best().Key, Forecast: best().Forecast}
		}
	}
}

// variations starts with those that keep the most of the user's key.
func (j *judge) variations(faultyField string) []Suggestion {
	key, id := j.Spec.Key, keyspace.RangedKey(idField)
	var candidates []Suggestion
	add := func(how string, parts ...keyspace.Key) {
		candidates = append(candidates, Suggestion{How: how, Key: slices.Concat(parts...)})
	}
	if len(key) > 0 {
		add("Hash it", hashed(key[0].Name), key[1:].Ranged())
		add("Reorder it", key[1:], key[:1])
	}
	add("Do not hash it", key.Ranged())
	if last := len(key) - 1; last > 0 {
		add("Hash the last field", key[:last].Ranged(), hashed(key[last].Name))
	}
	add("Add _id", key, hashed(idField))
	add("Add _id", key, id)
	if i := key.Index(faultyField); i >= 0 {
		add("Leave it out", key[:i], key[i+1:])
	}
	if queried := j.Declared.mostQueried(); queried != "" {
		add("Follow the queries", keyspace.RangedKey(queried), id)
		add("Follow the queries", hashed(queried))
		add("Follow the queries", keyspace.RangedKey(queried), hashed(idField))
	}
	if series := j.Spec.TimeSeries; series != nil && series.MetaField != "" {
		add("Lead with the source", keyspace.RangedKey(series.MetaField, series.TimeField))
		add("Use the source alone", hashed(series.MetaField))
	}
	for _, index := range j.Now.Contents.Indexes {
		if index.Unique && !index.Special() {
			add("Use the unique index", index.Key.Ranged())
			add("Use the unique index", hashed(index.Key[0].Name))
		}
	}
	add("Use a hashed _id", hashed(idField))
	return candidates
}

func hashed(name string) keyspace.Key { return keyspace.Key{{Name: name, Hashed: true}} }
