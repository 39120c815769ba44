package keycheck

import (
	"math"
	"slices"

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
	// largestBytes is the size, in the whole collection, of the largest value's documents.
	largestBytes int64
}

// tally is nil unless the sample tells about each of key's fields.
func (j *judge) tally(key keyspace.Key) *tally {
	values := j.values(key.Ranged())
	if values == nil {
		return nil
	}
	if values.tally != nil {
		return values.tally
	}
	t := &tally{distinct: values.distinct}
	rows, local, largest := j.Sample.Rows, 0, 0.0
	for _, g := range j.groups(values.ranking) {
		isLocal := !j.Sample.Whole && rows[g.first].Run == rows[g.last].Run
		switch {
		case isLocal:
			local += g.size
		case g.size > t.top:
			t.top, t.topMissing = g.size, j.allNull(key, g.first)
		}
		largest = max(largest, float64(g.bytes)*j.scaleOf(g, isLocal))
	}
	t.topShare, t.largestBytes = float64(t.top)/float64(len(rows)), int64(largest)
	t.exhaustive = float64(local) <= maxLocalShare*float64(len(rows))
	values.tally = t
	return t
}

// scaleOf is how many documents each row of a group stands for. It takes two
// standard errors off, as the largest of many groups owes some of its size to chance.
func (j *judge) scaleOf(g group, isLocal bool) float64 {
	if isLocal {
		return 1
	}
	return max(1, float64(j.Sample.Population)/float64(len(j.Sample.Rows))*(1-2/math.Sqrt(float64(g.size))))
}

// group is the rows that share a value.
type group struct{ first, last, size, bytes int }

func (j *judge) groups(values ranking) []group {
	groups := make([]group, values.distinct)
	for row, rank := range values.ranks {
		g := &groups[rank]
		if g.size == 0 {
			g.first = row
		}
		g.last, g.size, g.bytes = row, g.size+1, g.bytes+j.Sample.Rows[row].Bytes
	}
	return groups
}

func (j *judge) allNull(key keyspace.Key, row int) bool {
	return !slices.ContainsFunc(key, func(field keyspace.Field) bool { return j.profile(field.Name).column.value(row).Type != bson.TypeNull })
}

// keyValues ranks the rows by a key.
type keyValues struct {
	ranking
	tally *tally
}

// values is nil unless the sample tells about each of key's fields.
func (j *judge) values(key keyspace.Key) *keyValues {
	name := key.HCL()
	if known, ok := j.keys[name]; ok {
		return known
	}
	var values *keyValues
	if len(key) > 1 {
		if front, last := j.values(key[:len(key)-1]), j.values(key[len(key)-1:]); front != nil && last != nil {
			values = &keyValues{ranking: front.then(last.ranking)}
		}
	} else if c := j.profile(key[0].Name).column; c != nil && key[0].Hashed {
		values = &keyValues{ranking: c.hashed()}
	} else if c != nil {
		values = &keyValues{ranking: c.ranking}
	}
	j.keys[name] = values
	return values
}
