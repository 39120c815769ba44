package mongo

import (
	"cmp"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"net/url"
	"strings"

	"go.mongodb.org/mongo-driver/v2/mongo/options"
	"golang.org/x/net/proxy"

	"github.com/mongoshard/terraform-provider-mongoshard/internal/plan"
)

// TLS holds PEM text. What is empty stays as the URI has it, but with no
// Key the key is in Certificate, as in the files that mongod and mongosh take.
type TLS struct{ CA, Certificate, Key string }

// Check refuses the settings that can never work, without connecting.
func (s Settings) Check() error {
	return errors.Join(s.applyTransport(options.Client()), s.checkKeyfile())
}

func (s Settings) applyTransport(to *options.ClientOptions) error {
	if s.TLS != nil {
		to.SetTLSConfig(cmp.Or(to.TLSConfig, &tls.Config{}))
		if err := s.TLS.addTo(to.TLSConfig); err != nil {
			return err
		}
	}
	if text := strings.TrimSpace(s.ProxyURL); text != "" {
		dialer, ok := socksDialer(text)
		if !ok {
			return plan.Refuse("proxy_url", "Invalid proxy_url",
				"Write socks5://host:port or socks5://user:password@host:port, with the user and password percent-encoded.")
		}
		to.SetDialer(dialer)
	}
	return nil
}

func (t TLS) addTo(config *tls.Config) error {
	if t.CA != "" {
		config.RootCAs = x509.NewCertPool()
		if !config.RootCAs.AppendCertsFromPEM([]byte(t.CA)) {
			return plan.Refuse("tls", "Invalid ca_pem", `It holds no PEM certificate. Give the text and not its path: ca_pem = file("ca.pem").`)
		}
	}
	if t.Certificate != "" || t.Key != "" {
		pair, err := tls.X509KeyPair([]byte(t.Certificate), []byte(cmp.Or(t.Key, t.Certificate)))
		if err != nil {
			return plan.Refuse("tls", "Invalid cert_pem or key_pem", "Give the PEM text of a certificate and of its unencrypted private key (%s).", err)
		}
		config.Certificates = []tls.Certificate{pair}
	}
	return nil
}

// socksDialer gives no reason for a failure, since the parser's would quote the password.
func socksDialer(text string) (options.ContextDialer, bool) {
	address, err := url.Parse(text)
	// An unescaped /, ? or # would make a host of the password's start, and errors print hosts.
	if err != nil || address.Hostname() == "" || len(address.Path) > 1 || strings.ContainsAny(text, "?#") {
		return nil, false
	}
	dialer, err := proxy.FromURL(address, proxy.Direct)
	withContext, ok := dialer.(options.ContextDialer)
	return withContext, ok && err == nil
}
