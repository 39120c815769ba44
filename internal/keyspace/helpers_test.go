package keyspace_test

import (
	"strings"
	"testing"

	"github.com/mongoshard/terraform-provider-mongoshard/internal/keyspace"
)

var (
	onA     = keyspace.RangedKey("a")
	onAB    = keyspace.RangedKey("a", "b")
	hashedA = keyspace.Key{{Name: "a", Hashed: true}}
)

// says checks that err has the text or, with none, that there is no error.
func says(t *testing.T, input string, err error, text string) {
	t.Helper()
	if (err == nil) != (text == "") || err != nil && !strings.Contains(err.Error(), text) {
		t.Errorf("%s: got the error %v, want %q", input, err, text)
	}
}
