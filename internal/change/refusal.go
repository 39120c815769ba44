package change

import "fmt"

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

// owner identifies a resource well enough to say how to import it.
type owner struct{ resource, id string }

// unseen refuses to overwrite what the plan did not show.
func (o owner) unseen(creating bool, attribute, found string) *Refusal {
	if creating {
		return Refuse(attribute, "Unmanaged settings on "+o.id,
			"The cluster has %s, which this configuration would overwrite. Put it in the configuration, or import it so that a plan shows the change:\n\n  terraform import mongoshard_%s.<name> '%s'",
			found, o.resource, o.id)
	}
	return Refuse(attribute, "The cluster changed after the plan for "+o.id,
		"The cluster now has %s, which the plan did not show, so it was left as it is. Plan again.", found)
}
