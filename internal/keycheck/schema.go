package keycheck

import (
	"slices"
	"strings"

	"go.mongodb.org/mongo-driver/v2/bson"

	"github.com/mongoshard/terraform-provider-mongoshard/internal/keyspace"
)

// jsonSchema is the part of a $jsonSchema that bears on a key.
type jsonSchema struct {
	BSONType   bson.RawValue         `bson:"bsonType"`
	JSONType   bson.RawValue         `bson:"type"`
	Enum       []bson.RawValue       `bson:"enum"`
	Minimum    bson.RawValue         `bson:"minimum"`
	Maximum    bson.RawValue         `bson:"maximum"`
	Properties map[string]jsonSchema `bson:"properties"`
	AllOf      []jsonSchema          `bson:"allOf"`
}

type validator struct {
	Schema jsonSchema  `bson:"$jsonSchema"`
	And    []validator `bson:"$and"`
}

// schemaOf is empty for a collection that has no schema, or has it switched off.
func schemaOf(collectionOptions bson.Raw) jsonSchema {
	var options struct {
		Validator validator `bson:"validator"`
		Level     string    `bson:"validationLevel"`
	}
	if bson.Unmarshal(collectionOptions, &options) != nil || options.Level == "off" {
		return jsonSchema{}
	}
	return options.Validator.schema()
}

func (v validator) schema() jsonSchema {
	schema := v.Schema
	for _, clause := range v.And {
		schema.AllOf = append(schema.AllOf, clause.schema())
	}
	return schema
}

// facts are what the schema says of the field at path, or of itself if that is empty.
func (s jsonSchema) facts(path string) Facts {
	var facts Facts
	if own := s.kind(); path == "" || own == typeArray {
		facts = Facts{Type: own, DistinctValues: s.distinctValues()}
	} else if name, rest, _ := strings.Cut(path, "."); len(s.Properties) > 0 {
		facts = s.Properties[name].facts(rest)
	}
	for _, part := range s.AllOf {
		more := part.facts(path)
		if facts.Type == "" {
			facts.Type = more.Type
		}
		if facts.DistinctValues == 0 {
			facts.DistinctValues = more.DistinctValues
		}
	}
	return facts
}

// kind is the one type that the schema allows beside null, if there is one.
func (s jsonSchema) kind() Type {
	var kinds []Type
	for _, keyword := range []bson.RawValue{s.BSONType, s.JSONType} {
		var several []Type
		if one, ok := keyword.StringValueOK(); ok {
			kinds = append(kinds, Type(one))
		} else if keyword.Type == bson.TypeArray && keyword.Unmarshal(&several) == nil {
			kinds = append(kinds, several...)
		}
	}
	kinds = slices.DeleteFunc(kinds, func(kind Type) bool { return kind == "null" })
	for i, kind := range kinds {
		if same, ok := map[Type]Type{"boolean": typeBool, typeInt: typeLong}[kind]; ok {
			kinds[i] = same
		}
	}
	if kinds = slices.Compact(kinds); len(kinds) != 1 || !kinds[0].is(Types...) {
		return ""
	}
	return kinds[0]
}

func (s jsonSchema) distinctValues() int64 {
	low, hasLow := keyspace.WholeNumber(s.Minimum)
	high, hasHigh := keyspace.WholeNumber(s.Maximum)
	if len(s.Enum) == 0 && s.kind() == typeLong && hasLow && hasHigh && low <= high {
		// A span that overflows is negative, and says nothing.
		return max(high-low+1, 0)
	}
	return int64(len(s.Enum))
}
