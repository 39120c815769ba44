package shardkey

import (
	"fmt"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework-validators/float64validator"
	"github.com/hashicorp/terraform-plugin-framework-validators/int64validator"
	"github.com/hashicorp/terraform-plugin-framework-validators/listvalidator"
	"github.com/hashicorp/terraform-plugin-framework-validators/stringvalidator"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/schema/validator"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/mongoshard/terraform-provider-mongoshard/internal/attrs"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/keycheck"
)

const maxQueries = 1000

// KeyCheckAttribute is a collection's key_check.
func KeyCheckAttribute() schema.Attribute {
	return schema.SingleNestedAttribute{
		MarkdownDescription: "Evidence and waivers for the check that a key must pass before it is applied. See [Choosing a shard key](../guides/choosing-a-shard-key.md).",
		Optional:            true,
		Attributes: map[string]schema.Attribute{
			"fields":  factsAttribute(),
			"queries": queriesAttribute(""),
			"accept": schema.MapAttribute{
				MarkdownDescription: "Rules to waive, each with the reason: " + codeList(keycheck.Waivable) + ".",
				ElementType:         types.StringType,
				Optional:            true,
			},
			"sample": schema.BoolAttribute{MarkdownDescription: "Set to `false` to judge the key without sampling the collection's documents.", Optional: true},
		},
	}
}

func factsAttribute() schema.Attribute {
	return schema.MapNestedAttribute{
		MarkdownDescription: "Facts about the key's fields, by name.",
		Optional:            true,
		NestedObject: schema.NestedAttributeObject{Attributes: map[string]schema.Attribute{
			"type": schema.StringAttribute{
				MarkdownDescription: "One of " + codeList(keycheck.Types) + ".",
				Optional:            true,
				Validators:          []validator.String{stringvalidator.OneOf(plainStrings(keycheck.Types)...)},
			},
			"distinct_values": schema.Int64Attribute{
				MarkdownDescription: "About how many values the field will have.",
				Optional:            true,
				Validators:          []validator.Int64{int64validator.AtLeast(1)},
			},
			"monotonic": schema.BoolAttribute{MarkdownDescription: "Whether its values rise or fall with time.", Optional: true},
			"top_value_share": schema.Float64Attribute{
				MarkdownDescription: "The share of the documents, from 0 to 1, that have its most common value.",
				Optional:            true,
				Validators:          []validator.Float64{float64validator.Between(0, 1)},
			},
			"mutable": schema.BoolAttribute{MarkdownDescription: "Whether it changes after a document is written.", Optional: true},
		}},
	}
}

func queriesAttribute(byDefault string) schema.Attribute {
	return schema.ListAttribute{
		MarkdownDescription: strings.TrimSpace(fmt.Sprintf("For each common query, the fields that it filters on. At most %d queries. %s", maxQueries, byDefault)),
		ElementType:         types.ListType{ElemType: types.StringType},
		Optional:            true,
		Validators:          []validator.List{listvalidator.SizeAtMost(maxQueries)},
	}
}

// declarationsOf reads whichever of fields, queries and accept are there.
func declarationsOf(check attrs.Fields) keycheck.Declarations {
	declared := keycheck.Declarations{Fields: map[string]keycheck.Facts{}, Accept: map[keycheck.Rule]string{}}
	for name, element := range attrs.Get[types.Map](check, "fields").Elements() {
		f := attrs.FieldsOf(element)
		declared.Fields[name] = keycheck.Facts{
			Type:           keycheck.Type(f.Text("type")),
			DistinctValues: attrs.Get[types.Int64](f, "distinct_values").ValueInt64(),
			Monotonic:      attrs.Get[types.Bool](f, "monotonic").ValueBoolPointer(),
			TopValueShare:  attrs.Get[types.Float64](f, "top_value_share").ValueFloat64(),
			Mutable:        f.Flag("mutable"),
		}
	}
	declared.Queries = queriesOf(attrs.Get[types.List](check, "queries"))
	reasons := attrs.Fields(attrs.Get[types.Map](check, "accept").Elements())
	for rule := range reasons {
		declared.Accept[keycheck.Rule(rule)] = reasons.Text(rule)
	}
	return declared
}

func queriesOf(list types.List) (queries [][]string) {
	for _, element := range list.Elements() {
		query, _ := element.(types.List)
		queries = append(queries, attrs.StringsOf(query.Elements()))
	}
	return queries
}

func plainStrings[S ~string](names []S) []string {
	texts := make([]string, len(names))
	for i, name := range names {
		texts[i] = string(name)
	}
	return texts
}

func codeList[S ~string](names []S) string {
	return "`" + strings.Join(plainStrings(names), "`, `") + "`"
}
