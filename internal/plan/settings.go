package plan

import (
	"cmp"
	"fmt"
)

// Setting is one thing on the cluster that a resource owns.
type Setting struct {
	Attribute string
	// Element tells apart the settings of one attribute, such as the entries of a map.
	Element string
	// Value is the same for any two spellings. It is Text, if empty.
	Value string
	// Text completes "The cluster has ...".
	Text string
	// Adoptable means that a create may overwrite it, as every cluster has some value for it.
	Adoptable bool
}

// Settings leave out what is at the server's default, and what the resource leaves alone.
type Settings []Setting

// Add records an attribute's one setting, if it is set.
func (s *Settings) Add(isSet bool, attribute, format string, args ...any) {
	if isSet {
		*s = append(*s, Setting{Attribute: attribute, Text: fmt.Sprintf(format, args...)})
	}
}

// AddAdoptable is Add for a setting that a create may overwrite.
func (s *Settings) AddAdoptable(isSet bool, attribute, format string, args ...any) {
	if s.Add(isSet, attribute, format, args...); isSet {
		(*s)[len(*s)-1].Adoptable = true
	}
}

// AddElement records one of an attribute's several settings.
func (s *Settings) AddElement(attribute, element, format string, args ...any) {
	*s = append(*s, Setting{Attribute: attribute, Element: element, Text: fmt.Sprintf(format, args...)})
}

type settingName struct{ attribute, element string }

func (s Setting) name() settingName { return settingName{s.Attribute, s.Element} }

func (s Setting) value() string { return cmp.Or(s.Value, s.Text) }

func (s Settings) byName() map[settingName]string {
	values := make(map[settingName]string, len(s))
	for _, setting := range s {
		values[setting.name()] = setting.value()
	}
	return values
}
