package catalog

import (
	"cmp"
	"fmt"
)

// Collation is how strings compare. The zero value is one that was not given.
type Collation struct {
	Locale          string `bson:"locale"`
	Strength        int32  `bson:"strength,omitempty"`
	CaseLevel       bool   `bson:"caseLevel,omitempty"`
	NumericOrdering bool   `bson:"numericOrdering,omitempty"`
	// The defaults of these depend on the locale. The server lists them all.
	CaseFirst     string `bson:"caseFirst,omitempty"`
	Alternate     string `bson:"alternate,omitempty"`
	MaxVariable   string `bson:"maxVariable,omitempty"`
	Normalization *bool  `bson:"normalization,omitempty"`
	Backwards     *bool  `bson:"backwards,omitempty"`
}

// DefaultStrength tells case and accents apart.
const DefaultStrength = 3

// SimpleCollation compares strings by their bytes.
var SimpleCollation = Collation{Locale: "simple"}

// IsZero reports whether the collation was not given.
func (c Collation) IsZero() bool { return c.Locale == "" }

// IsSimple reports whether it compares bytes, as the server does if given no other.
func (c Collation) IsSimple() bool { return c.IsZero() || c.Locale == SimpleCollation.Locale }

// OrSimple spells out what a listing means by no collation.
func (c Collation) OrSimple() Collation { return cmp.Or(c, SimpleCollation) }

// Matches reports whether the two agree in all that both of them say.
func (c Collation) Matches(other Collation) bool {
	sameText := func(a, b string) bool { return a == "" || b == "" || a == b }
	sameFlag := func(a, b *bool) bool { return a == nil || b == nil || *a == *b }
	return c.String() == other.String() &&
		sameText(c.CaseFirst, other.CaseFirst) && sameText(c.Alternate, other.Alternate) && sameText(c.MaxVariable, other.MaxVariable) &&
		sameFlag(c.Normalization, other.Normalization) && sameFlag(c.Backwards, other.Backwards)
}

// String has the options that are the same however they were spelt.
func (c Collation) String() string {
	if c.IsSimple() {
		return SimpleCollation.Locale
	}
	text := fmt.Sprintf("%s at strength %d", c.Locale, cmp.Or(c.Strength, DefaultStrength))
	if c.CaseLevel {
		text += ", with a case level"
	}
	if c.NumericOrdering {
		text += ", with numeric ordering"
	}
	return text
}
