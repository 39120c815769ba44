package keyspace

import (
	"errors"
	"fmt"
	"slices"
	"strings"
)

// The types that a field of an index can have.
const (
	Text      = "text"
	Spherical = "2dsphere"
	Planar    = "2d"
)

// IndexTypes lists them.
var IndexTypes = []string{Text, Spherical, Planar}

// AllFields ends the name of a wildcard field.
const AllFields = "$**"

// IsWildcard reports whether the field makes a wildcard index. A text index on all fields is not one.
func (f Field) IsWildcard() bool { return strings.HasSuffix(f.Name, AllFields) && f.Type == "" }

// IsOrdered reports whether the field is indexed by its values, in one direction or the other.
func (f Field) IsOrdered() bool { return !f.Hashed && f.Type == "" }

// HasWildcard reports whether it is the key of a wildcard index.
func (k Key) HasWildcard() bool { return slices.ContainsFunc(k, Field.IsWildcard) }

// HasType reports whether any field has the type.
func (k Key) HasType(name string) bool {
	return slices.ContainsFunc(k, func(f Field) bool { return f.Type == name })
}

// IsPlain is false for a text, geospatial or wildcard index.
func (k Key) IsPlain() bool {
	return !slices.ContainsFunc(k, func(f Field) bool { return f.Type != "" || f.IsWildcard() })
}

// IndexName is what the server names an index on the key.
func (k Key) IndexName() string {
	parts := make([]string, len(k))
	for i, element := range k.BSON() {
		parts[i] = fmt.Sprintf("%s_%v", element.Key, element.Value)
	}
	return strings.Join(parts, "_")
}

// CheckIndex refuses an index key that no server accepts.
func (k Key) CheckIndex() error {
	if err := k.check(checkIndexedName); err != nil {
		return err
	}
	for i, field := range k {
		if err := k[:i].checkNext(field); err != nil {
			return err
		}
		for _, other := range k {
			if _, under := cutPath(other.Name, strings.TrimSuffix(field.Name, "."+AllFields)); under && field.IsWildcard() && other != field {
				return fmt.Errorf("%q already covers %q: remove one of the two", field.Name, other.Name)
			}
		}
	}
	return nil
}

// checkNext refuses a field that cannot follow those of k.
func (k Key) checkNext(field Field) error {
	clashes := func(earlier Field) bool {
		return earlier.kind() != "" && field.kind() != "" && (earlier.kind() != field.kind() || field.Type != Text && field.Type != Spherical)
	}
	switch {
	case field.Type != "" && !slices.Contains(IndexTypes, field.Type):
		return fmt.Errorf("%q is not a type of index: the types are %s", field.Type, strings.Join(IndexTypes, ", "))
	case field.Type != "" && (field.Hashed || field.Descending):
		return fmt.Errorf("%q has a type, so it cannot be hashed or descending", field.Name)
	case strings.HasSuffix(field.Name, AllFields) && !field.IsOrdered() && (field.Name != AllFields || field.Type != Text):
		return fmt.Errorf("the wildcard %q cannot be hashed or have a type; only %q can be text", field.Name, AllFields)
	case slices.ContainsFunc(k, clashes):
		return fmt.Errorf("the %s field %q cannot share an index with another hashed, text, geospatial or wildcard field: give it an index of its own", field.kind(), field.Name)
	case field.Type == Planar && len(k) > 0:
		return fmt.Errorf("the 2d field %q must come first", field.Name)
	case field.Type == Text && k.HasType(Text) && k[len(k)-1].Type != Text:
		return errors.New("the text fields must be next to each other")
	}
	return nil
}

// kind is empty for a field that any kind of index can have.
func (f Field) kind() string {
	switch {
	case f.Hashed:
		return "hashed"
	case f.IsWildcard():
		return "wildcard"
	}
	return f.Type
}

// checkIndexedName also allows a wildcard, and the parts of a DBRef.
func checkIndexedName(name string) error {
	if name == AllFields {
		return nil
	}
	for _, last := range []string{AllFields, "$id", "$ref", "$db"} {
		if parent, found := strings.CutSuffix(name, "."+last); found {
			return CheckFieldName(parent)
		}
	}
	return CheckFieldName(name)
}
