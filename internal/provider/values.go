package provider

import (
	"slices"

	"github.com/hashicorp/terraform-plugin-framework/attr"
	"github.com/hashicorp/terraform-plugin-framework/types"
)

// These helpers reach into nested values directly. The framework's reflection
// fails on unknown values, which validation meets, and is slow on big maps.

// fields are the attributes of a nested object. A null object has none.
type fields map[string]attr.Value

func fieldsOf(value attr.Value) fields {
	object, _ := value.(types.Object)
	return object.Attributes()
}

// get is the named attribute, or null if there is none.
func get[T attr.Value](f fields, name string) T {
	value, _ := f[name].(T)
	return value
}

func (f fields) text(name string) string { return get[types.String](f, name).ValueString() }

func (f fields) flag(name string) bool { return get[types.Bool](f, name).ValueBool() }

// known reports whether the values, and all that is inside them, are known.
func known(values ...attr.Value) bool {
	return !slices.ContainsFunc(values, hasUnknown)
}

func hasUnknown(value attr.Value) bool {
	var inside map[string]attr.Value
	switch collection := value.(type) {
	case interface{ Elements() []attr.Value }:
		return value.IsUnknown() || !known(collection.Elements()...)
	case types.Map:
		inside = collection.Elements()
	case types.Object:
		inside = collection.Attributes()
	}
	for _, element := range inside {
		if hasUnknown(element) {
			return true
		}
	}
	return value.IsUnknown()
}

// given reports whether the configuration sets a value that is known.
func given(value attr.Value) bool { return !value.IsNull() && !value.IsUnknown() }

func stringsOf(elements []attr.Value) []string {
	return mapped(elements, func(element attr.Value) string {
		text, _ := element.(types.String)
		return text.ValueString()
	})
}

func stringValues(texts []string) []attr.Value {
	return mapped(texts, func(text string) attr.Value { return types.StringValue(text) })
}

// textOrNull leaves out an empty string.
func textOrNull(text string) types.String {
	if text == "" {
		return types.StringNull()
	}
	return types.StringValue(text)
}

// refreshedFlag keeps an omitted flag omitted while the cluster has it off.
func refreshedFlag(prior types.Bool, on bool) types.Bool {
	if prior.IsNull() && !on {
		return prior
	}
	return types.BoolValue(on)
}

// mapped is never nil, which Terraform would take for null and not for an empty list.
func mapped[T, R any](items []T, convert func(T) R) []R {
	results := make([]R, len(items))
	for i, item := range items {
		results[i] = convert(item)
	}
	return results
}
