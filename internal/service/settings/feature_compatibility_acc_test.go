//go:build !unit

package settings_test

import (
	"fmt"
	"testing"

	"github.com/mongoshard/terraform-provider-mongoshard/internal/testing/acctest"
	. "github.com/mongoshard/terraform-provider-mongoshard/internal/testing/fixture"
)

func TestFeatureCompatibility(t *testing.T) {
	c := Alone(t)
	present, earlier := Series(c)
	w := c.Workspace()
	config := func(version string, attributes ...string) string {
		return Block("feature_compatibility", append(attributes, fmt.Sprintf("version = %q", version))...)
	}
	from := func(version string) string { return fmt.Sprintf("change_from = %q", version) }
	onShard := func() string {
		return c.Text(c.Set(c.Shards[1]).Admin(`{"getParameter":1,"featureCompatibilityVersion":1}`).Lookup("featureCompatibilityVersion"))
	}

	if c.Shards[0] == c.Config && earlier == "7.0" {
		w.Write(config(earlier, from(present))).Fail("plan").Has("transitionToDedicatedConfigServer")
		return
	}
	w.Write(config(earlier)).Fail("plan").Has(from(present))
	w.Write(config("4.4", from(present))).Fail("plan").Has("cannot run at 4.4")
	w.Apply(config(earlier, from(present))).Has("will change to " + earlier)
	acctest.Equal(t, onShard(), "{version:"+earlier+"}")
	Imports(c.Workspace(), "feature_compatibility", "feature_compatibility").Has(earlier)

	// An upgrade that stops halfway shows, and the next apply finishes it.
	resume := c.Set(c.Shards[1]).FailPoint("failUpgrading", `"alwaysOn"`)
	if output, err := w.Write(config(present, from(earlier))).Try("apply", "-auto-approve"); err == nil {
		t.Fatalf("the upgrade should have failed:\n%s", output.Text)
	}
	resume()
	w.Write(config(earlier)).Fail("plan").Has("The change to " + present + " is unfinished")
	w.Apply(config(present, from(earlier))).Has("complete = false -> true")

	w.Destroy()
	acctest.Equal(t, onShard(), "{version:"+present+"}")
}
