package keyspace

import (
	"bytes"
	"encoding/json"
	"fmt"
	"regexp"
	"strings"

	"github.com/google/uuid"
	"go.mongodb.org/mongo-driver/v2/bson"
)

// JSON is the shortest text that ParseBound reads as the same bound. It is
// spelt as jsonencode would spell it, so that generated configuration has no diff.
func (b Bound) JSON(key Key) string {
	fields := make(map[string]json.RawMessage, len(b))
	for i, value := range b.leading() {
		fields[key[i].Name] = valueJSON(value)
	}
	text, _ := json.Marshal(fields) // The values are valid JSON.
	return string(text)
}

var notWord = regexp.MustCompile(`\$\w+|T00:00:00Z|[^\pL\pN-]`)

// Words are the letters and digits of the bound's values, for use in a name.
func (b Bound) Words() []string {
	var words []string
	for _, value := range b.leading() {
		if !IsExtreme(value) {
			words = append(words, strings.Fields(notWord.ReplaceAllString(string(valueJSON(value)), " "))...)
		}
	}
	return words
}

func valueJSON(value bson.RawValue) json.RawMessage {
	if subtype, data, ok := value.BinaryOK(); ok && subtype == bson.TypeBinaryUUID && len(data) == len(uuid.Nil) {
		return fmt.Appendf(nil, `{"$uuid":"%s"}`, uuid.UUID(data))
	}
	if seconds, ordinal, ok := value.TimestampOK(); ok {
		return fmt.Appendf(nil, `{"$timestamp":{"i":%d,"t":%d}}`, ordinal, seconds)
	}
	text := driverJSON(value, false)
	// jsonencode would respell 1.0 and 1E+21.
	if value.Type == bson.TypeDouble && (bytes.HasSuffix(text, []byte(".0")) || bytes.ContainsAny(text, "eE")) {
		return driverJSON(value, true)
	}
	return text
}

func driverJSON(value bson.RawValue, canonical bool) json.RawMessage {
	wrapped, _ := bson.MarshalExtJSON(bson.D{{Key: "v", Value: value}}, canonical, false) // The value is valid BSON.
	return wrapped[len(`{"v":`) : len(wrapped)-len(`}`)]
}
