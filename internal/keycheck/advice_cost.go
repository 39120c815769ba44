package keycheck

import (
	"slices"

	"github.com/mongoshard/terraform-provider-mongoshard/internal/keyspace"
)

// What each weakness adds to a candidate's cost. Even shards and routed queries
// decide; the rest only part keys that are alike in those.
const (
	costOfInvalid   = 100
	costOfError     = 10
	costOfImbalance = 2
	costOfScatter   = 1
	costOfWarning   = 0.15
	// costOfUnsplittable is for a key under which one value's documents could outgrow a chunk.
	costOfUnsplittable = 0.1
	// costOfWritePoints is for a key that takes its inserts at so few points that one can become hot.
	costOfWritePoints = 0.05
	costOfUnknown     = 0.1
	// costOfLead is for each step down the list in leadRank.
	costOfLead  = 0.02
	costOfField = 0.008
	costOfHash  = 0.003
	// costOfChange keeps a present key ahead of one that is barely better.
	costOfChange = 0.09
)

const (
	// halfSelective is the number of values at which to give a field is worth half of what it could be.
	halfSelective = 20
	// notableShare is the share of one value at which a key should allow it to be split.
	notableShare = 0.01
)

// cost is lower for a better key.
func (j *judge) cost(c Candidate, prefix []string) (cost float64) {
	add := func(amount float64, applies bool) {
		if applies {
			cost += amount
		}
	}
	add(costOfInvalid, c.Verdict == Unusable)
	add(costOfError, c.Verdict == Poor || !c.Key.Ranged().HasPrefix(keyspace.RangedKey(prefix...)))
	add(costOfUnknown, c.Verdict == Unknown)
	add(costOfChange, j.Now.Sharding != nil && !c.Present)
	add(costOfUnsplittable, j.mayOutgrowChunk(c.Key))
	add(costOfWritePoints, j.hasFewWritePoints(c))
	for _, finding := range c.Findings {
		add(costOfWarning, finding.Rule != ScatterGather)
	}
	for _, field := range c.Key {
		// No query can find a document by a field that it lacks.
		cost += costOfScatter * j.missingShare(field.Name)
	}
	if f := c.Forecast; f != nil {
		cost += costOfImbalance * (f.idleForData + f.idleForWrites)
	}
	if isolation := j.isolation(c.Key, prefix); isolation != nil {
		cost += costOfScatter * (1 - *isolation)
	}
	lead := c.Key[min(len(prefix), len(c.Key)-1)]
	// A number that is scattered today may count up tomorrow. A hash costs random text only its ranges.
	add(costOfHash, c.Key.IsHashed() != (len(c.Key) == len(prefix)+1 && j.profile(lead.Name).kind.is(typeLong, typeInt, typeObjectID)))
	return cost + costOfLead*float64(j.leadRank(j.profile(lead.Name))) + costOfField*float64(len(c.Key))
}

// isolation is how far the known queries narrow the key down, from 0 to 1. Unlike
// the forecast's share, it does not blame a key for splitting a tenant that is too big for one shard.
func (j *judge) isolation(key keyspace.Key, prefix []string) *float64 {
	return meanOver(j.queries, func(query Query) float64 {
		query.Fields = slices.Concat(prefix, query.Fields)
		n := j.matched(query, key)
		if n == 0 {
			return 0
		}
		return 1 - halfSelective/(j.variety(key[:n]).values+halfSelective)
	})
}

// mayOutgrowChunk reports whether some value of the key already stands out.
func (j *judge) mayOutgrowChunk(key keyspace.Key) bool {
	t := j.tally(key)
	if t == nil {
		return j.profile(key[len(key)-1].Name).hint.meaning == meansOwner && len(key) == 1
	}
	return t.top >= minSightings && t.topShare >= notableShare || j.ChunkSizeBytes > 0 && 10*t.largestBytes >= j.ChunkSizeBytes
}

// hasFewWritePoints reports whether a rising field follows few values, or unevenly busy ones.
func (j *judge) hasFewWritePoints(c Candidate) bool {
	last := len(c.Key) - 1
	if last == 0 || c.Key[last].Hashed || j.profile(c.Key[last].Name).trend.course != ordered {
		return false
	}
	return j.variety(c.Key[:last]).values < minValues || c.Forecast != nil && c.Forecast.idleForWrites > 0
}

// leadRank orders fields by how likely it is that queries give them, and that they never change.
func (j *judge) leadRank(p *profile) int {
	const (
		owner = iota
		sharedIdentifier
		sharedNumber
		documentID
		other
		measure
	)
	named, words := hintOf(p.name).meaning, wordsOf(p.name)
	isShared := p.column != nil && p.column.documentsPerValue() > 1.1 && j.variety(keyspace.RangedKey(p.name)).values >= halfSelective && p.trend.course == scattered
	switch {
	case p.name == idField:
		return documentID
	case len(words) == 0 || measures.has(words.last()) || named != meansNothing && named != meansOwner && named != meansCounter:
		return measure
	case p.kind.is(typeDate, typeTimestamp, typeDouble, typeDecimal, typeBool, typeObject):
		return measure
	case named == meansOwner && (isShared || p.column == nil):
		return owner
	case isShared && p.kind.is(typeLong):
		return sharedNumber
	case isShared:
		return sharedIdentifier
	}
	return other
}
