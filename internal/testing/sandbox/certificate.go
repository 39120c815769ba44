package sandbox

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/pem"
	"net"
	"time"
)

// Certificate is a short-lived certificate with its private key.
type Certificate struct {
	PEM, KeyPEM string

	parsed *x509.Certificate
	key    *ecdsa.PrivateKey
}

// Subject is the name of the certificate's user in the $external database.
func (c Certificate) Subject() string { return c.parsed.Subject.String() }

// NewAuthority makes a certificate authority that nothing trusts yet.
func NewAuthority() (Certificate, error) {
	return sign(&x509.Certificate{
		Subject:               pkix.Name{CommonName: "sandbox authority"},
		IsCA:                  true,
		BasicConstraintsValid: true,
		KeyUsage:              x509.KeyUsageCertSign,
	}, nil)
}

// issue makes a certificate for a server on loopback, or for a client.
func (c Certificate) issue(unit, name string) (Certificate, error) {
	return sign(&x509.Certificate{
		Subject:     pkix.Name{Organization: []string{"sandbox"}, OrganizationalUnit: []string{unit}, CommonName: name},
		DNSNames:    []string{"localhost"},
		IPAddresses: []net.IP{net.ParseIP(loopback)},
		KeyUsage:    x509.KeyUsageDigitalSignature,
		ExtKeyUsage: []x509.ExtKeyUsage{x509.ExtKeyUsageServerAuth, x509.ExtKeyUsageClientAuth},
	}, &c)
}

// sign has the certificate sign itself if there is no issuer.
func sign(template *x509.Certificate, issuer *Certificate) (Certificate, error) {
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	if err != nil {
		return Certificate{}, err
	}
	if issuer == nil {
		issuer = &Certificate{parsed: template, key: key}
	}
	template.NotBefore, template.NotAfter = time.Now().Add(-time.Hour), time.Now().Add(24*time.Hour)
	signed, err := x509.CreateCertificate(rand.Reader, template, issuer.parsed, key.Public(), issuer.key)
	if err != nil {
		return Certificate{}, err
	}
	encodedKey, err := x509.MarshalPKCS8PrivateKey(key)
	if err != nil {
		return Certificate{}, err
	}
	parsed, err := x509.ParseCertificate(signed)
	return Certificate{PEM: pemText("CERTIFICATE", signed), KeyPEM: pemText("PRIVATE KEY", encodedKey), parsed: parsed, key: key}, err
}

func pemText(kind string, der []byte) string {
	return string(pem.EncodeToMemory(&pem.Block{Type: kind, Bytes: der}))
}
