package keycheck

import (
	"encoding/binary"
	"math"

	"go.mongodb.org/mongo-driver/v2/bson"

	"github.com/mongoshard/terraform-provider-mongoshard/internal/keyspace"
)

// maxLocalShare is how much of a sample may hold values that were met in one
// run only. Beyond it, the stretches between the runs surely hold other values.
const maxLocalShare = 0.25

// tally counts the whole values of a key in a sample.
type tally struct {
	distinct int
	// exhaustive means that the collection has few values that the sample lacks.
	exhaustive bool
	// top is the count of the most common value. One that was met in a single
	// run is passed over, as it need not reach beyond that run.
	top      int
	topShare float64
	// topMissing means that the most common value is null or missing in every field.
	topMissing bool
}

// tally is nil unless the sample tells about each of key's fields.
func (j *judge) tally(key keyspace.Key) *tally {
	columns := make([]*column, len(key))
	for i, field := range key {
		if columns[i] = j.profile(field.Name).column; columns[i] == nil {
			return nil
		}
	}
	groups := groupRows(columns, len(j.Sample.Rows))
	t := &tally{distinct: len(groups)}
	local := 0
	for _, g := range groups {
		switch {
		case !j.Sample.Whole && j.Sample.Rows[g.first].Run == j.Sample.Rows[g.last].Run:
			local += g.size
		case g.size > t.top:
			t.top, t.topMissing = g.size, allNull(columns, g.first)
		}
	}
	t.topShare = float64(t.top) / float64(len(j.Sample.Rows))
	t.exhaustive = float64(local) <= maxLocalShare*float64(len(j.Sample.Rows))
	return t
}

// group is the rows that agree in some columns.
type group struct{ first, last, size int }

func groupRows(columns []*column, rows int) []group {
	var groups []group
	positions := make(map[string]int)
	var identity []byte
	for row := range rows {
		identity = identity[:0]
		for _, c := range columns {
			identity = binary.BigEndian.AppendUint64(identity, math.Float64bits(c.ranks[row]))
		}
		i, seen := positions[string(identity)]
		if !seen {
			i = len(groups)
			positions[string(identity)] = i
			groups = append(groups, group{first: row})
		}
		groups[i].last = row
		groups[i].size++
	}
	return groups
}

func allNull(columns []*column, row int) bool {
	for _, c := range columns {
		if c.values[row].Type != bson.TypeNull {
			return false
		}
	}
	return true
}

// documentsPerValue is how often a value comes up, on average.
func (c *column) documentsPerValue() float64 {
	distinct := make(map[float64]bool)
	for _, row := range c.readable {
		distinct[c.ranks[row]] = true
	}
	return float64(len(c.readable)) / float64(max(len(distinct), 1))
}
