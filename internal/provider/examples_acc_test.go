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
	version := strings.Join(strings.Split(running.Admin(`{"buildInfo":1}`).Lookup("version").StringValue(), ".")[:2], ".")
	local := []string{
		`version = "8.0"`, `version = "` + version + `"`,
		"shard3/db7.example.com:27017,db8.example.com:27017", running.Shards[3].Seed(),
		"db3.example.com:27017", secondaries[0].Host,
		"db4.example.com:27017", secondaries[1].Host,
	}
	for _, example := range exampleFolders(t) {
		t.Run(example, func(t *testing.T) {
			c := acctest.Wrap(t, running.Cluster)
			w := c.Workspace().Example(example, local...)
			w.Env = append(w.Env, "APP_PASSWORD="+AppPassword)
			switch {
			case example == "poor-key":
				w.Fail("plan").Has("Poor shard key")
			case slices.Contains([]string{"environment", "provider", "resources/mongoshard_replica_set"}, example):
				// These need servers of their own, which TestEnvironment, TestSecuredCluster and the set's tests have.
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
