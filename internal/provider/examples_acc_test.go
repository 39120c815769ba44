//go:build !unit

package provider_test

import (
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/mongoshard/terraform-provider-mongoshard/internal/testing/acctest"
	. "github.com/mongoshard/terraform-provider-mongoshard/internal/testing/fixture"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/testing/sandbox"
)

func exampleFolders(t *testing.T) []string {
	t.Helper()
	folders := make(map[string]bool)
	acctest.Must(t, fs.WalkDir(os.DirFS(filepath.Join(sandbox.Root(), "examples")), ".", func(name string, _ fs.DirEntry, err error) error {
		if path.Ext(name) == ".tf" {
			folders[path.Dir(name)] = true
		}
		return err
	}))
	return slices.Sorted(maps.Keys(folders))
}

func TestEveryExampleApplies(t *testing.T) {
	t.Parallel()
	running := acctest.Start(t, sandbox.Options{Shards: 3, Spares: 1, ShardMembers: []int{3}})
	_, secondaries := running.Set(running.Shards[0]).Roles()
	local := []string{
		"shard3/db7.example.com:27017,db8.example.com:27017", running.Shards[3].Seed(),
		"db3.example.com:27017", secondaries[0].Host,
		"db4.example.com:27017", secondaries[1].Host,
	}
	for _, example := range exampleFolders(t) {
		t.Run(example, func(t *testing.T) {
			c := acctest.Wrap(t, running.Cluster)
			w := c.Workspace().Example(example, local...)
			switch {
			case example == "poor-key":
				w.Fail("plan").Has("Poor shard key")
			case example == "environment" || example == "provider":
				// These need servers of their own, which TestEnvironmentModule and TestSecuredCluster have.
				w.Run("validate")
			case strings.HasPrefix(example, "actions/") && !w.HasActions():
				w.Fail("validate")
			default:
				w.Run("apply", "-auto-approve")
				w.Run("plan", "-detailed-exitcode")
				w.Destroy()
			}
			for _, database := range c.Find("config.databases", `{}`, `{}`) {
				c.Run(database.Lookup("_id").StringValue(), `{"dropDatabase":1}`)
			}
		})
	}
}

func TestEnvironmentModule(t *testing.T) {
	t.Parallel()
	build := func() (setUp [][]string) {
		c := acctest.Start(t, sandbox.Options{Spares: 3})
		w := c.Workspace().Example("environment",
			"eu1/eu1-a.example.com:27018,eu1-b.example.com:27018", c.Shards[0].Seed(),
			"eu2/eu2-a.example.com:27018,eu2-b.example.com:27018", c.Shards[1].Seed(),
			"us1/us1-a.example.com:27018,us1-b.example.com:27018", c.Shards[2].Seed())
		w.Run("plan", "-var-file=staging.tfvars")
		w.Run("apply", "-auto-approve", "-var-file=production.tfvars")
		w.Run("plan", "-detailed-exitcode", "-var-file=production.tfvars").Lacks("Warning")
		acctest.Equal(t, Tally(c.Owners("shop.orders")), Counts{"eu1": 12, "eu2": 8, "us1": 8})
		return [][]string{c.Chunks("shop.orders"), c.Ranges("shop.orders"), slices.Sorted(maps.Values(c.Indexes("shop.orders"))), {
			c.Field("databases", "shop", "primary"), c.Field("shards", "eu2", "tags"),
			c.Field("settings", "balancer", "activeWindow"), c.Field("collections", "shop.orders", "maxChunkSizeBytes"),
		}}
	}
	acctest.Equal(t, build(), build())
}
