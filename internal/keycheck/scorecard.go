package keycheck

import (
	"slices"

	"github.com/mongoshard/terraform-provider-mongoshard/internal/keyspace"
)

// Scorecard grades the sides of a key, which pull against each other.
type Scorecard struct {
	// Cardinality is whether chunks can keep splitting.
	Cardinality Grade
	// WriteDistribution is whether inserts reach all shards.
	WriteDistribution Grade
	// QueryIsolation is whether the declared queries reach few shards.
	QueryIsolation Grade
	// Reliability is whether the loss of one shard leaves most users untouched.
	Reliability Grade
	// IndexLocality is whether inserts touch a small part of the key's index.
	IndexLocality Grade
}

var unscored = Scorecard{Unknown, Unknown, Unknown, Unknown, Unknown}

// Measurements are a key's figures in the sample.
type Measurements struct {
	DistinctValues int
	TopValueShare  float64
	// Correlation is that of the first field with the order of insertion, or nil if the sample cannot say.
	Correlation *float64
}

func (j *judge) measure(key keyspace.Key) *Measurements {
	t := j.tally(key)
	if t == nil {
		return nil
	}
	return &Measurements{DistinctValues: t.distinct, TopValueShare: t.topShare, Correlation: j.profile(key[0].Name).trend.correlation}
}

func (j *judge) score(key keyspace.Key, findings []Finding) Scorecard {
	// With no evidence, the lack of a finding is no praise.
	graded := func(hasEvidence bool, rules ...Rule) Grade {
		if grade := gradeOf(under(findings, rules...)); hasEvidence || grade != Good {
			return grade
		}
		return Unknown
	}
	isUnique := func(field keyspace.Field) bool {
		return field.Name == idField || j.profile(field.Name).kind.is(typeUUID)
	}
	card := Scorecard{
		Cardinality:       graded(j.variety(key).source != NoEvidence || slices.ContainsFunc(key, isUnique), LowCardinality, HotValue),
		WriteDistribution: graded(key.IsHashed() || j.profile(key[0].Name).trend.source != NoEvidence, Monotonic, HotValue),
		QueryIsolation:    graded(len(j.Declared.Queries) > 0, ScatterGather),
		IndexLocality:     j.indexLocality(key),
	}
	card.Reliability = j.reliability(key, card.QueryIsolation)
	return card
}

// reliability follows query isolation, as a query that needs every shard fails with any of them.
func (j *judge) reliability(key keyspace.Key, isolation Grade) Grade {
	switch {
	case isolation != Unknown:
		return isolation
	case j.profile(key[0].Name).hint.meaning == meansOwner:
		return Good
	case key[0].Name == idField:
		// Each user's documents lie on every shard.
		return Caution
	}
	return Unknown
}

func (j *judge) indexLocality(key keyspace.Key) Grade {
	grade := Unknown
	for _, field := range key {
		p := j.profile(field.Name)
		switch {
		case p.trend.course == ordered && (!field.Hashed || p.trend.coarse):
			return Good
		case field.Name == idField && (field.Hashed || p.kind.is(typeUUID)):
			return Poor
		case field.Hashed || p.kind.is(typeUUID) || p.trend.source == FromSample:
			grade = Caution
		}
	}
	return grade
}
