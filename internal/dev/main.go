// Command dev does the work of the GNUmakefile's targets.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"strings"
	"syscall"

	"github.com/mongoshard/terraform-provider-mongoshard/internal/testing/sandbox"
)

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	err := dispatch(ctx, os.Args[1:])
	stop()
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func dispatch(ctx context.Context, args []string) error {
	if len(args) > 1 && args[0] == "exec" {
		path, err := sandbox.Tool(ctx, args[1], "")
		if err != nil {
			return err
		}
		return attached(exec.CommandContext(ctx, path, args[2:]...))
	}
	switch strings.Join(args, " ") {
	case "demo":
		return withCluster(ctx, demo)
	case "sandbox":
		return withCluster(ctx, serve)
	case "install":
		return install(ctx)
	case "tools":
		return installTools(ctx)
	case "docs":
		return generateDocs(ctx)
	}
	return errors.New("usage: dev demo|sandbox|install|tools|docs|exec PROGRAM [ARG...]")
}

func attached(command *exec.Cmd) error {
	command.Stdout, command.Stderr = os.Stdout, os.Stderr
	return command.Run()
}

func installTools(ctx context.Context) error {
	if _, err := sandbox.Server(ctx, "mongod"); err != nil {
		return err
	}
	_, err := sandbox.CLIPath(ctx)
	return err
}

// install uses the mirror that both CLIs search without being told.
func install(ctx context.Context) error {
	home, err := os.UserHomeDir()
	if err != nil {
		return err
	}
	mirror := filepath.Join(home, ".terraform.d", "plugins")
	if err := sandbox.InstallProvider(ctx, mirror, ".", "terraform", "tofu"); err != nil {
		return err
	}
	fmt.Printf("Installed mongoshard/mongoshard %s in %s\n", sandbox.Version, mirror)
	return nil
}

// generateDocs pins Terraform, as the pages depend on what the CLI reports of the schema.
func generateDocs(ctx context.Context) error {
	terraform, err := sandbox.Tool(ctx, "terraform", "1.15")
	if err != nil {
		return err
	}
	generate := exec.CommandContext(ctx, "go", "tool", "tfplugindocs", "generate", "--provider-name", "mongoshard")
	generate.Env = append(os.Environ(), "CHECKPOINT_DISABLE=1", "TF_CLI_CONFIG_FILE="+os.DevNull,
		"PATH="+filepath.Dir(terraform)+string(os.PathListSeparator)+os.Getenv("PATH"))
	generate.Stderr = os.Stderr
	return generate.Run()
}
