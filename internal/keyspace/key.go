package keyspace

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"go.mongodb.org/mongo-driver/v2/bson"
)

// MaxKeyFields is the server's limit.
const MaxKeyFields = 32

// Field is one part of a key. A shard key's has only a name and Hashed.
type Field struct {
	Name       string
	Hashed     bool
	Descending bool
	// Type is empty, or one of IndexTypes.
	Type string
	// Irregular marks a direction other than 1 or -1. It sorts alike, but to the server it makes another index.
	Irregular bool
}

// Key is a shard key or an index's key pattern.
type Key []Field

// RangedKey is the key that has the given fields, none of them hashed.
func RangedKey(names ...string) Key {
	key := make(Key, len(names))
	for i, name := range names {
		key[i].Name = name
	}
	return key
}

// KeyFromBSON reads a key pattern, and reports whether it is plain.
func KeyFromBSON(pattern bson.Raw) (Key, bool) {
	elements, err := pattern.Elements()
	key := make(Key, len(elements))
	for i, element := range elements {
		key[i].Name = element.Key()
		switch kind, isNamed := element.Value().StringValueOK(); {
		case kind == "hashed":
			key[i].Hashed = true
		case isNamed:
			key[i].Type = kind
		default:
			direction, _ := WholeNumber(element.Value())
			key[i].Descending = element.Value().IsNumber() && CompareValues(element.Value(), Int64(0)) < 0
			key[i].Irregular = direction != 1 && direction != -1
		}
	}
	return key, err == nil && key.IsPlain()
}

// Check refuses a shard key that no server accepts.
func (k Key) Check() error { return k.check(CheckFieldName) }

func (k Key) check(checkName func(string) error) error {
	if len(k) == 0 || len(k) > MaxKeyFields {
		return fmt.Errorf("a key has 1 to %d fields, and this one has %d", MaxKeyFields, len(k))
	}
	for i, field := range k {
		if err := checkName(field.Name); err != nil {
			return err
		}
		if field.Hashed && field.Descending {
			return fmt.Errorf("%q cannot be both hashed and descending: choose one", field.Name)
		}
		if k[:i].Index(field.Name) >= 0 {
			return fmt.Errorf("%q is in the key twice: list each field once", field.Name)
		}
		if field.Hashed && k[:i].IsHashed() {
			return errors.New("the key has two hashed fields and the server allows one: hash only the field with the most distinct values")
		}
	}
	return nil
}

// CheckFieldName refuses what is not a dotted path to a field.
func CheckFieldName(name string) error {
	for part := range strings.SplitSeq(name, ".") {
		if part == "" || strings.HasPrefix(part, "$") || strings.ContainsRune(part, 0) || part != strings.TrimSpace(part) {
			return fmt.Errorf(`%q is not a field name: write "name" or "outer.inner", with no empty part, leading $ or surrounding space`, name)
		}
	}
	return nil
}

// Index is the position of the named field, or -1.
func (k Key) Index(name string) int {
	return slices.IndexFunc(k, func(f Field) bool { return f.Name == name })
}

// Names lists the fields' names in order.
func (k Key) Names() []string {
	names := make([]string, len(k))
	for i, field := range k {
		names[i] = field.Name
	}
	return names
}

// IsHashed reports whether any field is hashed.
func (k Key) IsHashed() bool {
	return slices.ContainsFunc(k, func(f Field) bool { return f.Hashed })
}

// Ranged is k with the same fields, all ascending.
func (k Key) Ranged() Key { return RangedKey(k.Names()...) }

// Equal reports whether both keys have the same fields in the same order.
func (k Key) Equal(other Key) bool { return slices.Equal(k, other) }

// HasPrefix reports whether k starts with prefix.
func (k Key) HasPrefix(prefix Key) bool {
	return len(k) >= len(prefix) && k[:len(prefix)].Equal(prefix)
}

// BSON is the key pattern as the server takes it.
func (k Key) BSON() bson.D {
	pattern := make(bson.D, len(k))
	for i, field := range k {
		direction := int32(1)
		if field.Irregular {
			direction = 2
		}
		pattern[i] = bson.E{Key: field.Name, Value: direction}
		switch {
		case field.Type != "":
			pattern[i].Value = field.Type
		case field.Hashed:
			pattern[i].Value = "hashed"
		case field.Descending:
			pattern[i].Value = -direction
		}
	}
	return pattern
}

// String is the key as the shell writes it: { region: 1, _id: hashed }.
func (k Key) String() string {
	parts := make([]string, len(k))
	for i, element := range k.BSON() {
		parts[i] = fmt.Sprintf("%s: %v", element.Key, element.Value)
	}
	return "{ " + strings.Join(parts, ", ") + " }"
}

// HCL is the key as a configuration writes it.
func (k Key) HCL() string {
	parts := make([]string, len(k))
	for i, field := range k {
		option := ""
		switch {
		case field.Type != "":
			option = fmt.Sprintf(", type = %q", field.Type)
		case field.Hashed:
			option = ", hashed = true"
		case field.Descending:
			option = ", descending = true"
		}
		parts[i] = fmt.Sprintf("{ field = %q%s }", field.Name, option)
	}
	return "[" + strings.Join(parts, ", ") + "]"
}
