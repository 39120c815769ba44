package settings

import (
	"encoding/json"
	"errors"
	"slices"
	"strings"

	"go.mongodb.org/mongo-driver/v2/bson"

	"github.com/mongoshard/terraform-provider-mongoshard/internal/keyspace"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/plan"
)

const setTimeField = "clusterParameterTime"

// parseValue reads one value of Extended JSON.
func parseValue(text string) (bson.RawValue, error) {
	if !json.Valid([]byte(text)) || strings.TrimSpace(text) == "null" {
		return bson.RawValue{}, errors.New(`it is not one JSON value: write jsonencode(60), jsonencode(true), jsonencode("text") or jsonencode({ ... })`)
	}
	document, err := keyspace.ParseDocument(`{"value":` + text + `}`)
	if err != nil {
		return bson.RawValue{}, err
	}
	return document.Lookup("value"), nil
}

// valueText is the reverse of parseValue.
func valueText(value bson.RawValue) string {
	if whole, isWhole := keyspace.WholeNumber(value); isWhole {
		value = keyspace.Int64(whole)
	}
	text, _ := bson.MarshalExtJSON(bson.D{plan.Field("v", value)}, false, false) // It came from BSON.
	return strings.TrimSuffix(strings.TrimPrefix(string(text), `{"v":`), "}")
}

// clusterValue is an entry of getClusterParameter, less what the server adds.
func clusterValue(entry bson.Raw) bson.RawValue {
	fields := bson.D{}
	for _, field := range fieldsOf(entry) {
		if field.Key() != "_id" && field.Key() != setTimeField {
			fields = append(fields, plan.Field(field.Key(), field.Value()))
		}
	}
	return keyspace.Encode(fields)
}

func fieldsOf(document bson.Raw) []bson.RawElement {
	fields, _ := document.Elements() // The driver has validated it.
	return fields
}

// matches compares numbers by value and, of a document, only the wanted fields: the server fills in the others.
func matches(wanted, held bson.RawValue) bool {
	if wanted.Type != bson.TypeEmbeddedDocument || held.Type != wanted.Type {
		return !wanted.IsZero() && !held.IsZero() && valueText(wanted) == valueText(held)
	}
	return !slices.ContainsFunc(fieldsOf(wanted.Value), func(field bson.RawElement) bool {
		return !matches(field.Value(), held.Document().Lookup(field.Key()))
	})
}

// fits refuses a value that the server would turn into another, such as "60" for a number, which would never read back.
func fits(wanted, held bson.RawValue) bool {
	switch _, isWhole := keyspace.WholeNumber(wanted); {
	case held.Type == bson.TypeInt32 || held.Type == bson.TypeInt64:
		return isWhole
	case held.IsNumber():
		return wanted.IsNumber()
	}
	return wanted.Type == held.Type
}
