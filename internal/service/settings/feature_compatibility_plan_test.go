package settings

import (
	"fmt"
	"strings"
	"testing"
)

func TestCompatibilityVerdicts(t *testing.T) {
	at := func(binaries string, stored compatibility, routers ...router) compatibilityState {
		return compatibilityState{Binaries: seriesOf(binaries), Stored: stored, Routers: routers}
	}
	upgrading, downgrading := compatibility{Version: "7.0", Target: "8.0"}, compatibility{Version: "7.0", Target: "7.0", Previous: "8.0"}
	for _, test := range []struct {
		wanted, consent string
		now             compatibilityState
		want            string
	}{
		{"8.0", "7.0", at("8.0", compatibility{Version: "8.0"}), "[] <nil>"},
		{"8.0", "7.0", at("8.0", compatibility{Version: "7.0"}), `{"setFeatureCompatibilityVersion":"8.0","confirm":true}`},
		{"6.0", "5.0", at("6.0", compatibility{Version: "5.0"}), `{"setFeatureCompatibilityVersion":"6.0"}`},
		{"8.2", "8.3", at("8.3", compatibility{Version: "8.3"}), `{"setFeatureCompatibilityVersion":"8.2"`},
		{"7.0", "6.0", at("8.0", compatibility{Version: "8.0"}), `change_from = "8.0"`},
		{"8.0", "7.0", at("7.0", compatibility{Version: "7.0"}), "7.0 cannot run at 8.0"},
		{"7.0", "8.0", at("8.3", compatibility{Version: "8.0"}), "8.3 cannot run at 7.0"},
		{"8.0", "8.2", at("8.3", compatibility{Version: "8.2"}), "Go to 8.3 first"},
		{"8.0", "7.0", at("8.0", compatibility{Version: "7.0"}, router{"old:27017", "7.0.34"}), "old:27017 is too old"},
		{"7.0", "", at("8.0", upgrading), "The change to 8.0 is unfinished"},
		{"8.0", "", at("8.0", downgrading), `{"setFeatureCompatibilityVersion":"8.0"`},
		{"7.0", "8.0", at("8.0", downgrading), `{"setFeatureCompatibilityVersion":"7.0"`},
	} {
		p, err := planCompatibility(test.wanted, test.consent, test.now)
		if got := fmt.Sprint(p.Steps(), err); !strings.Contains(got, test.want) {
			t.Errorf("%s from %+v: got %s, want %s", test.wanted, test.now.Stored, got, test.want)
		}
	}
}
