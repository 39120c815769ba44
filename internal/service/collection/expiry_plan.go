package collection

import (
	"fmt"
	"strconv"
	"time"

	"github.com/mongoshard/terraform-provider-mongoshard/internal/catalog"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/keyspace"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/plan"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/wording"
)

// exposure counts the documents that an expiry would cover sooner than any does now. The zero value was not read.
type exposure struct{ Covered, Due catalog.Count }

// expiryHazards has one, unless a read has shown that no document is newly covered.
func expiryHazards(expiry *catalog.Expiry, namespace keyspace.Namespace, exposed exposure) []plan.Hazard {
	if expiry == nil || exposed.Covered.IsNone() {
		return nil
	}
	terms := []string{namespace.String(), expiry.Field, strconv.FormatInt(expiry.Seconds, 10)}
	loss := fmt.Sprintf("The server would delete each document %s after the date in its %s", time.Duration(expiry.Seconds)*time.Second, expiry.Field)
	if expiry.Filter != nil {
		terms = append(terms, keyspace.CanonicalDocument(expiry.Filter), expiry.Collation.String())
		loss += ", if it matches " + keyspace.DocumentJSON(expiry.Filter)
	}
	switch {
	case !exposed.Covered.Known:
		loss += ". The documents that do not expire so soon now could not be counted: the provider's user may not read them, or it took too long."
	case !exposed.Due.Known:
		loss += fmt.Sprintf(". That newly covers %s.", countOf(exposed.Covered))
	default:
		loss += fmt.Sprintf(". That newly covers %s, and %s would go at once.", countOf(exposed.Covered), countOf(exposed.Due))
	}
	return []plan.Hazard{{Effect: plan.Expire, Terms: terms, Attribute: "expire_after_seconds", Loss: loss}}
}

func countOf(count catalog.Count) string {
	text := wording.Count(int(count.Documents), "document")
	if count.Documents >= catalog.CountLimit {
		return "at least " + text
	}
	return text
}
