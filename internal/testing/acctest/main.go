// Package acctest is what acceptance tests and benchmarks share: real clusters,
// real CLIs, and ways to see what a cluster holds without the provider's code.
package acctest

import (
	"context"
	"errors"
	"flag"
	"log"
	"os"
	"path/filepath"
	"sync"
	"testing"

	"github.com/mongoshard/terraform-provider-mongoshard/internal/testing/sandbox"
)

var (
	scratch string
	shared  *sandbox.Cluster

	startShared = sync.OnceValue(func() (err error) {
		shared, err = start(context.Background(), sandbox.Options{Shards: 3, ConfigShard: os.Getenv("CONFIG_SHARD") != ""})
		return err
	})
	sharedCLI = sync.OnceValues(func() (*sandbox.CLI, error) { return sandbox.NewCLI(context.Background(), scratch, ".") })
)

// Main runs a package's tests, then stops the cluster that they shared.
func Main(m *testing.M) {
	var err error
	if scratch, err = os.MkdirTemp("", "mongoshard-"); err != nil {
		log.Fatal(err)
	}
	cli, err := sandbox.CLIPath(context.Background())
	if err != nil {
		log.Fatal(err)
	}
	// TF_ACC is always on: a test that cannot run must fail, not skip.
	for name, value := range map[string]string{
		"TF_ACC": "1", "TF_ACC_TERRAFORM_PATH": cli, "TF_ACC_PROVIDER_NAMESPACE": "hashicorp",
		"TF_ACC_PROVIDER_HOST": sandbox.DefaultHosts[filepath.Base(cli)],
		"CHECKPOINT_DISABLE":   "1", "TF_CLI_CONFIG_FILE": os.DevNull,
		"MONGODB_URI": "", "MONGODB_USERNAME": "", "MONGODB_PASSWORD": "",
		"MONGODB_SHARD_USERNAME": "", "MONGODB_SHARD_PASSWORD": "", "MONGODB_KEYFILE": "",
	} {
		err = errors.Join(err, os.Setenv(name, value))
	}
	// Half of a short run of the CLI goes on keys for its local socket to the provider, and on
	// collecting garbage. Benchmarks pay for both, as users do.
	if flag.Parse(); flag.Lookup("test.bench").Value.String() == "" {
		err = errors.Join(err, os.Setenv("TF_DISABLE_PLUGIN_TLS", "1"), os.Setenv("GOGC", "400"))
	}
	if err != nil {
		log.Fatal(err)
	}
	m.Run()
	if err := errors.Join(shared.Stop(), os.RemoveAll(scratch)); err != nil {
		log.Fatal(err)
	}
}

// CLI is the terraform or tofu under test, with the provider built for it.
func CLI(t testing.TB) *sandbox.CLI {
	t.Helper()
	cli, err := sharedCLI()
	Must(t, err)
	return cli
}
