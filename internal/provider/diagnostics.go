package provider

import (
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/path"

	"github.com/mongoshard/terraform-provider-mongoshard/internal/change"
)

// report adds err, if any, and says whether there was one. Each refusal in it
// points at its attribute; any other error goes under summary.
func report(diags *diag.Diagnostics, summary string, err error) bool {
	if err == nil {
		return false
	}
	refusal, refused := errors.AsType[*change.Refusal](err)
	joined, several := err.(interface{ Unwrap() []error })
	switch {
	case !refused:
		diags.AddError(summary, sentence(err))
	case several:
		for _, each := range joined.Unwrap() {
			report(diags, summary, each)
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

// invalid pins err, if any, on an attribute.
func invalid(attribute string, err error) error {
	if err == nil {
		return nil
	}
	return change.Refuse(attribute, "Invalid "+attribute, "%s", sentence(err))
}

// sentence ends an error of one line with a full stop.
func sentence(err error) string {
	text := err.Error()
	if strings.Contains(text, "\n") || strings.HasSuffix(text, ".") {
		return text
	}
	return text + "."
}

func warn(diags *diag.Diagnostics, warnings []change.Warning) {
	for _, warning := range warnings {
		diags.AddWarning(warning.Summary, warning.Detail)
	}
}

// listCommands indents each command, which keeps Terraform from wrapping it.
func listCommands(plan change.Plan) string {
	var text strings.Builder
	if plan.Missing != nil {
		fmt.Fprintf(&text, "The list may change, as it rests on something that this apply has yet to bring (%s).\n", plan.Missing.Summary)
	}
	for _, step := range plan.Steps() {
		fmt.Fprintf(&text, "  %s\n", step)
	}
	return text.String()
}

func shortDuration(d time.Duration) string {
	return strings.Replace(strings.TrimSuffix(d.String(), "0s"), "h0m", "h", 1)
}
