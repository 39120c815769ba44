package strict

import (
	"fmt"

	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-go/tftypes"
)

// Bounded is a list or map that can be long. It is published as dynamic even if it has no
// objects, since Terraform's own conversion to a list takes time by the square of its length.
type Bounded struct {
	schema.Attribute
	Limit int
	// Elements and Remedy word the refusal.
	Elements, Remedy string
}

// CheckLimits refuses a configuration that is too big, before any of it is converted.
func (s *Schema) CheckLimits(config tftypes.Value) (diags diag.Diagnostics) {
	written, _ := namedParts(config)
	for name, bounded := range s.bounded {
		named, _ := namedParts(written[name])
		listed, _ := listedParts(written[name])
		if n := len(named) + len(listed); n > bounded.Limit {
			diags.AddAttributeError(path.Root(name), "Too many "+bounded.Elements, fmt.Sprintf("There are %d, and the limit is %d. %s", n, bounded.Limit, bounded.Remedy))
		}
	}
	return diags
}
