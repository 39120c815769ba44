package keycheck

import (
	"slices"

	"github.com/mongoshard/terraform-provider-mongoshard/internal/keyspace"
)

// Grade sums up a key, or one side of it.
type Grade string

// The grades. Only a whole key is Unusable. Unknown means that nothing speaks for or against.
const (
	Good     Grade = "good"
	Caution  Grade = "caution"
	Poor     Grade = "poor"
	Unusable Grade = "invalid"
	Unknown  Grade = "unknown"
)

// Report is the judgement of a key. Waived findings are left out.
type Report struct {
	Verdict   Grade
	Findings  []Finding
	Scorecard Scorecard
	// Measured is nil unless the sample held enough documents to tell.
	Measured *Measurements
	// Forecast is nil where Measured is.
	Forecast *Forecast
}

// judge weighs one body of evidence, for the subject's key and for better ones.
type judge struct {
	Subject
	schema jsonSchema
	clock  clock
	// newest marks the rows of the sample that stand for future inserts.
	newest        []bool
	queries       []Query
	queriesSource string
	// The rest keep what has been worked out, by field or key.
	columns  map[string]*column
	profiles map[string]*profile
	keys     map[string]*keyValues
}

func newJudge(subject Subject) *judge {
	j := &judge{
		Subject:  subject,
		schema:   schemaOf(subject.Now.Contents.Options),
		columns:  make(map[string]*column),
		profiles: make(map[string]*profile),
		keys:     make(map[string]*keyValues),
	}
	j.clock = j.readClock()
	j.queries, j.queriesSource = subject.strongestQueries()
	j.newest = j.clock.newest()
	return j
}

// Judge applies every rule.
func Judge(subject Subject) Report {
	j := newJudge(subject)
	report := j.report(subject.Spec.Key)
	for i, finding := range report.Findings {
		report.Findings[i].Better = j.suggest(finding, report.Findings)
	}
	return report
}

func (j *judge) report(key keyspace.Key) Report {
	report := Report{Findings: j.findings(key), Scorecard: unscored}
	if report.Verdict = gradeOf(report.Findings); report.Verdict != Unusable {
		report.Scorecard, report.Measured, report.Forecast = j.score(key, report.Findings), j.measure(key), j.forecast(key)
	}
	if report.Verdict == Good && report.Scorecard == unscored {
		report.Verdict = Unknown
	}
	return report
}

func (j *judge) findings(key keyspace.Key) []Finding {
	findings := j.invalid(key)
	if gradeOf(findings) == Unusable {
		return findings
	}
	// The other rules would only find the same fault again.
	if absent := j.absentFields(key); len(absent) > 0 && j.Declared.Accept[AbsentField] == "" {
		return absent
	}
	for _, rule := range []func(keyspace.Key) []Finding{
		j.monotonic, j.lowCardinality, j.hotValue, j.float, j.scatterGather, j.mutable, j.oversized,
	} {
		findings = append(findings, rule(key)...)
	}
	return slices.DeleteFunc(findings, func(f Finding) bool { return j.Declared.Accept[f.Rule] != "" })
}

func gradeOf(findings []Finding) Grade {
	grade := Good
	for _, finding := range findings {
		switch {
		case finding.Severity == Error && finding.Rule == Invalid:
			return Unusable
		case finding.Severity == Error:
			grade = Poor
		case grade == Good:
			grade = Caution
		}
	}
	return grade
}

func under(findings []Finding, rules ...Rule) []Finding {
	return slices.DeleteFunc(slices.Clone(findings), func(f Finding) bool { return !slices.Contains(rules, f.Rule) })
}

// Proven lists the errors that the declarations alone prove. Data could yet
// overrule a name, so a name proves nothing.
func (r Report) Proven() []Finding {
	return slices.DeleteFunc(slices.Clone(r.Findings), func(f Finding) bool { return f.Severity != Error || f.Source != FromDeclaration })
}

// SuggestedKeys lists each finding's better key once, if it is complete.
func (r Report) SuggestedKeys() []keyspace.Key {
	var keys []keyspace.Key
	for _, finding := range r.Findings {
		if key := finding.Better.Key; key.Index(fieldPlaceholder) < 0 && !slices.ContainsFunc(keys, key.Equal) {
			keys = append(keys, key)
		}
	}
	return keys
}
