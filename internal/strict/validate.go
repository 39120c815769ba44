package strict

import (
	"context"

	"github.com/hashicorp/terraform-plugin-framework/attr"
	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/schema/validator"
	"github.com/hashicorp/terraform-plugin-framework/types"
	"github.com/hashicorp/terraform-plugin-go/tftypes"
)

// Validate does inside the dynamic attributes what the framework does for the
// others: it demands required fields, and runs the validators.
func (s *Schema) Validate(ctx context.Context, config Value) (diags diag.Diagnostics) {
	for name, attribute := range s.typed.Attributes {
		if s.dynamic[name] {
			check{ctx, name, &diags}.attribute(attribute, config[name], path.Root(name))
		}
	}
	return diags
}

type check struct {
	ctx   context.Context
	root  string
	diags *diag.Diagnostics
}

func (c check) attribute(attribute schema.Attribute, value tftypes.Value, at path.Path) {
	if value.IsNull() && attribute.IsRequired() {
		c.refuse(at, "is required")
	}
	if value.IsNull() || !value.IsKnown() {
		return
	}
	c.runValidators(attribute, value, at)
	if _, nested := attribute.(schema.NestedAttribute); !nested {
		return
	}
	fields := fieldsOf(attribute)
	if _, single := value.Type().(tftypes.Object); single {
		c.object(fields, value, at)
		return
	}
	named, _ := namedParts(value)
	for name, element := range named {
		c.object(fields, element, at.AtMapKey(name))
	}
	listed, _ := listedParts(value)
	for i, element := range listed {
		c.object(fields, element, at.AtListIndex(i))
	}
}

func (c check) object(fields map[string]schema.Attribute, value tftypes.Value, at path.Path) {
	if value.IsNull() {
		c.refuse(at, "is null: give it a value, or leave it out")
		return
	}
	parts, _ := namedParts(value)
	for name, part := range parts {
		c.attribute(fields[name], part, at.AtName(name))
	}
}

// refuse keeps one mistake in a for expression from filling the screen.
func (c check) refuse(at path.Path, problem string) {
	const shown = 5
	if c.diags.ErrorsCount() < shown {
		c.diags.AddAttributeError(path.Root(c.root), "Invalid "+c.root, at.String()+" "+problem+".")
	}
}

func (c check) runValidators(attribute schema.Attribute, value tftypes.Value, at path.Path) {
	typed := func() attr.Value {
		converted, err := attribute.GetType().ValueFromTerraform(c.ctx, value)
		if err != nil {
			c.refuse(at, "is invalid: "+err.Error())
		}
		return converted
	}
	switch a := attribute.(type) {
	case interface{ StringValidators() []validator.String }:
		validate(c, a.StringValidators(), typed, func(v validator.String, value types.String) diag.Diagnostics {
			var resp validator.StringResponse
			v.ValidateString(c.ctx, validator.StringRequest{Path: at, ConfigValue: value}, &resp)
			return resp.Diagnostics
		})
	case interface{ Int64Validators() []validator.Int64 }:
		validate(c, a.Int64Validators(), typed, func(v validator.Int64, value types.Int64) diag.Diagnostics {
			var resp validator.Int64Response
			v.ValidateInt64(c.ctx, validator.Int64Request{Path: at, ConfigValue: value}, &resp)
			return resp.Diagnostics
		})
	case interface{ Float64Validators() []validator.Float64 }:
		validate(c, a.Float64Validators(), typed, func(v validator.Float64, value types.Float64) diag.Diagnostics {
			var resp validator.Float64Response
			v.ValidateFloat64(c.ctx, validator.Float64Request{Path: at, ConfigValue: value}, &resp)
			return resp.Diagnostics
		})
	case interface{ ListValidators() []validator.List }:
		validate(c, a.ListValidators(), typed, func(v validator.List, value types.List) diag.Diagnostics {
			var resp validator.ListResponse
			v.ValidateList(c.ctx, validator.ListRequest{Path: at, ConfigValue: value}, &resp)
			return resp.Diagnostics
		})
	case interface{ SetValidators() []validator.Set }:
		validate(c, a.SetValidators(), typed, func(v validator.Set, value types.Set) diag.Diagnostics {
			var resp validator.SetResponse
			v.ValidateSet(c.ctx, validator.SetRequest{Path: at, ConfigValue: value}, &resp)
			return resp.Diagnostics
		})
	case interface{ MapValidators() []validator.Map }:
		validate(c, a.MapValidators(), typed, func(v validator.Map, value types.Map) diag.Diagnostics {
			var resp validator.MapResponse
			v.ValidateMap(c.ctx, validator.MapRequest{Path: at, ConfigValue: value}, &resp)
			return resp.Diagnostics
		})
	}
}

// validate points each finding at the dynamic attribute, as Terraform cannot find a path inside one.
func validate[V any, T attr.Value](c check, validators []V, typed func() attr.Value, run func(V, T) diag.Diagnostics) {
	for _, v := range validators {
		if value, ok := typed().(T); ok {
			for _, found := range run(v, value) {
				c.diags.Append(diag.WithPath(path.Root(c.root), found))
			}
		}
	}
}
