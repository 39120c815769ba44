package strict

import (
	"context"
	"iter"
	"reflect"

	"github.com/hashicorp/terraform-plugin-framework/attr"
	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/tfsdk"
	"github.com/hashicorp/terraform-plugin-go/tftypes"
)

// taggedFields gives a model's fields by attribute. They are converted one by one because, for a
// whole struct, the framework compiles a pattern for each field on every call: a tenth of a big plan's work.
func taggedFields(model any) iter.Seq2[string, reflect.Value] {
	return func(yield func(string, reflect.Value) bool) {
		whole := reflect.Indirect(reflect.ValueOf(model))
		for _, field := range reflect.VisibleFields(whole.Type()) {
			if name := field.Tag.Get("tfsdk"); name != "" && name != "-" && !yield(name, whole.FieldByIndex(field.Index)) {
				return
			}
		}
	}
}

// Decode fills in a model, which is a struct with a field for each attribute that it needs.
func (s *Schema) Decode(ctx context.Context, value Value, model any) (diags diag.Diagnostics) {
	for name, field := range taggedFields(model) {
		typed, err := s.Attribute(name).GetType().ValueFromTerraform(ctx, value[name])
		switch {
		case err != nil:
			diags.AddAttributeError(path.Root(name), "Invalid "+name, err.Error())
		case reflect.TypeOf(typed) == field.Type():
			field.Set(reflect.ValueOf(typed))
		default:
			diags.Append(tfsdk.ValueAs(ctx, typed, field.Addr().Interface())...)
		}
	}
	return diags
}

// Encode is a model as Terraform is to see it. Whatever means the same as in the
// earlier plan, state or configuration keeps its form there, as Terraform demands.
func (s *Schema) Encode(ctx context.Context, model any, earlier tftypes.Value, diags *diag.Diagnostics) tftypes.Value {
	parts := make(map[string]tftypes.Value)
	written, _ := namedParts(earlier)
	for name, field := range taggedFields(model) {
		typed, isTyped := field.Interface().(attr.Value)
		if !isTyped {
			if diags.Append(tfsdk.ValueFrom(ctx, field.Interface(), s.Attribute(name).GetType(), &typed)...); diags.HasError() {
				return earlier
			}
		}
		part, err := typed.ToTerraformValue(ctx)
		if err != nil {
			diags.AddAttributeError(path.Root(name), "Cannot save "+name, err.Error())
			return earlier
		}
		if parts[name] = part; s.dynamic[name] {
			parts[name] = respell(part, written[name])
		}
	}
	if err := tftypes.ValidateValue(s.publishedType, parts); err != nil {
		diags.AddError("The model does not fit its schema", err.Error())
		return earlier
	}
	return tftypes.NewValue(s.publishedType, parts)
}
