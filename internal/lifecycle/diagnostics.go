package lifecycle

import (
	"errors"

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
	default:
		diags.AddAttributeError(path.Root(refusal.Attribute), refusal.Summary, refusal.Detail)
	}
	return true
}

func warn(diags *diag.Diagnostics, warnings []plan.Warning) {
	for _, warning := range warnings {
		diags.AddWarning(warning.Summary, warning.Detail)
	}
}
