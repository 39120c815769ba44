package sandbox

import (
	"context"
	"fmt"
	"math/rand/v2"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"sync"
	"time"

	"github.com/cenkalti/backoff/v5"
)

const (
	loopback   = "127.0.0.1"
	startLimit = 90 * time.Second
)

// Process is one mongod or mongos.
type Process struct {
	// Host is its address, as host:port.
	Host string

	path, log string
	args      []string
	command   *exec.Cmd
	exited    chan struct{}
}

func newProcess(ctx context.Context, program, dir string, args ...string) (*Process, error) {
	path, err := Server(ctx, program)
	if err != nil {
		return nil, err
	}
	port, log := freePort(ctx), filepath.Join(dir, program+".log")
	args = append(args, "--bind_ip", loopback, "--port", port, "--nounixsocket", "--logpath", log, "--logappend",
		"--setParameter", "diagnosticDataCollectionEnabled=false", "--setParameter", "enableTestCommands=1")
	// This switches on a later release's feature, as a stand-in for that release.
	if parameter := os.Getenv("MONGODB_PARAMETER"); parameter != "" {
		args = append(args, "--setParameter", parameter)
	}
	return &Process{Host: net.JoinHostPort(loopback, port), path: path, log: log, args: args}, os.MkdirAll(dir, 0o750)
}

// URI reaches this one server, whatever its place in a replica set.
func (p *Process) URI() string { return "mongodb://" + p.Host + "/?directConnection=true" }

// ClosedPort is a loopback address on which nothing listens.
func ClosedPort(ctx context.Context) string { return net.JoinHostPort(loopback, freePort(ctx)) }

// reserved keeps each port's UDP twin open, so that no other test process picks a port whose server is down.
var reserved sync.Map

// freePort picks below the ephemeral range, where no outgoing connection can take it first.
func freePort(ctx context.Context) string {
	ctx = context.WithoutCancel(ctx)
	for {
		port := strconv.Itoa(10000 + rand.IntN(17000))
		twin, err := new(net.ListenConfig).ListenPacket(ctx, "udp", net.JoinHostPort(loopback, port))
		if err != nil {
			continue
		}
		reserved.Store(port, twin)
		if listener, err := new(net.ListenConfig).Listen(ctx, "tcp", net.JoinHostPort(loopback, port)); err == nil && listener.Close() == nil {
			return port
		}
	}
}

func (p *Process) launch(ctx context.Context) error {
	// The process outlives ctx: Kill ends it.
	command, exited := exec.CommandContext(context.WithoutCancel(ctx), p.path, p.args...), make(chan struct{})
	command.SysProcAttr = endWithParent()
	if err := command.Start(); err != nil {
		return err
	}
	p.command, p.exited = command, exited
	go func() {
		_ = command.Wait() // A kill is the usual way out.
		close(exited)
	}()
	return nil
}

// Start runs the process, again if it was killed, and waits until it listens.
func (p *Process) Start(ctx context.Context) error {
	if err := p.launch(ctx); err != nil {
		return err
	}
	return poll(ctx, func() error {
		select {
		case <-p.exited:
			return backoff.Permanent(fmt.Errorf("%s exited at start (%s); see %s", p.path, p.command.ProcessState, p.log))
		default:
		}
		connection, err := new(net.Dialer).DialContext(ctx, "tcp", p.Host)
		if err != nil {
			return err
		}
		return connection.Close()
	})
}

// RestartAs runs another release of the program in the process's place.
func (p *Process) RestartAs(ctx context.Context, version string) (err error) {
	p.Kill()
	if p.path, err = Tool(ctx, filepath.Base(p.path), version); err != nil {
		return err
	}
	return p.Start(ctx)
}

// AsStandalone runs a mongod without its --replSet for the time of use, and then with it again.
func (p *Process) AsStandalone(ctx context.Context, use func()) error {
	p.Kill()
	alone, at := *p, slices.Index(p.args, "--replSet")
	alone.args = slices.Concat(p.args[:at], p.args[at+2:])
	if err := alone.Start(ctx); err != nil {
		return err
	}
	use()
	alone.Kill()
	return p.Start(ctx)
}

// Kill ends the process at once.
func (p *Process) Kill() {
	if p != nil && p.command != nil {
		_ = p.command.Process.Kill() // It may have ended already.
		<-p.exited
	}
}

// poll repeats try until it succeeds.
func poll(ctx context.Context, try func() error) error {
	_, err := backoff.Retry(ctx, func() (struct{}, error) { return struct{}{}, try() },
		backoff.WithBackOff(backoff.NewConstantBackOff(50*time.Millisecond)), backoff.WithMaxElapsedTime(startLimit))
	return err
}
