package plan

import (
	"fmt"
	"strings"
)

// Refusal is an error that belongs to one attribute of the configuration.
type Refusal struct {
	Attribute string
	Summary   string
	// Detail gives the cause and the remedy.
	Detail string
	// Lacks is the fact, if any, that a sibling could bring about to lift the refusal.
	Lacks Fact
}

// Refuse builds a Refusal.
func Refuse(attribute, summary, format string, args ...any) *Refusal {
	return &Refusal{Attribute: attribute, Summary: summary, Detail: fmt.Sprintf(format, args...)}
}

func (r *Refusal) Error() string { return r.Summary + ": " + r.Detail }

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

// Until names the fact that lifts the refusal.
func (r *Refusal) Until(fact Fact) *Refusal {
	r.Lacks = fact
	return r
}
