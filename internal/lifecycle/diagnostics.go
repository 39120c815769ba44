package lifecycle

import (
	"errors"
	"fmt"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/path"

	"github.com/mongoshard/terraform-provider-mongoshard/internal/plan"
)

// Report adds err, if any, and says whether there was one. Each refusal in it
// points at its attribute; any other error goes under summary.
func Report(diags *diag.Diagnostics, summary string, err error) bool {
	if err == nil {
		return false
	}
	refusal, refused := errors.AsType[*plan.Refusal](err)
	joined, several := err.(interface{ Unwrap() []error })
	switch {
	case !refused:
		diags.AddError(summary, plan.Sentence(err))
	case several:
		for _, each := range joined.Unwrap() {
			Report(diags, summary, each)
		}
	case refusal.Attribute == "":
		diags.AddError(refusal.Summary, refusal.Detail)
	case refusal.Label == "":
		diags.AddAttributeError(path.Root(refusal.Attribute), refusal.Summary, refusal.Detail)
	default:
		diags.AddAttributeError(path.Root(refusal.Attribute).AtMapKey(refusal.Label), refusal.Summary, refusal.Detail)
	}
	return true
}

func warn(diags *diag.Diagnostics, warnings []plan.Warning) {
	for _, warning := range warnings {
		diags.AddWarning(warning.Summary, warning.Detail)
	}
}

// listCommands indents each command, which keeps Terraform from wrapping it.
func listCommands(p plan.Plan) string {
	var text strings.Builder
	if p.Missing != nil {
		fmt.Fprintf(&text, "The list may change, as it rests on something that this apply has yet to bring (%s).\n", p.Missing.Summary)
	}
	for _, step := range p.Steps() {
		fmt.Fprintf(&text, "  %s\n", step)
	}
	return text.String()
}
