package settings

import "testing"

func TestParameterValues(t *testing.T) {
	for _, test := range []struct {
		wanted, held  string
		matches, fits bool
	}{
		{"60", `{"$numberLong":"60"}`, true, true},
		{"6e1", "60", true, true},
		{"1", "0.5", false, true},
		{"0.5", "1", false, false},
		{`"60"`, "60", false, false},
		{"1", "true", false, false},
		{"9007199254740993", "9007199254740992", false, true},
		{`{"b":{"c":1}}`, `{"a":0,"b":{"d":2,"c":1.0}}`, true, true},
		{`{"b":{"c":1}}`, `{"b":{}}`, false, true},
		{`["a","b"]`, `["b","a"]`, false, true},
	} {
		wanted, err := parseValue(test.wanted)
		held, heldErr := parseValue(test.held)
		if err != nil || heldErr != nil || matches(wanted, held) != test.matches || fits(wanted, held) != test.fits {
			t.Errorf("%s against %s: matches %t, fits %t, %v, %v", test.wanted, test.held, matches(wanted, held), fits(wanted, held), err, heldErr)
		}
	}
	for _, text := range []string{"", "null", "sixty", `1,"other":2`, "99999999999999999999"} {
		if _, err := parseValue(text); err == nil {
			t.Errorf("%q was accepted", text)
		}
	}
}
