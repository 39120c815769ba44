package keyspace

import (
	"encoding/json"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"unicode/utf8"

	"go.mongodb.org/mongo-driver/v2/bson"
)

const spellings = `Write Extended JSON, not shell syntax, for example with jsonencode:
  ObjectId  { "$oid" = "65a1b2c3d4e5f60718293a4b" }
  date      { "$date" = "2026-01-01T00:00:00Z" }, with its time and zone
  UUID      { "$uuid" = "3b241101-e2bb-4255-8caf-4136c566a962" }
  numbers   5, { "$numberLong" = "5" } or { "$numberDecimal" = "5.1" }
  extremes  { "$minKey" = 1 } and { "$maxKey" = 1 }`

// ParseDocument reads an Extended JSON object, and refuses what the driver
// would misread: trailing text, an integer beyond int64, a repeated field, too deep a nesting.
func ParseDocument(text string) (bson.Raw, error) {
	if !utf8.ValidString(text) {
		return nil, fmt.Errorf("%q is not UTF-8 text", text)
	}
	if !json.Valid([]byte(text)) || !strings.HasPrefix(strings.TrimSpace(text), "{") {
		return nil, fmt.Errorf("%s is not exactly one JSON object. %s", text, spellings)
	}
	if err := checkTokens(text); err != nil {
		return nil, err
	}
	var document bson.Raw
	if err := bson.UnmarshalExtJSON([]byte(text), false, &document); err != nil {
		return nil, fmt.Errorf("%s cannot be read: %w. %s", text, err, spellings)
	}
	if err := document.Validate(); err != nil {
		return nil, fmt.Errorf("%s is a value, not an object of fields. %s", text, spellings)
	}
	return document, walk(document, checkNoRepeats)
}

// maxDepth is the server's documented limit on the nesting of a document.
const maxDepth = 100

func checkTokens(text string) error {
	depth := 0
	decoder := json.NewDecoder(strings.NewReader(text))
	decoder.UseNumber()
	for token, err := decoder.Token(); err == nil; token, err = decoder.Token() {
		switch token {
		case json.Delim('{'), json.Delim('['):
			if depth++; depth > maxDepth {
				return fmt.Errorf("it is nested more than %d levels deep, which the server does not store", maxDepth)
			}
		case json.Delim('}'), json.Delim(']'):
			depth--
		}
		literal, isNumber := token.(json.Number)
		if !isNumber || strings.ContainsAny(literal.String(), ".eE") {
			continue
		}
		if _, err := literal.Int64(); errors.Is(err, strconv.ErrRange) {
			return fmt.Errorf(`%s does not fit in 64 bits and would be rounded: write { "$numberDecimal" = "%[1]s" }`, literal)
		}
	}
	return nil
}

func checkNoRepeats(elements []bson.RawElement) error {
	seen := make(map[string]bool, len(elements))
	for _, element := range elements {
		if seen[element.Key()] {
			return fmt.Errorf("the field %q is given twice: give it once", element.Key())
		}
		seen[element.Key()] = true
	}
	return nil
}

// walk calls check for document and for each document or array inside it.
func walk(document bson.Raw, check func([]bson.RawElement) error) error {
	elements := elementsOf(document)
	if err := check(elements); err != nil {
		return err
	}
	for _, element := range elements {
		if value := element.Value(); value.Type == bson.TypeEmbeddedDocument || value.Type == bson.TypeArray {
			if err := walk(value.Value, check); err != nil {
				return err
			}
		}
	}
	return nil
}
