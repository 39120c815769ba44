package keycheck

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/mongoshard/terraform-provider-mongoshard/internal/keyspace"
)

// Type is a BSON type's alias, or "uuid".
type Type string

const (
	typeArray     Type = "array"
	typeBinary    Type = "binData"
	typeBool      Type = "bool"
	typeDate      Type = "date"
	typeDecimal   Type = "decimal"
	typeDouble    Type = "double"
	typeInt       Type = "int"
	typeLong      Type = "long"
	typeObject    Type = "object"
	typeObjectID  Type = "objectId"
	typeString    Type = "string"
	typeTimestamp Type = "timestamp"
	typeUUID      Type = "uuid"
)

// Types lists what a field may be declared to be.
var Types = []Type{
	typeArray, typeBinary, typeBool, typeDate, typeDecimal, typeDouble, typeInt,
	typeLong, typeObject, typeObjectID, typeString, typeTimestamp, typeUUID,
}

func (t Type) is(types ...Type) bool { return slices.Contains(types, t) }

// Facts are what the user says of one field. Zero values say nothing.
type Facts struct {
	Type           Type
	DistinctValues int64
	Monotonic      *bool
	TopValueShare  float64
	Mutable        bool
}

// Declarations are what the configuration says about a key.
type Declarations struct {
	Fields map[string]Facts
	// Queries lists, for each common query, the fields that it filters on.
	Queries [][]string
	// Accept maps a waived rule to the reason.
	Accept map[Rule]string
}

// Check refuses declarations that cannot be meant for key.
func (d Declarations) Check(key keyspace.Key) error {
	var faults []error
	for _, name := range slices.Sorted(maps.Keys(d.Fields)) {
		if key.Index(name) < 0 {
			faults = append(faults, fmt.Errorf("fields describes %q, which is not in the key %s: correct the name or remove the entry", name, key))
		}
	}
	for i, query := range d.Queries {
		if len(query) == 0 {
			faults = append(faults, fmt.Errorf("queries[%d] is empty: list the fields that the query filters on", i))
		}
		for _, name := range query {
			if err := keyspace.CheckFieldName(name); err != nil {
				faults = append(faults, fmt.Errorf("queries[%d]: %w", i, err))
			}
		}
	}
	for _, rule := range slices.Sorted(maps.Keys(d.Accept)) {
		faults = append(faults, checkWaiver(rule, d.Accept[rule]))
	}
	return errors.Join(faults...)
}

func checkWaiver(rule Rule, reason string) error {
	switch reason = strings.TrimSpace(reason); {
	case rule == Invalid:
		return errors.New("an invalid key cannot be accepted, as the server cannot hold it: choose another key")
	case !slices.Contains(Waivable, rule):
		return fmt.Errorf("accept names the unknown rule %q: the rules are %q", rule, Waivable)
	case reason == "" || reason == reasonPlaceholder:
		return fmt.Errorf("accepting %s needs a reason: say why it does no harm to this collection", rule)
	}
	return nil
}

// mostQueried is the field that the most queries filter on, the earliest in a tie.
func (d Declarations) mostQueried() (best string) {
	uses := make(map[string]int)
	for _, name := range slices.Concat(d.Queries...) {
		if uses[name]++; uses[name] > uses[best] {
			best = name
		}
	}
	return best
}
