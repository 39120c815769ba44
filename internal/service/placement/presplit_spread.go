package placement

import (
	"github.com/hashicorp/terraform-plugin-framework-validators/int64validator"
	"github.com/hashicorp/terraform-plugin-framework-validators/stringvalidator"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/schema/validator"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/mongoshard/terraform-provider-mongoshard/internal/attrs"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/keyspace"
)

func spreadAttribute() schema.Attribute {
	return schema.SingleNestedAttribute{
		MarkdownDescription: "Even chunks over the key's first field, or over the first one after each prefix. Give this or `split_points`.",
		Optional:            true,
		Attributes: map[string]schema.Attribute{
			"chunks": schema.Int64Attribute{
				MarkdownDescription: "How many chunks for each prefix. The limit is 10,000 in all.",
				Required:            true,
				Validators:          []validator.Int64{int64validator.Between(1, keyspace.MaxChunks)},
			},
			"over": schema.StringAttribute{
				MarkdownDescription: "What the field holds: `hash` (a hashed field), `uuid` (binary UUIDs), `hex` (lower-case hexadecimal or UUID strings), or `range` (numbers, dates or ObjectIds from `min` to `max`).",
				Required:            true,
				Validators:          []validator.String{stringvalidator.OneOf(keyspace.OverHash, keyspace.OverUUID, keyspace.OverHex, keyspace.OverRange)},
			},
			"prefixes": schema.ListAttribute{
				MarkdownDescription: "Values for the key's leading fields, as Extended JSON. Each gets its own chunks, and adding one touches no other.",
				ElementType:         types.StringType,
				Optional:            true,
			},
			"min": schema.StringAttribute{MarkdownDescription: "For `range`, the lowest expected value, such as `jsonencode({ n = 0 })`. Lower ones go to the first chunk.", Optional: true},
			"max": schema.StringAttribute{MarkdownDescription: "For `range`, where the expected values end. Higher ones go to the last chunk.", Optional: true},
		},
	}
}

func spreadOf(object types.Object) keyspace.Spread {
	f := attrs.FieldsOf(object)
	spread := keyspace.Spread{
		Chunks: int(attrs.Get[types.Int64](f, "chunks").ValueInt64()),
		Over:   f.Text("over"),
		Min:    attrs.Get[types.String](f, "min").ValueStringPointer(),
		Max:    attrs.Get[types.String](f, "max").ValueStringPointer(),
	}
	if prefixes := attrs.Get[types.List](f, "prefixes"); !prefixes.IsNull() {
		spread.Prefixes = attrs.StringsOf(prefixes.Elements())
	}
	return spread
}
