package attrs

import (
	"context"

	"github.com/hashicorp/terraform-plugin-framework/attr"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/mongoshard/terraform-provider-mongoshard/internal/keyspace"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/plan"
)

// Key is the attribute of a shard key or an index key.
func Key(description string) schema.ListNestedAttribute {
	return schema.ListNestedAttribute{
		MarkdownDescription: description,
		Required:            true,
		NestedObject: schema.NestedAttributeObject{Attributes: map[string]schema.Attribute{
			"field":  schema.StringAttribute{MarkdownDescription: "The field's name, dotted if it is nested.", Required: true},
			"hashed": schema.BoolAttribute{MarkdownDescription: "Use the field's hash. At most one field can.", Optional: true},
		}},
	}
}

// KeyOf reads a Key attribute.
func KeyOf(list types.List) keyspace.Key {
	var key keyspace.Key
	for _, element := range list.Elements() {
		f := FieldsOf(element)
		key = append(key, keyspace.Field{Name: f.Text("field"), Hashed: f.Flag("hashed"), Descending: f["descending"] != nil && f.Flag("descending")})
	}
	return key
}

// CheckKey refuses a malformed key, once it is known.
func CheckKey(attribute, subject string, list types.List) error {
	if list.IsNull() || !Known(list) {
		return nil
	}
	if err := KeyOf(list).Check(); err != nil {
		return plan.Refuse(attribute, "Invalid "+subject, "%s", plan.Sentence(err))
	}
	return nil
}

// RefreshedKey is key as a list of prior's type, and prior itself if they agree.
func RefreshedKey(ctx context.Context, prior types.List, key keyspace.Key) types.List {
	if KeyOf(prior).Equal(key) {
		return prior
	}
	elementType, _ := prior.ElementType(ctx).(types.ObjectType)
	elements := make([]attr.Value, len(key))
	for i, field := range key {
		f := Fields{"field": types.StringValue(field.Name), "hashed": RefreshedFlag(types.BoolNull(), field.Hashed)}
		if elementType.AttrTypes["descending"] != nil {
			f["descending"] = RefreshedFlag(types.BoolNull(), field.Descending)
		}
		elements[i] = types.ObjectValueMust(elementType.AttrTypes, f)
	}
	return types.ListValueMust(elementType, elements)
}
