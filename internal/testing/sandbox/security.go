package sandbox

import (
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"os"
	"path/filepath"
	"strconv"

	"go.mongodb.org/mongo-driver/v2/mongo"
	"go.mongodb.org/mongo-driver/v2/mongo/options"
)

// Security is the keyfile and the certificates of a secured cluster, made when it starts.
type Security struct {
	Authority Certificate
	// Client is signed by Authority, and is no cluster member's.
	Client Certificate
	// TLS trusts Authority and presents Client. It is nil if the servers do not encrypt.
	TLS *tls.Config
	// Keyfile is the text of the servers' keyfile.
	Keyfile string

	dir, sharedKey     string
	localhostException bool
}

// newSecurity is nil unless the servers are to be secured.
func newSecurity(dir string, wanted Options) (*Security, error) {
	if !wanted.Secured {
		return nil, nil
	}
	authority, err := NewAuthority()
	if err != nil {
		return nil, err
	}
	// A server takes a certificate of its own unit for that of another member.
	server, serverErr := authority.issue("servers", "localhost")
	client, clientErr := authority.issue("clients", "terraform")
	pair, pairErr := tls.X509KeyPair([]byte(client.PEM), []byte(client.KeyPEM))
	s := &Security{Authority: authority, Client: client, dir: dir, sharedKey: rand.Text(), localhostException: wanted.LocalhostException}
	// openssl breaks a key into lines, which servers ignore.
	s.Keyfile = s.sharedKey[:13] + "\n" + s.sharedKey[13:] + "\n"
	if !wanted.Unencrypted {
		s.TLS = &tls.Config{RootCAs: x509.NewCertPool(), Certificates: []tls.Certificate{pair}}
		s.TLS.RootCAs.AddCert(authority.parsed)
	}
	write := func(name, text string) error { return os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600) }
	return s, errors.Join(serverErr, clientErr, pairErr,
		write("keyfile", s.Keyfile), write("ca.pem", authority.PEM), write("server.pem", server.PEM+server.KeyPEM))
}

func (s *Security) serverArgs() []string {
	if s == nil {
		return nil
	}
	args := []string{"--keyFile", filepath.Join(s.dir, "keyfile"), "--setParameter", "enableLocalhostAuthBypass=" + strconv.FormatBool(s.localhostException)}
	if s.TLS == nil {
		return args
	}
	return append(args, "--tlsMode", "requireTLS", "--tlsCAFile", filepath.Join(s.dir, "ca.pem"), "--tlsCertificateKeyFile", filepath.Join(s.dir, "server.pem"))
}

// connect logs in with the keyfile, as members do, so the cluster has only the users that a test makes.
// Test commands let that user in through admin, as mongos has no local database.
func (s *Security) connect(uri string) (*mongo.Client, error) {
	clientOptions := options.Client().ApplyURI(uri)
	if s != nil {
		clientOptions.SetTLSConfig(s.TLS).SetAuth(options.Credential{Username: "__system", Password: s.sharedKey})
	}
	return mongo.Connect(clientOptions)
}
