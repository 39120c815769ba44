package plan

import (
	"fmt"
	"strings"
)

// Refusal is an error that belongs to one attribute of the configuration.
type Refusal struct {
	Attribute string
	// Label is the entry at fault, when the attribute is a map.
	Label   string
	Summary string
	// Detail gives the cause and the remedy.
	Detail string
}

// Refuse builds a Refusal.
func Refuse(attribute, summary, format string, args ...any) *Refusal {
	return &Refusal{Attribute: attribute, Summary: summary, Detail: fmt.Sprintf(format, args...)}
}

// At narrows the refusal to one entry of a map.
func (r *Refusal) At(label string) *Refusal {
	r.Label = label
	return r
}

func (r *Refusal) Error() string { return r.Summary + ": " + r.Detail }

// Owner identifies a resource well enough to say how to import it.
type Owner struct{ Resource, ID string }

// Unseen refuses to overwrite what the plan did not show.
func (o Owner) Unseen(creating bool, attribute, found string) *Refusal {
	if creating {
		return Refuse(attribute, "Unmanaged settings on "+o.ID,
			"The cluster has %s, which this configuration would overwrite. Put it in the configuration, or import it so that a plan shows the change:\n\n  terraform import mongoshard_%s.<name> '%s'",
			found, o.Resource, o.ID)
	}
	return Refuse(attribute, "The cluster changed after the plan for "+o.ID,
		"The cluster now has %s, which the plan did not show, so it was left as it is. Plan again.", found)
}

// Invalid pins err, if any, on an attribute.
func Invalid(attribute string, err error) error {
	if err == nil {
		return nil
	}
	return Refuse(attribute, "Invalid "+attribute, "%s", Sentence(err))
}

// Sentence ends an error of one line with a full stop.
func Sentence(err error) string {
	text := err.Error()
	if strings.Contains(text, "\n") || strings.HasSuffix(text, ".") {
		return text
	}
	return text + "."
}
