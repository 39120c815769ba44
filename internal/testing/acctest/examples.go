package acctest

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"

	"github.com/mongoshard/terraform-provider-mongoshard/internal/testing/sandbox"
)

// Example copies a folder of examples/ into the workspace, with each old text in
// replacements swapped for the new one that follows it.
func (w *Workspace) Example(name string, replacements ...string) *Workspace {
	t := w.cluster.t
	t.Helper()
	dir := filepath.Join(sandbox.Root(), "examples", name)
	entries, err := os.ReadDir(dir)
	Must(t, err)
	for _, entry := range entries {
		text, err := os.ReadFile(filepath.Join(dir, entry.Name()))
		Must(t, err)
		if strings.Contains(string(text), "required_providers") {
			w.WriteFile("versions.tf", "")
		}
		w.WriteFile(entry.Name(), strings.NewReplacer(replacements...).Replace(string(text)))
	}
	return w
}

// Output reads an output value of the last apply.
func (w *Workspace) Output(name string) string {
	w.cluster.t.Helper()
	text, err := w.Command("output", "-raw", name).Output()
	Must(w.cluster.t, err)
	return string(text)
}

// HasActions reports whether the CLI has actions and terraform query, which came together.
func (w *Workspace) HasActions() bool {
	return w.Run("-help").Contains("query Search and list")
}

// Read applies a configuration and decodes the value of an expression in it.
func Read[T any](w *Workspace, config, expression string) (value T) {
	w.cluster.t.Helper()
	w.Write(config+"\noutput \"read\" {\n  value = jsonencode("+expression+")\n}\n").Run("apply", "-auto-approve")
	Must(w.cluster.t, json.Unmarshal([]byte(w.Output("read")), &value))
	return value
}
