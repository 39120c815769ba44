package collection

import (
	"github.com/hashicorp/terraform-plugin-framework/types"
	"go.mongodb.org/mongo-driver/v2/bson"

	"github.com/mongoshard/terraform-provider-mongoshard/internal/attrs"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/keyspace"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/plan"
)

// checkDocument refuses an attribute that is not Extended JSON, or that check refuses.
func checkDocument(attribute string, text types.String, check func(bson.Raw) error) error {
	if !attrs.Given(text) {
		return nil
	}
	document, err := keyspace.ParseDocument(text.ValueString())
	if err == nil {
		err = check(document)
	}
	return plan.Invalid(attribute, err)
}

// documentOf is for an attribute that has passed checkDocument. It is nil unless that is given.
func documentOf(text types.String) bson.Raw {
	if !attrs.Given(text) {
		return nil
	}
	document, _ := keyspace.ParseDocument(text.ValueString())
	return document
}

// refreshedDocument keeps the spelling of an unchanged document.
func refreshedDocument(prior types.String, found bson.Raw) types.String {
	switch {
	case found == nil:
		return types.StringNull()
	case keyspace.SameDocument(documentOf(prior), found):
		return prior
	}
	return types.StringValue(keyspace.DocumentJSON(found))
}

// documentSetting is the same for any two spellings of a document.
func documentSetting(attribute string, text types.String) plan.Setting {
	return plan.Setting{Attribute: attribute, Value: keyspace.CanonicalDocument(documentOf(text)), Text: attribute + " = " + text.String()}
}
