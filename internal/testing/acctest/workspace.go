package acctest

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"sync/atomic"
	"syscall"

	"github.com/mongoshard/terraform-provider-mongoshard/internal/testing/sandbox"
)

const requirements = `terraform {
  required_providers {
    mongoshard = { source = "mongoshard/mongoshard" }
  }
}
`

// Workspace drives the real CLI and provider binary, for what
// terraform-plugin-testing cannot show: warnings, commands sent, and kills.
type Workspace struct {
	Dir string
	// Env is added to the CLI's environment. It starts with MONGODB_URI.
	Env []string
	// Tap carries the provider's traffic to mongos, and URI leads through it.
	Tap *sandbox.Tap
	URI string

	cli     *sandbox.CLI
	cluster *Cluster
}

// Workspace makes an initialised folder with no resources.
func (c *Cluster) Workspace() *Workspace {
	c.t.Helper()
	return c.WorkspaceFor(CLI(c.t))
}

// WorkspaceFor is Workspace with another build of the provider.
func (c *Cluster) WorkspaceFor(cli *sandbox.CLI) *Workspace {
	c.t.Helper()
	w := &Workspace{Dir: c.t.TempDir(), Tap: new(sandbox.Tap), cli: cli, cluster: c}
	if c.Cluster != nil {
		address, err := w.Tap.Listen(c.t.Context(), c.Router.Host)
		Must(c.t, err)
		w.URI = "mongodb://" + address
		w.Env = []string{"MONGODB_URI=" + w.URI}
	}
	w.WriteFile("versions.tf", requirements)
	w.Run("init")
	return w
}

// TapMembers has the tap carry the traffic to replica sets too. Members are
// reached under their own names, so it takes a proxy, and with it the provider block.
func (w *Workspace) TapMembers() *Workspace {
	w.cluster.t.Helper()
	proxy := startProxy(w.cluster.t, "tap", "tap", func(host string) (string, error) { return w.Tap.Listen(w.cluster.t.Context(), host) })
	w.WriteFile("provider.tf", fmt.Sprintf("provider \"mongoshard\" {\n  proxy_url = \"socks5://tap:tap@%s\"\n}\n", proxy.Address))
	return w
}

// WriteFile puts a file in the workspace.
func (w *Workspace) WriteFile(name, text string) {
	w.cluster.t.Helper()
	Must(w.cluster.t, os.WriteFile(filepath.Join(w.Dir, name), []byte(w.cluster.Expand(text)), 0o600))
}

// ReadFile gives a file of the workspace.
func (w *Workspace) ReadFile(name string) Output {
	w.cluster.t.Helper()
	text, err := os.ReadFile(filepath.Join(w.Dir, name))
	Must(w.cluster.t, err)
	return Output{string(text), w.cluster}
}

// Write replaces the configuration.
func (w *Workspace) Write(config string) *Workspace {
	w.cluster.t.Helper()
	w.WriteFile("main.tf", config)
	return w
}

// Command prepares one run of the CLI, in a process group of its own.
func (w *Workspace) Command(args ...string) *exec.Cmd {
	w.cluster.t.Helper()
	expanded := make([]string, len(args))
	for i, arg := range args {
		expanded[i] = w.cluster.Expand(arg)
	}
	command := w.cli.Command(w.cluster.t.Context(), w.Dir, append([]string{"TF_CLI_ARGS=-no-color"}, w.Env...), expanded...)
	command.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	return command
}

// Try runs the CLI.
func (w *Workspace) Try(args ...string) (Output, error) {
	w.cluster.t.Helper()
	text, err := w.Command(args...).CombinedOutput()
	return Output{string(text), w.cluster}, err
}

// Run runs the CLI, which must succeed.
func (w *Workspace) Run(args ...string) Output {
	w.cluster.t.Helper()
	output, err := w.Try(args...)
	if err != nil {
		w.cluster.t.Fatalf("%v: %v\n%s", args, err, output.Text)
	}
	return output
}

// Fail runs the CLI, which must fail without writing to the cluster.
func (w *Workspace) Fail(args ...string) Output {
	w.cluster.t.Helper()
	w.Writes()
	output, err := w.Try(args...)
	if writes := w.Writes(); err == nil || len(writes) > 0 {
		w.cluster.t.Fatalf("%v should fail before any write, but ended with error %v and sent %v:\n%s", args, err, writes, output.Text)
	}
	return output
}

// Apply applies a configuration, and checks that the next plan is empty.
func (w *Workspace) Apply(config string) Output {
	w.cluster.t.Helper()
	output := w.Write(config).Run("apply", "-auto-approve")
	w.Settled()
	return output
}

// Settled checks that a plan has no changes and no warnings.
func (w *Workspace) Settled() {
	w.cluster.t.Helper()
	w.Run("plan", "-detailed-exitcode").Lacks("Warning:")
}

// Destroy destroys everything.
func (w *Workspace) Destroy() Output {
	w.cluster.t.Helper()
	return w.Run("destroy", "-auto-approve")
}

var reads = []string{
	"aggregate", "analyzeShardKey", "balancerCollectionStatus", "balancerStatus", "buildInfo", "checkMetadataConsistency", "connPoolStats", "count", "dataSize", "dbStats", "distinct", "find", "getMore",
	"collStats", "getDefaultRWConcern", "getLog", "getShardMap", "killCursors", "listCollections", "listDatabases", "listIndexes", "listShards",
	"connectionStatus", "getClusterParameter", "getCmdLineOpts", "getParameter", "rolesInfo", "serverStatus", "usersInfo",
	"ping", "replSetGetConfig", "replSetGetStatus", "saslContinue", "saslStart",
}

// IsWrite reports whether a request can change the cluster.
func IsWrite(request sandbox.Request) bool { return !slices.Contains(reads, request.Name) }

// Writes names the commands that could change the cluster, since it was last called.
func (w *Workspace) Writes() []string {
	requests, _ := w.Tap.Take()
	var names []string
	for _, request := range requests {
		if IsWrite(request) {
			names = append(names, request.Name)
		}
	}
	return names
}

// Interrupt runs the CLI and signals it, provider and all, in place of
// delivering the first request that at picks. It reports whether that came.
func (w *Workspace) Interrupt(signal syscall.Signal, at func(sandbox.Request) bool, args ...string) (Output, bool) {
	w.cluster.t.Helper()
	var text bytes.Buffer
	command, started := w.Command(args...), make(chan struct{})
	command.Stdout, command.Stderr = &text, &text
	var signalled atomic.Bool
	w.Tap.SetGate(func(request sandbox.Request) bool {
		<-started
		if !signalled.Load() && at(request) && signalled.CompareAndSwap(false, true) {
			_ = syscall.Kill(-command.Process.Pid, signal) // The run may just have ended.
		}
		return !signalled.Load()
	})
	defer w.Tap.SetGate(nil)
	Must(w.cluster.t, command.Start())
	close(started)
	if err := command.Wait(); err != nil && !signalled.Load() {
		w.cluster.t.Fatalf("%v: %v\n%s", args, err, &text)
	}
	return Output{text.String(), w.cluster}, signalled.Load()
}

// AfterWrites picks the write that follows the first n.
func AfterWrites(n int) func(sandbox.Request) bool {
	var seen atomic.Int64
	return func(request sandbox.Request) bool { return IsWrite(request) && seen.Add(1) > int64(n) }
}
