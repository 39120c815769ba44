package sandbox

import (
	"context"
	"encoding/binary"
	"io"
	"net"
	"slices"
	"sync"

	"go.mongodb.org/mongo-driver/v2/bson"
	"go.mongodb.org/mongo-driver/v2/x/mongo/driver/wiremessage"
)

// Request is a command on its way to a server.
type Request struct {
	Host string
	Name string
	Body bson.Raw
}

// Tap relays connections to real servers, and notes the commands that pass.
type Tap struct {
	mutex       sync.Mutex
	requests    []Request
	connections int
	gate        func(Request) bool
}

// Listen gives a loopback address that leads to host, until ctx ends.
func (t *Tap) Listen(ctx context.Context, host string) (string, error) {
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", net.JoinHostPort(loopback, "0"))
	if err != nil {
		return "", err
	}
	context.AfterFunc(ctx, func() { _ = listener.Close() })
	go func() {
		for client, err := listener.Accept(); err == nil; client, err = listener.Accept() {
			go t.relay(ctx, client, host)
		}
	}()
	return listener.Addr().String(), nil
}

// SetGate has each request wait for gate. If that returns false, the request
// is not delivered and its connection drops. Nil removes the gate.
func (t *Tap) SetGate(gate func(Request) bool) {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	t.gate = gate
}

// Take returns what passed since it was last called.
func (t *Tap) Take() (requests []Request, connections int) {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	requests, connections = t.requests, t.connections
	t.requests, t.connections = nil, 0
	return requests, connections
}

func (t *Tap) relay(ctx context.Context, client net.Conn, host string) {
	defer func() { _ = client.Close() }()
	server, err := new(net.Dialer).DialContext(ctx, "tcp", host)
	if err != nil {
		return
	}
	defer func() { _ = server.Close() }()
	t.mutex.Lock()
	t.connections++
	t.mutex.Unlock()
	go func() {
		_, _ = io.Copy(client, server) // Either side may hang up.
		_ = client.Close()
	}()
	for {
		message, err := readMessage(client)
		if err != nil || !t.admit(host, message) {
			return
		}
		if _, err := server.Write(message); err != nil {
			return
		}
	}
}

func readMessage(from io.Reader) ([]byte, error) {
	length := make([]byte, 4)
	if _, err := io.ReadFull(from, length); err != nil {
		return nil, err
	}
	message := make([]byte, max(int(binary.LittleEndian.Uint32(length)), len(length)))
	copy(message, length)
	_, err := io.ReadFull(from, message[len(length):])
	return message, err
}

func (t *Tap) admit(host string, message []byte) bool {
	_, _, _, opcode, rest, _ := wiremessage.ReadHeader(message)
	if opcode != wiremessage.OpMsg {
		return true
	}
	_, rest, _ = wiremessage.ReadMsgFlags(rest)
	_, rest, _ = wiremessage.ReadMsgSectionType(rest)
	body, _, _ := wiremessage.ReadMsgSectionSingleDocument(rest)
	request := Request{Host: host, Name: body.Index(0).Key(), Body: bson.Raw(body)}
	if slices.Contains([]string{"hello", "isMaster", "ismaster", "endSessions"}, request.Name) {
		return true
	}
	t.mutex.Lock()
	gate := t.gate
	t.mutex.Unlock()
	if gate != nil && !gate(request) {
		return false
	}
	t.mutex.Lock()
	defer t.mutex.Unlock()
	t.requests = append(t.requests, request)
	return true
}
