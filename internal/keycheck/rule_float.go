package keycheck

import (
	"github.com/mongoshard/terraform-provider-mongoshard/internal/keyspace"
)

// float finds floating-point fields.
func (j *judge) float(key keyspace.Key) (findings []Finding) {
	const truncation = "The server drops the fraction before it hashes, so 2.1 and 2.9 would be one key value."
	for _, field := range key {
		p := j.profile(field.Name)
		add := func(severity Severity, source Source, format string, args ...any) {
			findings = append(findings, foundIn(p.name, Float, severity, source, format, args...)...)
		}
		switch named := p.hint.meaning == meansFraction; {
		case field.Hashed && p.kind.is(typeDouble, typeDecimal):
			add(Error, p.kind.source, "%s is a floating-point number (%s). %s", p.name, p.kind, truncation)
		case field.Hashed && named && !p.hint.doubtful:
			add(Error, FromName, "%s is a floating-point number (its name is that of one). %s", p.name, truncation)
		case field.Hashed && named:
			add(Warning, FromName, "%s may be a floating-point number (its name could be that of one). %s", p.name, truncation)
		case p.kind.is(typeDouble):
			add(Warning, p.kind.source, "%s is a floating-point number (%s). Rounding makes exact matches miss, and routing to one shard needs an exact match.", p.name, p.kind)
		}
	}
	return findings
}
