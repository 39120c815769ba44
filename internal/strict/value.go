package strict

import (
	"fmt"
	"maps"
	"slices"

	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-go/tftypes"
)

// Value is a whole configuration, plan or state in the declared types, by attribute. It is nil for null.
type Value map[string]tftypes.Value

// Read converts what Terraform sent. It is nil if that is null, or on error.
func (s *Schema) Read(published tftypes.Value, diags *diag.Diagnostics) Value {
	if published.IsNull() {
		return nil
	}
	written, _ := namedParts(published)
	value, failed := maps.Clone(written), false
	for name := range written {
		var bad *fault
		if !s.dynamic[name] {
			continue
		}
		if value[name], bad = convert(written[name], s.typedType.AttributeTypes[name]); bad != nil {
			diags.AddAttributeError(path.Root(name), "Invalid "+name, locate(name, bad.at)+" "+bad.problem+".")
			failed = true
		}
	}
	if failed {
		return nil
	}
	return value
}

func locate(name string, steps []any) string {
	for _, step := range steps {
		name += fmt.Sprintf("[%#v]", step)
	}
	return name
}

// Null has every attribute null.
func (s *Schema) Null() Value {
	value := make(Value)
	for name, kind := range s.typedType.AttributeTypes {
		value[name] = tftypes.NewValue(kind, nil)
	}
	return value
}

// With is a published value with some attributes replaced.
func (s *Schema) With(published tftypes.Value, replaced map[string]tftypes.Value) tftypes.Value {
	written, _ := namedParts(published)
	parts := maps.Clone(written)
	maps.Copy(parts, replaced)
	return tftypes.NewValue(s.publishedType, parts)
}

// Configured is a plan with each object exactly as the configuration has it.
func (s *Schema) Configured(planned, config tftypes.Value) tftypes.Value {
	if planned.IsNull() {
		return planned
	}
	written, _ := namedParts(config)
	objects := maps.Clone(written)
	maps.DeleteFunc(objects, func(name string, _ tftypes.Value) bool { return !s.dynamic[name] })
	return s.With(planned, objects)
}

// FromNested opens state that was written while the attributes were published as nested ones.
func (s *Schema) FromNested(stateJSON []byte) (tftypes.Value, error) {
	typed, err := tfprotov6.RawState{JSON: stateJSON}.Unmarshal(s.typedType)
	if err != nil {
		return typed, err
	}
	parts, _ := namedParts(typed)
	for name, part := range parts {
		if s.dynamic[name] && part.IsNull() {
			parts[name] = tftypes.NewValue(tftypes.DynamicPseudoType, nil)
		}
	}
	return tftypes.NewValue(s.publishedType, parts), nil
}

// respell writes value as a configuration would, with no null fields, and reuses the parts of earlier that mean the same.
func respell(value, earlier tftypes.Value) tftypes.Value {
	if meant, bad := convert(earlier, value.Type()); earlier.Type() != nil && bad == nil && Same(meant, value) {
		return earlier
	}
	if value.IsNull() {
		return tftypes.NewValue(tftypes.DynamicPseudoType, nil)
	}
	if named, ok := namedParts(value); ok {
		before, _ := namedParts(earlier)
		parts, kinds := make(map[string]tftypes.Value), make(map[string]tftypes.Type)
		for name, part := range named {
			if !part.IsNull() {
				parts[name] = respell(part, before[name])
				kinds[name] = parts[name].Type()
			}
		}
		return tftypes.NewValue(tftypes.Object{AttributeTypes: kinds}, parts)
	}
	if listed, ok := listedParts(value); ok {
		parts, kinds := make([]tftypes.Value, len(listed)), make([]tftypes.Type, len(listed))
		for i, part := range listed {
			parts[i] = respell(part, tftypes.Value{})
			kinds[i] = parts[i].Type()
		}
		return tftypes.NewValue(tftypes.Tuple{ElementTypes: kinds}, parts)
	}
	return value
}

// Same reports whether two values of one type are known and equal. Value.Equal
// looks each part up from the top, which is slow on a big map.
func Same(a, b tftypes.Value) bool {
	if !a.IsKnown() || !b.IsKnown() || a.IsNull() || b.IsNull() {
		return a.IsKnown() && b.IsKnown() && a.IsNull() == b.IsNull()
	}
	if left, ok := namedParts(a); ok {
		right, _ := namedParts(b)
		return maps.EqualFunc(left, right, Same)
	}
	if left, ok := listedParts(a); ok && !a.Type().Is(tftypes.Set{}) {
		right, _ := listedParts(b)
		return slices.EqualFunc(left, right, Same)
	}
	var left, right string
	if a.Type().Is(tftypes.String) && a.As(&left) == nil && b.As(&right) == nil {
		return left == right
	}
	return a.Equal(b)
}
