package keycheck

import (
	"github.com/mongoshard/terraform-provider-mongoshard/internal/keyspace"
)

// invalid finds what the server refuses or cannot hold.
func (j *judge) invalid(key keyspace.Key) []Finding {
	findings := j.refusals(key)
	if len(findings) > 0 {
		return findings
	}
	for _, field := range key {
		findings = append(findings, j.array(j.profile(field.Name))...)
	}
	return findings
}

// refusals finds what the server refuses whatever the documents hold.
func (j *judge) refusals(key keyspace.Key) []Finding {
	if err := key.Check(); err != nil {
		return found(Invalid, Error, FromDeclaration, "The server refuses the key: %s.", err)
	}
	spec := j.Spec
	spec.Key = key
	if faults := append(spec.OptionFaults(), spec.ContentFaults(j.Now.Contents)...); len(faults) > 0 {
		return found(Invalid, Error, FromSchema, "%s", faults[0].Detail)
	}
	return nil
}

func (j *judge) array(p *profile) []Finding {
	const consequence = "No field of a shard key can be an array, or lie inside one."
	// One array is proof, however small the sample.
	switch {
	case p.census.arrays > 0:
		return foundIn(p.name, Invalid, Error, FromSample, "%s is an array in %d of %s. %s", p.name, p.census.arrays, j.Sample, consequence)
	case p.kind.is(typeArray):
		return foundIn(p.name, Invalid, Error, p.kind.source, "%s is an array (%s). %s", p.name, p.kind, consequence)
	case p.hint.meaning == meansList:
		return foundIn(p.name, Invalid, Warning, FromName, "%s may be an array (its name is that of a list). %s", p.name, consequence)
	}
	return nil
}
