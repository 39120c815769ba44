package collection

import (
	"github.com/hashicorp/terraform-plugin-framework-validators/int64validator"
	"github.com/hashicorp/terraform-plugin-framework-validators/stringvalidator"
	"github.com/hashicorp/terraform-plugin-framework/attr"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/schema/validator"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/mongoshard/terraform-provider-mongoshard/internal/attrs"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/catalog"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/plan"
)

func optionalFlag(description string) schema.Attribute {
	return schema.BoolAttribute{MarkdownDescription: description, Optional: true}
}

func optionalChoice(description string, choices ...string) schema.Attribute {
	return schema.StringAttribute{MarkdownDescription: description, Optional: true, Validators: []validator.String{stringvalidator.OneOf(choices...)}}
}

func collationAttribute(description string) schema.SingleNestedAttribute {
	return schema.SingleNestedAttribute{
		MarkdownDescription: description,
		Optional:            true,
		Attributes: map[string]schema.Attribute{
			"locale": schema.StringAttribute{MarkdownDescription: "An ICU locale such as `en`, or `simple` to compare bytes.", Required: true, Validators: attrs.NotEmpty},
			"strength": schema.Int64Attribute{
				MarkdownDescription: "1 ignores accents and case, and 2 ignores case. The default is 3.",
				Optional:            true,
				Validators:          []validator.Int64{int64validator.Between(1, 5)},
			},
			"case_level":       optionalFlag("Tell case apart at strength 1 or 2."),
			"numeric_ordering": optionalFlag("Compare digits as numbers."),
			"case_first":       optionalChoice("`upper`, `lower` or `off`.", "upper", "lower", "off"),
			"alternate":        optionalChoice("`shifted` ignores spaces and punctuation, and `non-ignorable` does not.", "non-ignorable", "shifted"),
			"max_variable":     optionalChoice("What `shifted` ignores: `punct` or `space`.", "punct", "space"),
			"normalization":    optionalFlag("Normalise text before it is compared."),
			"backwards":        optionalFlag("Compare accents from the end of the string."),
		},
	}
}

var collationTypes = collationAttribute("").GetType().(attr.TypeWithAttributeTypes).AttributeTypes()

func collationOf(object types.Object) catalog.Collation {
	f := attrs.FieldsOf(object)
	return catalog.Collation{
		Locale: f.Text("locale"), Strength: int32(attrs.Get[types.Int64](f, "strength").ValueInt64()),
		CaseLevel: f.Flag("case_level"), NumericOrdering: f.Flag("numeric_ordering"),
		CaseFirst: f.Text("case_first"), Alternate: f.Text("alternate"), MaxVariable: f.Text("max_variable"),
		Normalization: attrs.Get[types.Bool](f, "normalization").ValueBoolPointer(), Backwards: attrs.Get[types.Bool](f, "backwards").ValueBoolPointer(),
	}
}

func checkCollation(object types.Object) error {
	if c := collationOf(object); attrs.Known(object) && !c.IsZero() && c.IsSimple() && c != catalog.SimpleCollation {
		return plan.Refuse("collation", "Invalid collation", `The simple collation has no options. Write only locale = "simple", or choose a language.`)
	}
	return nil
}

// refreshedCollation is prior if that says nothing but what was found. Otherwise it leaves out the usual defaults.
func refreshedCollation(prior types.Object, found catalog.Collation) types.Object {
	if !prior.IsNull() && collationOf(prior).Matches(found) {
		return prior
	}
	flag := func(on bool) types.Bool { return attrs.RefreshedFlag(types.BoolNull(), on) }
	strength := types.Int64Null()
	if found.Strength != 0 && found.Strength != catalog.DefaultStrength {
		strength = types.Int64Value(int64(found.Strength))
	}
	earlier := collationOf(prior)
	// These defaults depend on the locale, so one that was written stays written.
	choice := func(written, value, usual string) types.String {
		if written == "" && value == usual {
			return types.StringNull()
		}
		return attrs.TextOrNull(value)
	}
	localFlag := func(written, value *bool) types.Bool {
		return attrs.RefreshedFlag(types.BoolPointerValue(written), value != nil && *value)
	}
	return types.ObjectValueMust(collationTypes, attrs.Fields{
		"locale": types.StringValue(found.Locale), "strength": strength, "case_level": flag(found.CaseLevel), "numeric_ordering": flag(found.NumericOrdering),
		"case_first":    choice(earlier.CaseFirst, found.CaseFirst, "off"),
		"alternate":     choice(earlier.Alternate, found.Alternate, "non-ignorable"),
		"max_variable":  choice(earlier.MaxVariable, found.MaxVariable, "punct"),
		"normalization": localFlag(earlier.Normalization, found.Normalization),
		"backwards":     localFlag(earlier.Backwards, found.Backwards),
	})
}
