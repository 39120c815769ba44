package acctest

import (
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
)

// Must ends the test on an error.
func Must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// Equal ends the test unless got is want. Nil and empty are the same.
func Equal[T any](t testing.TB, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got, cmpopts.EquateEmpty()); diff != "" {
		t.Fatalf("mismatch (-want +got):\n%s", diff)
	}
}

// Eventually ends the test unless the condition comes true within two minutes.
func Eventually(t testing.TB, what string, condition func() bool) {
	t.Helper()
	for deadline := time.Now().Add(2 * time.Minute); !condition(); time.Sleep(100 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("gave up waiting until %s", what)
		}
	}
}

// Output is what a CLI printed.
type Output struct {
	Text    string
	cluster *Cluster
}

// Contains reports whether the output has the text, however the CLI wrapped it.
func (o Output) Contains(text string) bool {
	unwrap := func(s string) string { return strings.Join(strings.Fields(s), " ") }
	return strings.Contains(unwrap(o.Text), unwrap(o.cluster.Expand(text)))
}

// Has ends the test unless the output has each text.
func (o Output) Has(texts ...string) Output {
	o.cluster.t.Helper()
	for _, text := range texts {
		if !o.Contains(text) {
			o.cluster.t.Fatalf("the output lacks %q:\n%s", text, o.Text)
		}
	}
	return o
}

// Lacks ends the test if the output has any of the texts.
func (o Output) Lacks(texts ...string) Output {
	o.cluster.t.Helper()
	for _, text := range texts {
		if o.Contains(text) {
			o.cluster.t.Fatalf("the output has %q:\n%s", text, o.Text)
		}
	}
	return o
}
