package attrs

import (
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"
)

// Confirm is the attribute that gives consent to a loss. what says which.
func Confirm(what string) schema.Attribute {
	return schema.SetAttribute{
		MarkdownDescription: "Consent to " + what + ". The error that refuses such a change prints the tokens, and each allows only that change. See [Safety](../guides/safety.md).",
		ElementType:         types.StringType,
		Optional:            true,
	}
}

// Confirming is the part of a model that has the confirm attribute.
type Confirming struct {
	Confirm types.Set `tfsdk:"confirm"`
}

// Confirmed lists the tokens.
func (c *Confirming) Confirmed() []string { return StringsOf(c.Confirm.Elements()) }
