package plan

import (
	"fmt"
	"strings"
	"testing"
)

func window(text string) Settings {
	var s Settings
	s.Add(text != "", "window", "the window %s", text)
	return s
}

func TestGuardRefusesWhatThePlanDidNotShow(t *testing.T) {
	for name, c := range map[string]struct {
		guard       Guard
		found, want string
	}{
		"as seen":                    {Guard{Seen: window("a"), Wanted: window("b")}, "a", ""},
		"already as wanted":          {Guard{Seen: window("a"), Wanted: window("b")}, "b", ""},
		"a third value":              {Guard{Seen: window("a"), Wanted: window("b")}, "c", "now has the window c"},
		"set since":                  {Guard{}, "c", "now has the window c"},
		"removed since":              {Guard{Seen: window("a"), Wanted: window("a")}, "", "no longer has the window a"},
		"removed by this run":        {Guard{Seen: window("a"), Wanted: window("b"), Begun: true}, "", ""},
		"removed, and not wanted":    {Guard{Seen: window("a")}, "", ""},
		"in the way of a create":     {Guard{Creating: true, Wanted: window("b")}, "c", "terraform import"},
		"a create that is half done": {Guard{Creating: true, Wanted: window("b")}, "b", ""},
	} {
		err := c.guard.CheckSeen(window(c.found))
		if (err == nil) != (c.want == "") || err != nil && !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s: %v, want %q", name, err, c.want)
		}
	}
}

func TestConsentIsToExactTerms(t *testing.T) {
	planOf := func(hazards ...Hazard) (p Plan) {
		p.Then(Admin("", Field("ping", 1)).WithHazards(hazards...))
		return p
	}
	agreed := Hazard{Effect: Expire, Terms: []string{"a b", "c"}, Loss: "3 documents"}
	guard := Guard{Confirmed: []string{agreed.Token()}}
	if err := guard.CheckConsent(planOf(Hazard{Effect: Expire, Terms: agreed.Terms, Loss: "4 documents"})); err != nil {
		t.Errorf("a new count needs new consent: %v", err)
	}
	for _, other := range []Hazard{{Effect: Unzone, Terms: agreed.Terms}, {Effect: Expire, Terms: []string{"a", "b c"}}} {
		err := guard.CheckConsent(planOf(agreed, other))
		if want := fmt.Sprintf("confirm = [%q, %q]", agreed.Token(), other.Token()); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%v, want %s", err, want)
		}
	}
}

func TestSecretFieldsAreNotPrinted(t *testing.T) {
	step := Admin("", Field("createUser", "u"), Field("pwd", "hunter2"))
	step.Secrets = []string{"pwd"}
	if got, want := step.String(), `admin {"createUser":"u","pwd":"(secret)"}`; got != want || step.Command[1].Value != "hunter2" {
		t.Errorf("%s, want %s", got, want)
	}
}
