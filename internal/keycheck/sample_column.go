package keycheck

import (
	"math"
	"slices"

	"github.com/google/uuid"
	"go.mongodb.org/mongo-driver/v2/bson"

	"github.com/mongoshard/terraform-provider-mongoshard/internal/keyspace"
)

// column is one field of a sample that tells.
type column struct {
	values []bson.RawValue
	// ranks place each row's value in the server's order. Equal values share one.
	ranks []float64
	// readable lists the rows that have the value itself: not null, and not its hash.
	readable []int
}

func (s Sample) column(field string) *column {
	position := slices.Index(s.Fields, field)
	if position < 0 || !s.tells() {
		return nil
	}
	c := &column{values: make([]bson.RawValue, len(s.Rows))}
	for i, row := range s.Rows {
		c.values[i] = row.Values[position]
		if c.values[i].Type != bson.TypeNull && row.Sizes[position] <= MaxValueBytes {
			c.readable = append(c.readable, i)
		}
	}
	c.ranks = ranksOf(c.values, keyspace.CompareValues)
	return c
}

// ranksOf gives each item its position in sorted order, and ties their mean position.
func ranksOf[T any](items []T, compare func(a, b T) int) []float64 {
	order := make([]int, len(items))
	for i := range order {
		order[i] = i
	}
	slices.SortFunc(order, func(a, b int) int { return compare(items[a], items[b]) })
	ranks := make([]float64, len(items))
	for start, end := 0, 0; start < len(order); start = end {
		for end < len(order) && compare(items[order[start]], items[order[end]]) == 0 {
			end++
		}
		for _, i := range order[start:end] {
			ranks[i] = float64(start+end-1) / 2
		}
	}
	return ranks
}

// mostly reports whether more than half of the readable values match.
func (c *column) mostly(match func(bson.RawValue) bool) bool {
	matches := 0
	for _, i := range c.readable {
		if match(c.values[i]) {
			matches++
		}
	}
	return 2*matches > len(c.readable)
}

// kind is the type that most values have, if there is one.
func (c *column) kind() Type {
	counts := make(map[Type]int)
	for _, i := range c.readable {
		kind := typeOf(c.values[i])
		if counts[kind]++; 2*counts[kind] > len(c.readable) {
			return kind
		}
	}
	return ""
}

var aliases = map[bson.Type]Type{
	bson.TypeArray: typeArray, bson.TypeBinary: typeBinary, bson.TypeBoolean: typeBool, bson.TypeDateTime: typeDate,
	bson.TypeDecimal128: typeDecimal, bson.TypeDouble: typeDouble, bson.TypeEmbeddedDocument: typeObject,
	bson.TypeObjectID: typeObjectID, bson.TypeString: typeString, bson.TypeTimestamp: typeTimestamp,
}

// typeOf counts any whole number as a long, since JavaScript clients store
// them as doubles, and counts only a random UUID as a uuid.
func typeOf(value bson.RawValue) Type {
	const exactInDouble = 1 << 53
	if n, whole := keyspace.WholeNumber(value); whole && (value.Type != bson.TypeDouble || math.Abs(float64(n)) <= exactInDouble) {
		return typeLong
	}
	if isRandomUUID(value) {
		return typeUUID
	}
	return aliases[value.Type]
}

func isRandomUUID(value bson.RawValue) bool {
	var id uuid.UUID
	if text, ok := value.StringValueOK(); ok && len(text) == len(uuid.Nil.String()) {
		id, _ = uuid.Parse(text) // Other text gives an id with no variant.
	} else if subtype, data, ok := value.BinaryOK(); ok && subtype == bson.TypeBinaryUUID {
		id, _ = uuid.FromBytes(data)
	}
	return id.Version() == 4 && id.Variant() == uuid.RFC4122
}
