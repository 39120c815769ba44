package keycheck

import (
	"cmp"
	"slices"
	"time"

	"go.mongodb.org/mongo-driver/v2/bson"
	"gonum.org/v1/gonum/stat"

	"github.com/mongoshard/terraform-provider-mongoshard/internal/catalog"
)

const (
	// minOrderedValues is needed because a few values fall in order by chance.
	minOrderedValues = 8
	// maxIDSpan tells ObjectIds that hold a time from random ones, which span 136 years.
	maxIDSpan = 30 * 365 * 24 * time.Hour
)

// clock is the order in which the sampled documents were inserted.
type clock struct {
	// ticks has one entry for each row, or is nil if the order is unknown.
	ticks []tick
	// inID means that the order comes from the time in each _id.
	inID bool
	// disturbed is the sharding whose migrations may have changed the order.
	disturbed *catalog.Sharding
}

type tick struct{ second, sequence int64 }

func compareTicks(a, b tick) int {
	return cmp.Or(cmp.Compare(a.second, b.second), cmp.Compare(a.sequence, b.sequence))
}

// clock prefers the time in an ObjectId, which outlives migrations and
// restores, to the order of storage.
func (s Sample) clock(sharding *catalog.Sharding) clock {
	if !s.tells() {
		return clock{}
	}
	seconds := s.idSeconds()
	stored := s.Rows[0].RecordID != 0
	if seconds == nil && !stored {
		return clock{}
	}
	c := clock{ticks: make([]tick, len(s.Rows)), inID: seconds != nil}
	if !c.inID {
		c.disturbed = sharding
	}
	for i, row := range s.Rows {
		switch {
		case !c.inID:
			c.ticks[i] = tick{sequence: row.RecordID}
		case stored && sharding == nil:
			c.ticks[i] = tick{seconds[i], row.RecordID}
		default:
			c.ticks[i] = tick{seconds[i], int64(i)}
		}
	}
	return c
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
	if c.ticks == nil || values == nil || len(values.readable) < minValues || c.mayBeSortedBy(field, values) {
		return 0, false
	}
	ranks, ticks := make([]float64, len(values.readable)), make([]tick, len(values.readable))
	for i, row := range values.readable {
		ranks[i], ticks[i] = values.ranks[row], c.ticks[row]
	}
	if len(slices.Compact(slices.Sorted(slices.Values(ranks)))) < minOrderedValues {
		return 0, false
	}
	r := stat.Correlation(ranksOf(ranks, cmp.Compare), ranksOf(ticks, compareTicks), nil)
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
