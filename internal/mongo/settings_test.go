package mongo

import (
	"testing"

	"github.com/mongoshard/terraform-provider-mongoshard/internal/catalog"
)

func TestLoginFromSettings(t *testing.T) {
	for _, test := range []struct {
		settings Settings
		want     catalog.Login
	}{
		{Settings{URI: "mongodb://u@db/?authMechanism=SCRAM-SHA-256", Password: "p@"}, catalog.Login{Database: "admin", Name: "u", Password: "p@"}},
		{Settings{URI: "mongodb://u:@db/shop", Password: "p"}, catalog.Login{Database: "shop", Name: "u", Password: "p"}},
		{Settings{URI: "mongodb://u:old@db/?authSource=x", Username: "v"}, catalog.Login{Database: "x", Name: "v", Password: "old"}},
		{Settings{URI: "mongodb://db/?authMechanism=SCRAM-SHA-1", Username: "u", Password: "p"}, catalog.Login{Database: "admin", Name: "u", Password: "p"}},
		{Settings{URI: "mongodb://db/?authMechanism=PLAIN", Username: "u", Password: "p"}, catalog.Login{Database: "$external", Name: "u"}},
	} {
		client := New(test.settings)
		if got := client.Login(catalog.MainLogin); got == nil || *got != test.want {
			t.Errorf("%s: got %v, %v", test.settings.URI, got, client.configure())
		}
	}
}

func TestKeyfileForms(t *testing.T) {
	for _, text := range []string{"abc+/DEF=", "abc+/\r\nDEF=\n", "- abc+/DEF=\n- secondkey\n", "---\n- \"abc+/DEF=\"\n"} {
		if got := (Settings{Keyfile: text}).sharedKey(); got != "abc+/DEF=" {
			t.Errorf("%q gave %q", text, got)
		}
	}
}
