package keycheck

import (
	"fmt"
	"strings"

	"github.com/dustin/go-humanize"
	"github.com/dustin/go-humanize/english"
)

// Rule names one way in which a key can be bad.
type Rule string

// The rules.
const (
	Invalid        Rule = "invalid"
	AbsentField    Rule = "absent_field"
	Monotonic      Rule = "monotonic"
	LowCardinality Rule = "low_cardinality"
	HotValue       Rule = "hot_value"
	Float          Rule = "float"
	ScatterGather  Rule = "scatter_gather"
	Mutable        Rule = "mutable"
	Oversized      Rule = "oversized"
)

// Waivable lists the rules that a user may accept.
var Waivable = []Rule{AbsentField, Monotonic, LowCardinality, HotValue, Float, ScatterGather, Mutable, Oversized}

// Severity says whether a finding stops a plan.
type Severity string

// The severities.
const (
	Warning Severity = "warning"
	Error   Severity = "error"
)

const reasonPlaceholder = "<why>"

// Finding is one fault of a key.
type Finding struct {
	Rule     Rule
	Severity Severity
	// Source is the weakest evidence that the finding rests on.
	Source Source
	// Problem gives the evidence and what will go wrong. It never quotes a sampled value.
	Problem string
	Better  Suggestion
	// Field is the one field at fault, if there is one.
	Field string
}

func found(rule Rule, severity Severity, source Source, format string, args ...any) []Finding {
	return []Finding{{Rule: rule, Severity: severity, Source: source, Problem: fmt.Sprintf(format, args...)}}
}

func foundIn(field string, rule Rule, severity Severity, source Source, format string, args ...any) []Finding {
	findings := found(rule, severity, source, format, args...)
	findings[0].Field = field
	return findings
}

// Message is the problem and a better key.
func (f Finding) Message() string {
	message := f.Problem + "\n\n" + remedy(f.Better.How, "key = "+f.Better.Key.HCL())
	if f.Better.Forecast != nil {
		message += "\n" + remedy("Its forecast", f.Better.Forecast.String())
	}
	return message
}

// MessageWithWaiver adds how to keep the key all the same.
func (f Finding) MessageWithWaiver() string {
	lines := []string{f.Message()}
	if f.Source == FromName {
		lines = append(lines, remedy("If the name misleads", "describe the field in key_check.fields"))
	}
	if f.Rule != Invalid {
		lines = append(lines, remedy("If it is intended", fmt.Sprintf("key_check = { accept = { %s = %q } }", f.Rule, reasonPlaceholder)))
	}
	return strings.Join(lines, "\n")
}

// remedy is indented, which keeps Terraform from wrapping it.
func remedy(label, text string) string { return fmt.Sprintf("  %-21s %s", label+":", text) }

func count[N int | int64](n N, noun string) string {
	return humanize.Comma(int64(n)) + " " + english.PluralWord(int(n), noun, "")
}

func percent(share float64) string { return humanize.FtoaWithDigits(100*share, 1) + "%" }
