package keycheck

import (
	"fmt"
	"math"
	"strings"

	"github.com/mongoshard/terraform-provider-mongoshard/internal/keyspace"
)

// variety is how many values some fields have together.
type variety struct {
	// values is infinite where nothing sets a limit.
	values   float64
	source   Source
	doubtful bool
	evidence string
}

func (j *judge) variety(key keyspace.Key) variety {
	if t := j.tally(key); t != nil {
		v := variety{values: math.Inf(1), source: FromSample, evidence: fmt.Sprintf("%s in %s", count(t.distinct, "distinct value"), j.Sample)}
		if t.exhaustive {
			v.values = float64(t.distinct)
		}
		return v
	}
	whole := variety{values: 1, source: FromSample}
	evidence := make([]string, len(key))
	for i, field := range key {
		part := j.presumedVariety(j.profile(field.Name))
		whole.values *= part.values
		whole.source = min(whole.source, part.source)
		whole.doubtful = whole.doubtful || part.doubtful
		evidence[i] = field.Name + ": " + part.evidence
		if len(key) == 1 {
			return part
		}
	}
	whole.evidence = strings.Join(evidence, "; ")
	return whole
}

func (j *judge) presumedVariety(p *profile) variety {
	inSchema, declared := j.schema.facts(p.name).DistinctValues, j.Declared.Fields[p.name].DistinctValues
	switch {
	case inSchema > 0 && (declared == 0 || inSchema <= declared):
		return variety{values: float64(inSchema), source: FromSchema, evidence: "the $jsonSchema allows " + count(inSchema, "value")}
	case p.kind.is(typeBool):
		return variety{values: 2, source: p.kind.source, evidence: p.kind.String()}
	case declared > 0:
		return variety{values: float64(declared), source: FromDeclaration, evidence: "it is declared with " + count(declared, "distinct value")}
	case p.hint.meaning == meansChoice && p.hint.doubtful:
		return variety{values: float64(p.hint.choices), source: FromName, doubtful: true, evidence: "its name could be that of a fixed set of values"}
	case p.hint.meaning == meansChoice:
		return variety{values: float64(p.hint.choices), source: FromName, evidence: "its name is that of a fixed set of values"}
	}
	return variety{values: math.Inf(1)}
}
