package sample

import (
	"bytes"
	"math"
	"slices"
	"strconv"
	"strings"

	"go.mongodb.org/mongo-driver/v2/bson"

	"github.com/mongoshard/terraform-provider-mongoshard/internal/keyspace"
)

// cutPoints divides the values from low to high into about n even pieces. The
// points rise, lie above low and not above high, and may be none.
func cutPoints(low, high bson.RawValue, n float64) (points []bson.RawValue) {
	if low.Type == bson.TypeEmbeddedDocument {
		return cutDocuments(low.Document(), high.Document(), n)
	}
	line, ok := lineBetween(low, high)
	width := line.high - line.low
	if !ok || !(width > 0) || math.IsInf(width, 0) {
		return nil
	}
	// Multiples of a fixed step stay put when inserts move an end. An irrational
	// step cannot keep time with a cycle in the data, such as a round of 1,024 devices.
	step := math.Exp2(math.Round(math.Log2(width/n))) * math.Pi / 3
	previous := low
	for i := range int(width/step) + 2 {
		point := line.valueAt(min((math.Floor(line.low/step)+float64(i+1))*step, line.high))
		if keyspace.CompareValues(previous, point) < 0 && keyspace.CompareValues(point, high) <= 0 {
			points, previous = append(points, point), point
		}
	}
	return points
}

// cutDocuments cuts in the first field that differs.
func cutDocuments(low, high bson.Raw, n float64) []bson.RawValue {
	lows, _ := low.Elements() // The driver has validated both.
	highs, _ := high.Elements()
	var shared bson.D
	for i := 0; i < min(len(lows), len(highs)) && lows[i].Key() == highs[i].Key(); i++ {
		name, from, to := lows[i].Key(), lows[i].Value(), highs[i].Value()
		if !keyspace.Comparable(from.Type, to.Type) {
			break
		}
		if keyspace.CompareValues(from, to) != 0 {
			points := cutPoints(from, to, n)
			for j, point := range points {
				points[j] = keyspace.Encode(append(shared, bson.E{Key: name, Value: point}))
			}
			return points
		}
		shared = append(shared, bson.E{Key: name, Value: from})
	}
	return nil
}

// line places the values between two ids on numbers.
type line struct {
	low, high float64
	valueAt   func(float64) bson.RawValue
}

func lineBetween(low, high bson.RawValue) (line, bool) {
	switch {
	case low.IsNumber():
		return line{floatOf(low), floatOf(high), keyspace.Encode[float64]}, true
	case low.Type != high.Type:
		return line{}, false
	case low.Type == bson.TypeDateTime:
		return line{float64(low.DateTime()), float64(high.DateTime()), func(at float64) bson.RawValue { return keyspace.Encode(bson.DateTime(at)) }}, true
	case low.Type == bson.TypeString:
		return textLine([]rune(low.StringValue()), []rune(high.StringValue())), true
	case (low.Type == bson.TypeObjectID || low.Type == bson.TypeBinary) && len(low.Value) == len(high.Value):
		return byteLine(low, high), true
	}
	return line{}, false
}

// floatOf is zero for a decimal that does not parse, which is then not cut.
func floatOf(number bson.RawValue) float64 {
	if decimal, ok := number.Decimal128OK(); ok {
		f, _ := strconv.ParseFloat(decimal.String(), 64)
		return f
	}
	return number.AsFloat64()
}

// byteLine reads the first few bytes that differ as a number.
func byteLine(low, high bson.RawValue) line {
	start := sharedPrefix(low.Value, high.Value)
	end := min(start+6, len(low.Value))
	return line{fromDigits(low.Value[start:end], 256), fromDigits(high.Value[start:end], 256), func(at float64) bson.RawValue {
		return bson.RawValue{Type: low.Type, Value: slices.Concat(low.Value[:start], toDigits[byte](at, 256, end-start), make([]byte, len(low.Value)-end))}
	}}
}

// alphabets are tried in turn, as the smallest that fits puts the least empty space between ids.
var alphabets = []string{
	"0123456789", "0123456789abcdef", "0123456789ABCDEF", "abcdefghijklmnopqrstuvwxyz",
	"0123456789abcdefghijklmnopqrstuvwxyz", "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ",
}

// textLine reads the first few characters that differ as a number.
func textLine(low, high []rune) line {
	const (
		window = 3
		// belowSurrogates is the base for any other text: each digit is then a character.
		belowSurrogates = 0xD800
	)
	start := sharedPrefix(low, high)
	prefix := string(low[:start])
	low, high = low[start:min(start+window, len(low))], high[start:min(start+window, len(high))]
	base, toDigit, toRune := belowSurrogates, func(r rune) rune { return min(r, belowSurrogates-1) }, func(digit rune) rune { return digit }
	if i := slices.IndexFunc(alphabets, func(a string) bool { return strings.Trim(string(low)+string(high), a) == "" }); i >= 0 {
		base = len(alphabets[i])
		toDigit = func(r rune) rune { return rune(strings.IndexRune(alphabets[i], r)) }
		toRune = func(digit rune) rune { return rune(alphabets[i][digit]) }
	}
	number := func(text []rune) float64 {
		digits := make([]rune, window)
		copy(digits, []rune(strings.Map(toDigit, string(text))))
		return fromDigits(digits, base)
	}
	return line{number(low), number(high), func(at float64) bson.RawValue {
		return keyspace.Encode(prefix + strings.Map(toRune, strings.TrimRight(string(toDigits[rune](at, base, window)), "\x00")))
	}}
}

func sharedPrefix[T comparable](a, b []T) (n int) {
	for n < len(a) && n < len(b) && a[n] == b[n] {
		n++
	}
	return n
}

func fromDigits[Digit byte | rune](digits []Digit, base int) (number float64) {
	for _, digit := range digits {
		number = number*float64(base) + float64(digit)
	}
	return number
}

func toDigits[Digit byte | rune](number float64, base, length int) []Digit {
	digits := make([]Digit, length)
	for i, rest := length-1, int64(number); i >= 0; i, rest = i-1, rest/int64(base) {
		digits[i] = Digit(rest % int64(base))
	}
	return digits
}

// idsMadeBetween reads the counter of two ObjectIds that one process made in one second.
func idsMadeBetween(first, last bson.RawValue) (float64, bool) {
	const counterAt = 9
	if first.Type != bson.TypeObjectID || last.Type != bson.TypeObjectID || !bytes.Equal(first.Value[:counterAt], last.Value[:counterAt]) {
		return 0, false
	}
	return fromDigits(last.Value[counterAt:], 256) - fromDigits(first.Value[counterAt:], 256) + 1, true
}
