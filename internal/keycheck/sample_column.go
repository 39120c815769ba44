package keycheck

import (
	"cmp"
	"math"
	"slices"

	"github.com/google/uuid"
	"go.mongodb.org/mongo-driver/v2/bson"

	"github.com/mongoshard/terraform-provider-mongoshard/internal/keyspace"
)

// column is one field of a sample that tells.
type column struct {
	ranking
	rows  []Row
	field int
	// readable lists the rows that have the value itself: not null, and not its hash.
	readable []int
}

func (s Sample) column(field string) *column {
	position := slices.Index(s.Fields, field)
	if position < 0 || !s.tells() {
		return nil
	}
	c := &column{rows: s.Rows, field: position, readable: make([]int, 0, len(s.Rows))}
	values := make([]bson.RawValue, len(s.Rows))
	for i, row := range s.Rows {
		values[i] = c.value(i)
		if values[i].Type != bson.TypeNull && row.size(position) <= MaxValueBytes {
			c.readable = append(c.readable, i)
		}
	}
	c.ranking = rankingOf(values, keyspace.CompareValues)
	return c
}

func (c *column) value(row int) bson.RawValue { return c.rows[row].Values[c.field] }

// hashed ranks the rows as a hashed index does.
func (c *column) hashed() ranking {
	hashes := make([]int64, c.distinct)
	for row, rank := range c.ranks {
		if hashes[rank] == 0 {
			hashes[rank] = keyspace.Hash(c.value(row))
		}
	}
	byHash := rankingOf(hashes, cmp.Compare)
	hashed := ranking{ranks: make([]int32, len(c.ranks)), distinct: byHash.distinct}
	for row, rank := range c.ranks {
		hashed.ranks[row] = byHash.ranks[rank]
	}
	return hashed
}

// mostly reports whether more than half of the readable values match.
func (c *column) mostly(match func(bson.RawValue) bool) bool {
	matches := 0
	for _, row := range c.readable {
		if match(c.value(row)) {
			matches++
		}
	}
	return 2*matches > len(c.readable)
}

// kind is the type that most values have, if there is one.
func (c *column) kind() Type {
	counts := make(map[Type]int)
	for _, row := range c.readable {
		kind := typeOf(c.value(row))
		if counts[kind]++; 2*counts[kind] > len(c.readable) {
			return kind
		}
	}
	return ""
}

// documentsPerValue is how often a value comes up, on average.
func (c *column) documentsPerValue() float64 {
	return float64(len(c.readable)) / float64(max(c.among(c.readable).distinct, 1))
}

var aliases = map[bson.Type]Type{
	bson.TypeArray: typeArray, bson.TypeBinary: typeBinary, bson.TypeBoolean: typeBool, bson.TypeDateTime: typeDate,
	bson.TypeDecimal128: typeDecimal, bson.TypeDouble: typeDouble, bson.TypeEmbeddedDocument: typeObject,
	bson.TypeObjectID: typeObjectID, bson.TypeString: typeString, bson.TypeTimestamp: typeTimestamp,
	bson.TypeInt32: typeLong, bson.TypeInt64: typeLong,
}

// typeOf counts any whole number as a long, since JavaScript clients store
// them as doubles, and counts only a random UUID as a uuid.
func typeOf(value bson.RawValue) Type {
	const exactInDouble = 1 << 53
	switch f, isDouble := value.DoubleOK(); {
	case isDouble && f == math.Trunc(f) && math.Abs(f) <= exactInDouble:
		return typeLong
	case value.Type == bson.TypeDecimal128:
		if _, whole := keyspace.WholeNumber(value); whole {
			return typeLong
		}
	case isRandomUUID(value):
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
