//go:build !unit

package provider_test

import (
	"strings"
	"testing"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"

	"github.com/mongoshard/terraform-provider-mongoshard/internal/catalog"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/provider"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/testing/acctest"
	. "github.com/mongoshard/terraform-provider-mongoshard/internal/testing/fixture"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/testing/sandbox"
)

// configurable lists the attributes that a configuration can set, but for timeouts.
func configurable(schema *tfprotov6.Schema) (names []string) {
	for _, attribute := range schema.Block.Attributes {
		if (attribute.Required || attribute.Optional) && attribute.Name != "timeouts" {
			names = append(names, attribute.Name)
		}
	}
	return names
}

func TestSavedPlansOverwriteNoChangeByHand(t *testing.T) {
	t.Parallel()
	running, schemas := acctest.Start(t, sandbox.Options{Shards: 3, Spares: 1, ShardMembers: []int{3}}), providerSchema(t)
	for _, definition := range provider.Definitions() {
		name := strings.TrimPrefix(definition.TypeName(), "mongoshard_")
		drift := Drifts[name]
		for _, attribute := range catalog.Without(configurable(schemas.ResourceSchemas[definition.TypeName()]), drift.Local) {
			t.Run(name+"/"+attribute, func(t *testing.T) {
				c, change := acctest.Wrap(t, running.Cluster), drift.Changes[attribute]
				if change == nil {
					t.Fatal("fixture.Drifts has no change by hand for it")
				}
				if since := drift.Since[attribute]; !c.AtLeast(since/10, since%10) {
					return
				}
				c.ResetSettingsAfterwards()
				defer c.Run("TESTDB", `{"dropDatabase":1}`)
				w := c.Workspace().TapMembers()
				w.Write(drift.Config(c, "")).Run("apply", "-auto-approve")
				// Nothing but the time limit differs, so any write would undo the change by hand.
				w.Write(drift.Config(c, `timeouts = { update = "1m" }`)).Run("plan", "-out=saved").Has("1 to change")
				change(c)
				w.Writes()
				output, err := w.Try("apply", "saved")
				acctest.Equal(t, w.Writes(), nil)
				if err == nil {
					t.Fatalf("apply took no notice of the change:\n%s", output.Text)
				}
				// The next case needs the cluster's own settings back. Some changes cannot be undone, and those are in TESTDB.
				_, _ = w.Try("destroy", "-auto-approve")
			})
		}
	}
}
