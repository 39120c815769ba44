// Package attrs has the attributes that services share, and reads their values.
package attrs

import (
	"fmt"
	"slices"

	"github.com/hashicorp/terraform-plugin-framework/attr"
	"github.com/hashicorp/terraform-plugin-framework/types"
)

// These helpers reach into nested values directly. The framework's reflection
// fails on unknown values, which validation meets, and is slow on big maps.

// Fields are the attributes of a nested object. A null object has none.
type Fields map[string]attr.Value

// FieldsOf opens an object.
func FieldsOf(value attr.Value) Fields {
	object, _ := value.(types.Object)
	return object.Attributes()
}

// Get is the named attribute, or null if the object is. A name or a type that
// the schema does not have is a fault in the provider, and panics.
func Get[T attr.Value](f Fields, name string) T {
	value, found := f[name].(T)
	if !found && len(f) > 0 {
		panic(fmt.Sprintf("the object has no %T named %q", value, name))
	}
	return value
}

func (f Fields) Text(name string) string { return Get[types.String](f, name).ValueString() }

func (f Fields) Flag(name string) bool { return Get[types.Bool](f, name).ValueBool() }

// Known reports whether the values, and all that is inside them, are known.
func Known(values ...attr.Value) bool {
	return !slices.ContainsFunc(values, hasUnknown)
}

func hasUnknown(value attr.Value) bool {
	var inside map[string]attr.Value
	switch collection := value.(type) {
	case interface{ Elements() []attr.Value }:
		return value.IsUnknown() || !Known(collection.Elements()...)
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

// Given reports whether the configuration sets a value that is known.
func Given(value attr.Value) bool { return !value.IsNull() && !value.IsUnknown() }

// StringsOf reads the elements of a list or set. A null or unknown one is empty.
func StringsOf(elements []attr.Value) []string {
	return Mapped(elements, func(element attr.Value) string {
		text, _ := element.(types.String)
		return text.ValueString()
	})
}

// StringValues is the reverse of StringsOf.
func StringValues(texts []string) []attr.Value {
	return Mapped(texts, func(text string) attr.Value { return types.StringValue(text) })
}

// TextOrNull leaves out an empty string.
func TextOrNull(text string) types.String {
	if text == "" {
		return types.StringNull()
	}
	return types.StringValue(text)
}

// RefreshedFlag keeps an omitted flag omitted while the cluster has it off.
func RefreshedFlag(prior types.Bool, on bool) types.Bool {
	if prior.IsNull() && !on {
		return prior
	}
	return types.BoolValue(on)
}

// Mapped is never nil, which Terraform would take for null and not for an empty list.
func Mapped[T, R any](items []T, convert func(T) R) []R {
	results := make([]R, len(items))
	for i, item := range items {
		results[i] = convert(item)
	}
	return results
}
