package keyspace

import (
	"errors"
	"fmt"
	"math"
	"math/big"
	"strings"

	"go.mongodb.org/mongo-driver/v2/bson"
)

// Domain is an interval of one field's values that can be divided evenly.
type Domain struct {
	low, high *big.Rat
	// value is the BSON value at, or just below, a position in the interval.
	value func(position *big.Rat) bson.RawValue
}

func wholeDomain(low, high *big.Int, value func(*big.Int) bson.RawValue) Domain {
	return Domain{new(big.Rat).SetInt(low), new(big.Rat).SetInt(high), func(position *big.Rat) bson.RawValue {
		return value(new(big.Int).Div(position.Num(), position.Denom()))
	}}
}

func powerOfTwo(exponent uint) *big.Int { return new(big.Int).Lsh(big.NewInt(1), exponent) }

func longValue(n *big.Int) bson.RawValue { return Int64(n.Int64()) }

// HashDomain is all the values of a hashed field.
func HashDomain() Domain { return wholeDomain(big.NewInt(math.MinInt64), powerOfTwo(63), longValue) }

// UUIDDomain is all UUIDs stored as binary subtype 4.
func UUIDDomain() Domain {
	return wholeDomain(new(big.Int), powerOfTwo(128), func(n *big.Int) bson.RawValue {
		return Encode(bson.Binary{Subtype: bson.TypeBinaryUUID, Data: n.FillBytes(make([]byte, 16))})
	})
}

// HexDomain is all lower-case hexadecimal strings. It uses at most eight
// digits, so that it also divides UUID strings, whose ninth is a hyphen.
func HexDomain() Domain {
	return wholeDomain(new(big.Int), powerOfTwo(32), func(n *big.Int) bson.RawValue {
		return Encode(strings.TrimRight(fmt.Sprintf("%08x", n), "0"))
	})
}

// RangeDomain is the numbers, dates or ObjectIds from low up to high.
func RangeDomain(low, high bson.RawValue) (Domain, error) {
	switch {
	case !Comparable(low.Type, high.Type):
		return Domain{}, fmt.Errorf("min has the type %s and max the type %s: give both the same type", low.Type, high.Type)
	case CompareValues(low, high) >= 0:
		return Domain{}, errors.New("min is not below max: swap them, or widen the range")
	case isInteger(low) && isInteger(high):
		return wholeDomain(big.NewInt(low.AsInt64()), big.NewInt(high.AsInt64()), longValue), nil
	case low.IsNumber() && numberOf(low).class == finite && numberOf(high).class == finite:
		return Domain{numberOf(low).finite, numberOf(high).finite, func(position *big.Rat) bson.RawValue {
			nearest, _ := position.Float64()
			return Encode(nearest)
		}}, nil
	case low.Type == bson.TypeDateTime:
		return wholeDomain(big.NewInt(low.DateTime()), big.NewInt(high.DateTime()), func(n *big.Int) bson.RawValue {
			return Encode(bson.DateTime(n.Int64()))
		}), nil
	case low.Type == bson.TypeObjectID:
		return wholeDomain(new(big.Int).SetBytes(low.Value), new(big.Int).SetBytes(high.Value), func(n *big.Int) bson.RawValue {
			return Encode(bson.ObjectID(n.FillBytes(make([]byte, len(bson.NilObjectID)))))
		}), nil
	}
	return Domain{}, errors.New("only finite numbers, dates and ObjectIds can be divided evenly: for other values, list split_points")
}

// Divide gives the chunks-1 values that cut the domain into equal parts.
func (d Domain) Divide(chunks int) ([]bson.RawValue, error) {
	step := new(big.Rat).Sub(d.high, d.low)
	step.Quo(step, big.NewRat(int64(chunks), 1))
	position := new(big.Rat).Set(d.low)
	previous := d.value(position)
	values := make([]bson.RawValue, chunks-1)
	for i := range values {
		values[i] = d.value(position.Add(position, step))
		if CompareValues(previous, values[i]) >= 0 {
			return nil, fmt.Errorf(`the range has fewer than %d values: ask for fewer chunks, widen it, or for fractions write its ends as { "$numberDouble" = "1" }`, chunks)
		}
		previous = values[i]
	}
	return values, nil
}
