package attrs

import "github.com/hashicorp/terraform-plugin-framework/datasource/schema"

// FractionOutput is a data source's share or ratio.
func FractionOutput(description string) schema.Attribute {
	return schema.Float64Attribute{MarkdownDescription: description, Computed: true}
}

// ObjectOutput is a data source's object.
func ObjectOutput(description string, attributes map[string]schema.Attribute) schema.Attribute {
	return schema.SingleNestedAttribute{MarkdownDescription: description, Computed: true, Attributes: attributes}
}
