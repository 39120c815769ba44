package keycheck

import (
	"cmp"
	"slices"
	"time"

	"go.mongodb.org/mongo-driver/v2/bson"
	"gonum.org/v1/gonum/stat"

	"github.com/mongoshard/terraform-provider-mongoshard/internal/catalog"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/keyspace"
)

const (
	// minOrderedValues is needed because a few values fall in order by chance.
	minOrderedValues = 8
	// minInTurn is far above the half of all neighbours that are in order by chance.
	minInTurn = 0.9
	// maxIDSpan tells ObjectIds that hold a time from random ones, which span 136 years.
	maxIDSpan = 30 * 365 * 24 * time.Hour
)

// clock is the order in which the sampled documents were inserted.
type clock struct {
	// ticks has no ranks if the order is unknown.
	ticks ranking
	// inID means that the order comes from the time in each _id.
	inID bool
	// disturbed is the sharding whose migrations may have changed the order.
	disturbed *catalog.Sharding
}

type tick struct{ second, sequence int64 }

// readClock prefers the time in an ObjectId, which outlives migrations and
// restores, to the order of storage.
func (j *judge) readClock() clock {
	if !j.Sample.tells() {
		return clock{}
	}
	seconds, sharding := j.Sample.idSeconds(), j.Now.Sharding
	stored := j.Sample.Rows[0].RecordID != 0
	if seconds == nil && !stored {
		return clock{}
	}
	ticks := make([]tick, len(j.Sample.Rows))
	for i, row := range j.Sample.Rows {
		switch {
		case seconds == nil:
			ticks[i] = tick{sequence: row.RecordID}
		case stored && sharding == nil:
			ticks[i] = tick{seconds[i], row.RecordID}
		default:
			ticks[i] = tick{seconds[i], int64(i)}
		}
	}
	c := clock{inID: seconds != nil, ticks: rankingOf(ticks, func(a, b tick) int {
		return cmp.Or(cmp.Compare(a.second, b.second), cmp.Compare(a.sequence, b.sequence))
	})}
	if c.inID || sharding == nil {
		return c
	}
	c.disturbed = sharding
	for _, field := range j.Sample.Fields {
		if values := j.column(field); c.isKeptBy(field, values) {
			return clock{ticks: values.then(c.ticks)}
		}
	}
	return c
}

// isKeptBy reports whether a field rises with every insert, and so tells their
// order better than storage does after migrations. A migration keeps the order
// within its chunk, so neighbouring values of such a field are still stored in turn.
func (c clock) isKeptBy(field string, values *column) bool {
	if len(values.readable) < len(values.ranks) || values.distinct < minDocuments || field == idField && !values.mostly(bson.RawValue.IsNumber) {
		return false
	}
	if r, ok := c.correlation(field, values); ok && r >= orderedCorrelation {
		return true
	}
	ticks := make([]int32, values.distinct)
	for row, rank := range values.ranks {
		ticks[rank] = c.ticks.ranks[row]
	}
	inTurn := 0
	for i := 1; i < len(ticks); i++ {
		if ticks[i-1] < ticks[i] {
			inTurn++
		}
	}
	return float64(inTurn) >= minInTurn*float64(len(ticks))
}

// newest marks the tenth of the rows that were inserted last, or is nil if the
// order is unknown. Where migrations hide it and no field rises, any tenth will do.
func (c clock) newest() []bool {
	const tenth = 10
	if c.ticks.ranks == nil {
		return nil
	}
	rows := c.ticks.sorted(nil)
	newest := make([]bool, len(rows))
	for place, row := range rows {
		newest[row] = place >= len(rows)-len(rows)/tenth
		if c.disturbed != nil {
			newest[row] = uint64(keyspace.Hash(keyspace.Int64(int64(row))))%tenth == 0
		}
	}
	return newest
}

// idSeconds is the time in each row's _id, or nil unless all have one.
func (s Sample) idSeconds() []int64 {
	position := slices.Index(s.Fields, idField)
	if position < 0 {
		return nil
	}
	seconds := make([]int64, len(s.Rows))
	for i, row := range s.Rows {
		id, ok := row.Values[position].ObjectIDOK()
		if !ok {
			return nil
		}
		seconds[i] = id.Timestamp().Unix()
	}
	if time.Duration(slices.Max(seconds)-slices.Min(seconds))*time.Second > maxIDSpan {
		return nil
	}
	return seconds
}

// correlation is Spearman's, between a field and the order of insertion.
// It reports false if the sample cannot say.
func (c clock) correlation(field string, values *column) (float64, bool) {
	if c.ticks.ranks == nil || values == nil || len(values.readable) < minValues || c.mayBeSortedBy(field, values) {
		return 0, false
	}
	ranks := values.among(values.readable)
	if ranks.distinct < minOrderedValues {
		return 0, false
	}
	r := stat.Correlation(ranks.places(), c.ticks.among(values.readable).places(), nil)
	// Migrations can hide an order, so its absence then proves nothing.
	return r, c.disturbed == nil || max(r, -r) >= driftingCorrelation
}

// mayBeSortedBy reports whether the server itself may have stored documents in
// the field's order: migrations go by the shard key, and a reshard may go by _id.
func (c clock) mayBeSortedBy(field string, values *column) bool {
	if c.disturbed == nil {
		return false
	}
	key := c.disturbed.Key
	return key[0].Name == field && !key[0].Hashed || field == idField && !values.mostly(bson.RawValue.IsNumber)
}
