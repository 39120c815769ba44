package keyspace

import (
	"math"
	"math/big"

	"go.mongodb.org/mongo-driver/v2/bson"
)

// MinKey and MaxKey sort below and above every other value.
var (
	MinKey = bson.RawValue{Type: bson.TypeMinKey}
	MaxKey = bson.RawValue{Type: bson.TypeMaxKey}
)

// Encode is value as BSON.
func Encode[T int64 | float64 | string | bson.DateTime | bson.ObjectID | bson.Binary | bson.D](value T) bson.RawValue {
	kind, data, _ := bson.MarshalValue(value) // Each of these has an encoding.
	return bson.RawValue{Type: kind, Value: data}
}

// Int64 is n as a BSON long.
func Int64(n int64) bson.RawValue { return Encode(n) }

// IsExtreme reports whether value is MinKey or MaxKey.
func IsExtreme(value bson.RawValue) bool {
	return value.Type == bson.TypeMinKey || value.Type == bson.TypeMaxKey
}

// number holds any BSON number without rounding.
type number struct {
	class  numberClass
	finite *big.Rat
}

type numberClass int

// In the server's order.
const (
	notANumber numberClass = iota
	minusInfinity
	finite
	plusInfinity
)

func numberOf(value bson.RawValue) number {
	switch value.Type {
	case bson.TypeDouble:
		return doubleNumber(value.Double())
	case bson.TypeDecimal128:
		return decimalNumber(value.Decimal128())
	default:
		return number{finite, new(big.Rat).SetInt64(value.AsInt64())}
	}
}

func doubleNumber(f float64) number {
	switch {
	case math.IsNaN(f):
		return number{class: notANumber}
	case math.IsInf(f, -1):
		return number{class: minusInfinity}
	case math.IsInf(f, 1):
		return number{class: plusInfinity}
	}
	return number{finite, new(big.Rat).SetFloat64(f)}
}

func decimalNumber(d bson.Decimal128) number {
	if sign := d.IsInf(); sign != 0 {
		return doubleNumber(math.Inf(sign))
	}
	exact, ok := new(big.Rat).SetString(d.String())
	if !ok {
		return number{class: notANumber}
	}
	return number{finite, exact}
}

// WholeNumber is value as an int64, if it is a number that is exactly one.
func WholeNumber(value bson.RawValue) (int64, bool) {
	if !value.IsNumber() {
		return 0, false
	}
	n := numberOf(value)
	if n.class != finite || !n.finite.IsInt() || !n.finite.Num().IsInt64() {
		return 0, false
	}
	return n.finite.Num().Int64(), true
}

func isInteger(value bson.RawValue) bool {
	return value.Type == bson.TypeInt32 || value.Type == bson.TypeInt64
}
