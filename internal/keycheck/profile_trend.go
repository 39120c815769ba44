package keycheck

import (
	"fmt"
	"math"
	"time"

	"go.mongodb.org/mongo-driver/v2/bson"
)

const (
	// driftingCorrelation is where the server's analyzeShardKey calls a key monotonic.
	driftingCorrelation = 0.7
	// orderedCorrelation leaves room for ids that merely grow with a business.
	orderedCorrelation = 0.85
	// An owner's documents come in a group of at least ownerGroup; those of any
	// other value, in one of at least anyGroup.
	ownerGroup = 2
	anyGroup   = 20
	// bucketUnit divides every hour and day, in every time zone.
	bucketUnit = 15 * time.Minute
)

// course is how a field's values go with time.
type course int

const (
	scattered course = iota
	perhapsOrdered
	// grouped values rose one group of documents at a time, as in a bulk load.
	grouped
	ordered
)

// trend is a field's course and the evidence for it.
type trend struct {
	course course
	falls  bool
	// coarse means that a value lasts a while, as a day does.
	coarse   bool
	source   Source
	evidence string
	// correlation is nil unless the sample measured it.
	correlation *float64
}

func (t trend) verb() string {
	if t.falls {
		return "falls"
	}
	return "rises"
}

func (j *judge) trendOf(p *profile) trend {
	r, measured := j.clock.correlation(p.name, p.column)
	t := j.strongestTrend(p, r, measured)
	if measured {
		t.correlation = &r
	}
	return t
}

func (j *judge) strongestTrend(p *profile, correlation float64, measured bool) trend {
	if series := j.Spec.TimeSeries; series != nil && p.name == series.TimeField {
		return trend{course: ordered, source: FromSchema, evidence: "it is the time field"}
	}
	if p.name == idField && j.clock.inID {
		return trend{course: ordered, source: FromSample, evidence: fmt.Sprintf("an ObjectId, which starts with the time, in %s", j.Sample)}
	}
	if measured && p.kind.Type != typeUUID {
		return p.measuredTrend(correlation, j.Sample)
	}
	t := p.presumedTrend()
	if declared := j.Declared.Fields[p.name].Monotonic; declared != nil {
		t = trend{source: FromDeclaration, evidence: "it is declared monotonic"}
		if *declared {
			t.course = ordered
		}
	}
	t.coarse = p.namedAsBucket() || p.holdsRoundDates()
	return t
}

func (p *profile) measuredTrend(correlation float64, sample Sample) trend {
	t := trend{falls: correlation < 0, source: FromSample, evidence: fmt.Sprintf("correlation %.2f in %s", correlation, sample)}
	isTime := p.kind.is(typeDate, typeTimestamp) || p.hint.meaning == meansInstant || p.hint.meaning == meansTimeBucket
	repeats := p.column.documentsPerValue()
	t.coarse = repeats >= ownerGroup && (p.namedAsBucket() || p.holdsRoundDates()) || repeats >= anyGroup && !isTime
	switch strength := math.Abs(correlation); {
	case strength < driftingCorrelation:
		t.course = scattered
	case !isTime && repeats >= ownerGroup && p.hint.meaning == meansOwner:
		t.course = grouped
	case strength < orderedCorrelation:
		t.course = perhapsOrdered
	case !isTime && repeats >= anyGroup:
		t.course = grouped
	default:
		t.course = ordered
	}
	return t
}

// presumedTrend goes by the field's type, then by its name.
func (p *profile) presumedTrend() trend {
	byType := trend{course: ordered, source: p.kind.source, evidence: p.kind.String()}
	switch isDate := p.kind.is(typeDate, typeTimestamp); {
	case isDate && p.hint.meaning == meansFixedDate, p.kind.is(typeObjectID) && p.name != idField && p.hint.meaning != meansCounter:
		byType.course = perhapsOrdered
		return byType
	case isDate, p.kind.is(typeObjectID):
		return byType
	}
	what := map[meaning]string{meansInstant: "a time", meansTimeBucket: "a period of time", meansCounter: "a counter"}[p.hint.meaning]
	switch {
	case what == "" && p.kind.is(typeUUID):
		return trend{source: p.kind.source}
	case what == "":
		// Text and numbers may rise or not.
		return trend{}
	case p.hint.doubtful:
		return trend{course: perhapsOrdered, source: FromName, evidence: "its name could be that of " + what}
	}
	return trend{course: ordered, source: FromName, evidence: "its name is that of " + what}
}

// namedAsBucket includes a date that is kept as text or a number, which has no time of day.
func (p *profile) namedAsBucket() bool {
	words := wordsOf(p.name)
	return p.hint.meaning == meansTimeBucket ||
		p.hint.meaning == meansInstant && words.last() == "date" && p.kind.is(typeString, typeInt, typeLong)
}

func (p *profile) holdsRoundDates() bool {
	return p.column != nil && p.column.mostly(func(value bson.RawValue) bool {
		milliseconds, ok := value.DateTimeOK()
		return ok && milliseconds%bucketUnit.Milliseconds() == 0
	})
}
