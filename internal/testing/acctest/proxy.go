package acctest

import (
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

	route   func(host string) (address string, err error)
	reached sync.Map
}

// StartProxy runs a proxy that demands the given login, until the test ends.
func StartProxy(t testing.TB, user, password string) *Proxy {
	t.Helper()
	return startProxy(t, user, password, func(host string) (string, error) { return host, nil })
}

func startProxy(t testing.TB, user, password string, route func(string) (string, error)) *Proxy {
	t.Helper()
	listener, err := new(net.ListenConfig).Listen(t.Context(), "tcp", "127.0.0.1:0")
	Must(t, err)
	t.Cleanup(func() { Must(t, listener.Close()) })
	p := &Proxy{Address: listener.Addr().String(), route: route}
	server, err := socks5.New(&socks5.Config{Credentials: socks5.StaticCredentials{user: password}, Dial: p.dial, Logger: log.New(io.Discard, "", 0)})
	Must(t, err)
	go func() { _ = server.Serve(listener) }() // It ends when the listener closes.
	return p
}

// Reached reports whether any connection went to the host.
func (p *Proxy) Reached(host string) bool {
	_, reached := p.reached.Load(host)
	return reached
}

func (p *Proxy) dial(ctx context.Context, network, target string) (net.Conn, error) {
	if host, _, _ := net.SplitHostPort(target); !net.ParseIP(host).IsLoopback() {
		return nil, fmt.Errorf("%s is not on loopback", target)
	}
	p.reached.Store(target, true)
	// A tap would accept the connection even if nothing listens behind it.
	probe, err := new(net.Dialer).DialContext(ctx, network, target)
	if err != nil {
		return nil, err
	}
	_ = probe.Close()
	address, err := p.route(target)
	if err != nil {
		return nil, err
	}
	return new(net.Dialer).DialContext(ctx, network, address)
}
