package provider

import (
	"context"

	"github.com/hashicorp/terraform-plugin-framework/attr"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/mongoshard/terraform-provider-mongoshard/internal/change"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/keyspace"
)

func keyAttribute(description string) schema.ListNestedAttribute {
	return schema.ListNestedAttribute{
		MarkdownDescription: description,
		Required:            true,
		NestedObject: schema.NestedAttributeObject{Attributes: map[string]schema.Attribute{
			"field":  schema.StringAttribute{MarkdownDescription: "The field's name, dotted if it is nested.", Required: true},
			"hashed": schema.BoolAttribute{MarkdownDescription: "Use the field's hash. At most one field can.", Optional: true},
		}},
	}
}

func keyOf(list types.List) keyspace.Key {
	var key keyspace.Key
	for _, element := range list.Elements() {
		f := fieldsOf(element)
		key = append(key, keyspace.Field{Name: f.text("field"), Hashed: f.flag("hashed"), Descending: f.flag("descending")})
	}
	return key
}

// checkKey refuses a malformed key, once it is known.
func checkKey(attribute, subject string, list types.List) error {
	if list.IsNull() || !known(list) {
		return nil
	}
	if err := keyOf(list).Check(); err != nil {
		return change.Refuse(attribute, "Invalid "+subject, "%s", sentence(err))
	}
	return nil
}

// refreshedKey is key as a list of prior's type, and prior itself if they agree.
func refreshedKey(ctx context.Context, prior types.List, key keyspace.Key) types.List {
	if keyOf(prior).Equal(key) {
		return prior
	}
	elementType, _ := prior.ElementType(ctx).(types.ObjectType)
	elements := make([]attr.Value, len(key))
	for i, field := range key {
		f := fields{"field": types.StringValue(field.Name), "hashed": refreshedFlag(types.BoolNull(), field.Hashed)}
		if elementType.AttrTypes["descending"] != nil {
			f["descending"] = refreshedFlag(types.BoolNull(), field.Descending)
		}
		elements[i] = types.ObjectValueMust(elementType.AttrTypes, f)
	}
	return types.ListValueMust(elementType, elements)
}
