package keyspace

import (
	"fmt"
	"slices"
	"strings"

	"go.mongodb.org/mongo-driver/v2/bson"
)

// ParseBound reads a bound on key. Fields left out at the end are MinKey.
func ParseBound(key Key, text string) (Bound, error) {
	prefix, err := ParsePrefix(key, text)
	return prefix.Pad(key, MinKey), err
}

// ParsePrefix reads values for the leading fields of key, given in any order.
func ParsePrefix(key Key, text string) (Bound, error) {
	elements, err := parseFields(text)
	if err != nil {
		return nil, err
	}
	if len(elements) == 0 {
		return nil, fmt.Errorf("the bound is empty: give at least %q", key[0].Name)
	}
	values := make(Bound, len(key))
	for _, element := range elements {
		i := key.Index(element.Key())
		if i < 0 {
			return nil, notInKey(key, element.Key())
		}
		if values[i], err = valueFor(key[i], element.Value()); err != nil {
			return nil, err
		}
	}
	values = values[:len(elements)]
	if i := slices.IndexFunc(values, bson.RawValue.IsZero); i >= 0 {
		return nil, fmt.Errorf("%s skips %q: a bound gives a leading part of the key %s", text, key[i].Name, key)
	}
	return values, nil
}

// CheckBound refuses text that is no bound on any key.
func CheckBound(text string) error {
	_, err := parseFields(text)
	return err
}

func parseFields(text string) ([]bson.RawElement, error) {
	document, err := ParseDocument(text)
	if err != nil {
		return nil, err
	}
	return elementsOf(document), walk(document, checkStorable)
}

func notInKey(key Key, name string) error {
	for _, field := range key {
		if strings.HasPrefix(field.Name, name+".") {
			return fmt.Errorf("%q is not in the key %s: write a dotted field as one name, %q = ..., not as a nested object", name, key, field.Name)
		}
	}
	return fmt.Errorf("%q is not in the key %s: use only the key's fields", name, key)
}

func checkStorable(elements []bson.RawElement) error {
	for _, element := range elements {
		if strings.HasPrefix(element.Key(), "$") {
			return fmt.Errorf("%q is not a type that Extended JSON knows. %s", element.Key(), spellings)
		}
		switch kind := element.Value().Type; kind {
		case bson.TypeArray, bson.TypeRegex, bson.TypeUndefined:
			return fmt.Errorf("%q has the type %s, which a shard key cannot hold: give a single plain value", element.Key(), kind)
		default:
		}
	}
	return nil
}

func valueFor(field Field, value bson.RawValue) (bson.RawValue, error) {
	if !field.Hashed || IsExtreme(value) {
		return value, nil
	}
	hash, ok := WholeNumber(value)
	if !ok {
		return value, fmt.Errorf("%q is hashed, so its bounds are hashes and %s is not one: give a whole 64-bit number, MinKey or MaxKey", field.Name, valueJSON(value))
	}
	return Int64(hash), nil
}
