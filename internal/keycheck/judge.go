package keycheck

import (
	"slices"

	"github.com/mongoshard/terraform-provider-mongoshard/internal/keyspace"
)

// Grade sums up a key, or one side of it.
type Grade string

// The grades. Only a whole key is Unusable, and only a side of one is Unknown.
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
}

// judge weighs one body of evidence, for the subject's key and for better ones.
type judge struct {
	Subject
	schema   jsonSchema
	clock    clock
	profiles map[string]*profile
}

// Judge applies every rule.
func Judge(subject Subject) Report {
	j := &judge{
		Subject:  subject,
		schema:   schemaOf(subject.Now.Contents.Options),
		clock:    subject.Sample.clock(subject.Now.Sharding),
		profiles: make(map[string]*profile),
	}
	key := subject.Spec.Key
	findings := j.findings(key)
	for i := range findings {
		findings[i].Better = j.suggest(findings[i], findings)
	}
	report := Report{Verdict: gradeOf(findings), Findings: findings, Scorecard: unscored}
	if report.Verdict != Unusable {
		report.Scorecard, report.Measured = j.score(key, findings), j.measure(key)
	}
	return report
}

func (j *judge) findings(key keyspace.Key) []Finding {
	findings := j.invalid(key)
	if gradeOf(findings) == Unusable {
		return findings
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
