// Package strict makes an unknown name in an object an error. Terraform drops
// such names from nested attributes, so those are published as dynamic ones, and
// converted to and from their declared types here.
package strict

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/dynamicdefault"
	"github.com/hashicorp/terraform-plugin-framework/types"
	"github.com/hashicorp/terraform-plugin-go/tftypes"
)

// Schema is a set of attributes as the provider's code sees them, nested ones included.
type Schema struct {
	typed     schema.Schema
	typedType tftypes.Object
	// dynamic names the attributes that Terraform sees as dynamic.
	dynamic       map[string]bool
	bounded       map[string]Bounded
	publishedType tftypes.Object
}

// New takes the attributes of a resource, a data source or the provider.
func New[A any](attributes map[string]A) *Schema {
	s := &Schema{typed: schema.Schema{Attributes: make(map[string]schema.Attribute)}, dynamic: make(map[string]bool), bounded: make(map[string]Bounded)}
	for name, declared := range attributes {
		attribute := any(declared).(schema.Attribute)
		bounded, isBounded := attribute.(Bounded)
		if isBounded {
			s.bounded[name], attribute = bounded, bounded.Attribute
		}
		s.typed.Attributes[name] = attribute
		_, nested := attribute.(schema.NestedAttribute)
		s.dynamic[name] = isBounded || nested && (attribute.IsRequired() || attribute.IsOptional())
	}
	s.typedType = objectType(s.typed)
	s.publishedType = objectType(schema.Schema{Attributes: Publish[schema.Attribute](s)})
	return s
}

func objectType(s schema.Schema) tftypes.Object {
	return s.Type().TerraformType(context.Background()).(tftypes.Object)
}

// Attribute is one attribute as it was declared.
func (s *Schema) Attribute(name string) schema.Attribute { return s.typed.Attributes[name] }

// Publish gives the attributes as Terraform is to see them.
func Publish[A any](s *Schema) map[string]A {
	published := make(map[string]A)
	for name, attribute := range s.typed.Attributes {
		if s.dynamic[name] {
			attribute = schema.DynamicAttribute{
				MarkdownDescription: describe(attribute, "  "),
				Required:            attribute.IsRequired(),
				Optional:            attribute.IsOptional(),
				Sensitive:           isSensitive(attribute),
			}
		}
		published[name] = any(attribute).(A)
	}
	return published
}

// PublishForResource is Publish with the optional objects computed too. A null may have a type, and
// only for a computed attribute does Terraform let a plan keep the state's null in place of the configuration's.
func (s *Schema) PublishForResource() map[string]schema.Attribute {
	published := Publish[schema.Attribute](s)
	for name, attribute := range published {
		if dynamic, ok := attribute.(schema.DynamicAttribute); ok && dynamic.Optional {
			dynamic.Computed, dynamic.Default = true, dynamicdefault.StaticValue(types.DynamicNull())
			published[name] = dynamic
		}
	}
	return published
}

// fieldsOf is empty unless the attribute is nested.
func fieldsOf(attribute schema.Attribute) map[string]schema.Attribute {
	fields := make(map[string]schema.Attribute)
	if nested, ok := attribute.(schema.NestedAttribute); ok {
		for name, field := range nested.GetNestedObject().GetAttributes() {
			fields[name] = field
		}
	}
	return fields
}

func isSensitive(attribute schema.Attribute) bool {
	return attribute.IsSensitive() || slices.ContainsFunc(slices.Collect(maps.Values(fieldsOf(attribute))), isSensitive)
}

// describe lists the fields, which the registry's pages would not show for a dynamic attribute.
func describe(attribute schema.Attribute, indent string) string {
	text, fields := attribute.GetMarkdownDescription(), fieldsOf(attribute)
	if len(fields) > 0 {
		text += " It is " + typeName(terraformType(attribute)) + " with:"
	}
	for _, name := range slices.Sorted(maps.Keys(fields)) {
		need := "Optional"
		if fields[name].IsRequired() {
			need = "Required"
		}
		text += fmt.Sprintf("\n%s- `%s` (%s; %s) %s", indent, name, need, typeName(terraformType(fields[name])), describe(fields[name], indent+"  "))
	}
	return text
}

func terraformType(attribute schema.Attribute) tftypes.Type {
	return attribute.GetType().TerraformType(context.Background())
}

func typeName(kind tftypes.Type) string {
	plural := func(element tftypes.Type) string {
		noun, rest, _ := strings.Cut(strings.SplitN(typeName(element), " ", 2)[1], " ")
		return strings.TrimSpace(noun + "s " + rest)
	}
	switch kind := kind.(type) {
	case tftypes.Object:
		return "an object"
	case tftypes.Map:
		return "a map of " + plural(kind.ElementType)
	case tftypes.List:
		return "a list of " + plural(kind.ElementType)
	case tftypes.Set:
		return "a set of " + plural(kind.ElementType)
	case tftypes.Tuple:
		return "a list"
	}
	return "a " + strings.ToLower(strings.TrimPrefix(kind.String(), "tftypes."))
}
