package acctest

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"log"
	"net"
	"sync"
	"testing"

	"github.com/armon/go-socks5"
)

// Proxy is a SOCKS5 server on loopback that leads only to loopback.
type Proxy struct {
	// Address is its host:port.
	Address string

	mutex   sync.Mutex
	reached map[string]bool
	inspect func(target string, sent []byte)
}

// StartProxy runs a proxy that demands the given login, until the test ends.
func StartProxy(t testing.TB, user, password string) *Proxy {
	t.Helper()
	listener, err := new(net.ListenConfig).Listen(t.Context(), "tcp", "127.0.0.1:0")
	Must(t, err)
	t.Cleanup(func() { Must(t, listener.Close()) })
	p := &Proxy{Address: listener.Addr().String(), reached: make(map[string]bool)}
	server, err := socks5.New(&socks5.Config{Credentials: socks5.StaticCredentials{user: password}, Dial: p.dial, Logger: log.New(io.Discard, "", 0)})
	Must(t, err)
	go func() { _ = server.Serve(listener) }() // It ends when the listener closes.
	return p
}

// Reached reports whether any connection went to the host.
func (p *Proxy) Reached(host string) bool {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	return p.reached[host]
}

// Hold keeps back the first unencrypted request to host that names the command, until it is released.
func (p *Proxy) Hold(host, command string) (held <-chan struct{}, release func()) {
	arrived, released := make(chan struct{}), make(chan struct{})
	wait := sync.OnceFunc(func() {
		close(arrived)
		<-released
	})
	p.mutex.Lock()
	defer p.mutex.Unlock()
	p.inspect = func(target string, sent []byte) {
		if target == host && bytes.Contains(sent, []byte(command)) {
			wait()
		}
	}
	return arrived, func() { close(released) }
}

func (p *Proxy) dial(ctx context.Context, network, target string) (net.Conn, error) {
	if host, _, _ := net.SplitHostPort(target); !net.ParseIP(host).IsLoopback() {
		return nil, fmt.Errorf("%s is not on loopback", target)
	}
	connection, err := new(net.Dialer).DialContext(ctx, network, target)
	p.mutex.Lock()
	defer p.mutex.Unlock()
	p.reached[target] = true
	if err != nil || p.inspect == nil {
		return connection, err
	}
	return inspected{connection, p.inspect}, nil
}

type inspected struct {
	net.Conn
	inspect func(target string, sent []byte)
}

func (c inspected) Write(sent []byte) (int, error) {
	c.inspect(c.RemoteAddr().String(), sent)
	return c.Conn.Write(sent)
}
