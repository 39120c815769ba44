package sandbox

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"time"
)

// Version is the version of a provider that is built from this checkout.
const Version = "0.1.0"

// DefaultHosts is the host that each CLI assumes in a provider's source address.
var DefaultHosts = map[string]string{"terraform": "registry.terraform.io", "tofu": "registry.opentofu.org"}

// InstallProvider builds mainPackage as the provider into a filesystem mirror,
// under the default host of each of the CLIs.
func InstallProvider(ctx context.Context, mirror, mainPackage string, clis ...string) error {
	for _, cli := range clis {
		binary := filepath.Join(mirror, DefaultHosts[cli], "mongoshard", "mongoshard", Version, runtime.GOOS+"_"+runtime.GOARCH, "terraform-provider-mongoshard_v"+Version)
		build := exec.CommandContext(ctx, "go", "build", "-ldflags", "-s -w -X main.version="+Version, "-o", binary, mainPackage)
		build.Dir = Root()
		if output, err := build.CombinedOutput(); err != nil {
			return fmt.Errorf("building the provider: %w\n%s", err, output)
		}
	}
	return nil
}

// CLI is terraform or tofu, set up to use only a provider built from this checkout.
type CLI struct {
	Path string
	// Env keeps the CLI off the network and away from the user's own settings.
	Env []string
}

// NewCLI builds mainPackage as the provider and writes the CLI's settings, both under dir.
func NewCLI(ctx context.Context, dir, mainPackage string) (*CLI, error) {
	path, err := CLIPath(ctx)
	if err != nil {
		return nil, err
	}
	mirror, settings := filepath.Join(dir, "mirror"), filepath.Join(dir, "cli.tfrc")
	if err := InstallProvider(ctx, mirror, mainPackage, filepath.Base(path)); err != nil {
		return nil, err
	}
	cli := &CLI{Path: path, Env: []string{
		"TF_CLI_CONFIG_FILE=" + settings, "CHECKPOINT_DISABLE=1", "TF_IN_AUTOMATION=1", "TF_INPUT=0",
		"MONGODB_URI=", "MONGODB_USERNAME=", "MONGODB_PASSWORD=", "MONGODB_SHARD_USERNAME=", "MONGODB_SHARD_PASSWORD=", "MONGODB_KEYFILE=",
	}}
	return cli, os.WriteFile(settings, fmt.Appendf(nil, "provider_installation {\n  filesystem_mirror {\n    path = %q\n  }\n}\n", mirror), 0o600)
}

// Command prepares to run the CLI in dir. Ending ctx is like pressing Ctrl-C.
func (c *CLI) Command(ctx context.Context, dir string, env []string, args ...string) *exec.Cmd {
	command := exec.CommandContext(ctx, c.Path, args...)
	command.Dir = dir
	command.Env = append(append(os.Environ(), c.Env...), env...)
	command.Cancel = func() error { return command.Process.Signal(os.Interrupt) }
	command.WaitDelay = 10 * time.Second
	return command
}
