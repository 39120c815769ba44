package collection

import (
	"fmt"
	"maps"
	"slices"

	"go.mongodb.org/mongo-driver/v2/bson"

	"github.com/mongoshard/terraform-provider-mongoshard/internal/catalog"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/keyspace"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/plan"
)

func buildIndex(index catalog.Index, now catalog.CollectionState) plan.Step {
	definition := definitionOf(index)
	// With no collation the index takes the collection's, which for a partial index of a time series must not be spelt out.
	if now.TimeSeries != nil && index.PartialFilter != nil {
		definition = slices.DeleteFunc(definition, func(field bson.E) bool { return field.Key == "collation" })
	} else if index.Spec.Lookup("collation").IsZero() && (index.Collated() || now.Contents.Collated()) {
		definition = append(definition, plan.Field("collation", index.Collation.OrSimple()))
	}
	step := plan.Step{
		Database: now.Namespace.Database,
		Command:  bson.D{plan.Field("createIndexes", now.Namespace.Collection), plan.Field("indexes", []bson.D{definition})},
		Reason:   "build the index " + index.Name,
	}
	if !now.Contents.HasDocuments() {
		return step
	}
	return step.WithWarning(fmt.Sprintf("Index %s will be built on %s", index.Name, now.Namespace),
		"Building %s reads the whole collection (%s) and loads its shards until it ends. Reads and writes go on.",
		index.Key, now.Contents.Size)
}

// definitionOf repeats an observed index word for word.
func definitionOf(index catalog.Index) (definition bson.D) {
	if index.Spec != nil {
		_ = bson.Unmarshal(index.Spec, &definition) // It has been decoded before.
		return definition
	}
	var weights bson.D
	for _, field := range slices.Sorted(maps.Keys(index.Text.Weights)) {
		weights = append(weights, plan.Field(field, index.Text.Weights[field]))
	}
	return fieldsThatAreSet(
		option{true, plan.Field("key", index.Key.BSON())},
		option{true, plan.Field("name", index.Name)},
		option{index.Unique, plan.Field("unique", true)},
		option{index.Sparse, plan.Field("sparse", true)},
		option{index.Hidden, plan.Field("hidden", true)},
		option{index.PartialFilter != nil, plan.Field("partialFilterExpression", index.PartialFilter)},
		option{index.ExpireAfterSeconds != nil, plan.Field("expireAfterSeconds", index.ExpireAfterSeconds)},
		option{weights != nil, plan.Field("weights", weights)},
		option{index.Text.DefaultLanguage != "", plan.Field("default_language", index.Text.DefaultLanguage)},
		option{index.Text.LanguageOverride != "", plan.Field("language_override", index.Text.LanguageOverride)},
		option{index.WildcardProjection != nil, plan.Field("wildcardProjection", index.WildcardProjection)},
	)
}

// option is a field that a command has only if it is set.
type option struct {
	isSet bool
	field bson.E
}

func fieldsThatAreSet(options ...option) (fields bson.D) {
	for _, o := range options {
		if o.isSet {
			fields = append(fields, o.field)
		}
	}
	return fields
}

func modifyCollection(namespace keyspace.Namespace, reason string, changes ...bson.E) plan.Step {
	return plan.Step{Database: namespace.Database, Command: append(bson.D{plan.Field("collMod", namespace.Collection)}, changes...), Reason: reason}
}

func modifyIndex(namespace keyspace.Namespace, name, reason string, change bson.E) plan.Step {
	return modifyCollection(namespace, reason, plan.Field("index", bson.D{plan.Field("name", name), change}))
}

// dropIndex also stops an unfinished build.
func dropIndex(namespace keyspace.Namespace, name string) plan.Step {
	return plan.Step{
		Database: namespace.Database,
		Command:  bson.D{plan.Field("dropIndexes", namespace.Collection), plan.Field("index", []string{name})},
		Reason:   "drop the index " + name,
	}
}
