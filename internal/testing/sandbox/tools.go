package sandbox

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
)

// pins are the conda-forge builds that the project is tested with, by release series.
var pins = map[string]map[string]string{
	"mongodb":       {"": "8.0.23", "6.0": "6.0.16", "7.0": "7.0.34", "8.0": "8.0.23", "8.3": "8.3.7"},
	"terraform":     {"": "1.15.5", "1.5": "1.5.7", "1.15": "1.15.5"},
	"opentofu":      {"": "1.11.5", "1.9": "1.9.1", "1.11": "1.11.5"},
	"golangci-lint": {"": "2.12.2"},
	"goreleaser":    {"": "2.11.2"},
}

var packageOf = map[string]string{"mongod": "mongodb", "mongos": "mongodb", "tofu": "opentofu"}

// Root is the checkout's top folder.
func Root() string {
	_, file, _, _ := runtime.Caller(0)
	return filepath.Join(filepath.Dir(file), "..", "..", "..")
}

// Server finds mongod or mongos, of the release in MONGODB_VERSION if that is set.
func Server(ctx context.Context, program string) (string, error) {
	return Tool(ctx, program, os.Getenv("MONGODB_VERSION"))
}

// CLIPath finds the CLI that TF_CLI (terraform or tofu) and TF_CLI_VERSION choose.
func CLIPath(ctx context.Context) (string, error) {
	program := os.Getenv("TF_CLI")
	if program == "" && !onPath("terraform") && onPath("tofu") {
		program = "tofu"
	}
	return Tool(ctx, cmp.Or(program, "terraform"), os.Getenv("TF_CLI_VERSION"))
}

func onPath(program string) bool {
	_, err := exec.LookPath(program)
	return err == nil
}

// Tool finds a program on PATH, or else installs it under .tools. If version is
// given, a program on PATH counts only if it is of that release.
func Tool(ctx context.Context, program, version string) (string, error) {
	if path, err := exec.LookPath(program); err == nil && (version == "" || isRelease(ctx, path, version)) {
		return path, nil
	}
	name := cmp.Or(packageOf[program], program)
	version = cmp.Or(pins[name][version], version)
	prefix := filepath.Join(Root(), ".tools", name+"-"+version)
	path := filepath.Join(prefix, "bin", program)
	if _, err := os.Stat(path); err == nil {
		return path, nil
	}
	for _, installer := range []string{"micromamba", "mamba", "conda"} {
		if onPath(installer) {
			return path, install(ctx, installer, prefix, name+"="+version)
		}
	}
	return "", fmt.Errorf("%s %s is not on PATH: install it, or install micromamba, mamba or conda so that it can be fetched from conda-forge", program, version)
}

func isRelease(ctx context.Context, path, version string) bool {
	probe := exec.CommandContext(ctx, path, "--version")
	probe.Env = append(os.Environ(), "CHECKPOINT_DISABLE=1", "TF_CLI_CONFIG_FILE="+os.DevNull)
	output, err := probe.Output()
	first, _, _ := strings.Cut(string(output), "\n")
	return err == nil && strings.Contains(strings.ReplaceAll(first, " v", " ")+".", " "+version+".")
}

func install(ctx context.Context, installer, prefix, spec string) error {
	fmt.Fprintf(os.Stderr, "Installing %s from conda-forge into %s\n", spec, prefix)
	create := exec.CommandContext(ctx, installer, "create", "--yes", "--quiet", "--prefix", prefix, "--override-channels", "--channel", "conda-forge", spec)
	create.Env = append(os.Environ(), "CONDA_PKGS_DIRS="+filepath.Join(filepath.Dir(prefix), "packages"), "CONDA_REGISTER_ENVS=false")
	if output, err := create.CombinedOutput(); err != nil {
		return errors.Join(fmt.Errorf("%s could not install %s: %w\n%s", installer, spec, err, output), os.RemoveAll(prefix))
	}
	return nil
}
