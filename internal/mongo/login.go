package mongo

import (
	"cmp"
	"crypto/x509/pkix"
	"encoding/asn1"
	"regexp"
	"strings"

	"go.mongodb.org/mongo-driver/v2/mongo/options"

	"github.com/mongoshard/terraform-provider-mongoshard/internal/catalog"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/plan"
)

// credential is nil for no login.
func (c *Client) credential(access catalog.Access) *options.Credential {
	switch login := c.settings.ShardLogin; {
	case access == catalog.NoLogin:
		return nil
	case access == catalog.Keyfile:
		return &options.Credential{AuthMechanism: "SCRAM-SHA-256", AuthSource: "local", Username: "__system", Password: c.settings.sharedKey()}
	case access == catalog.ShardLogin && login != nil:
		return &options.Credential{Username: login.Username, Password: login.Password}
	}
	return c.options.Auth
}

// Login is the user that the provider logs in as. It is nil if the provider has none.
func (c *Client) Login(access catalog.Access) *catalog.Login {
	if c.configure() != nil || c.credential(access) == nil {
		return nil
	}
	credential := c.credential(access)
	if mechanism := strings.ToUpper(credential.AuthMechanism); mechanism == "" || strings.HasPrefix(mechanism, "SCRAM") {
		return &catalog.Login{Database: cmp.Or(credential.AuthSource, "admin"), Name: credential.Username, Password: credential.Password}
	}
	return &catalog.Login{Database: catalog.ExternalDatabase, Name: cmp.Or(credential.Username, c.certificateSubject())}
}

// certificateSubject keeps the certificate's own order of names, as the server does.
func (c *Client) certificateSubject() string {
	var names pkix.RDNSequence
	if config := c.options.TLSConfig; config != nil && len(config.Certificates) > 0 && config.Certificates[0].Leaf != nil {
		_, _ = asn1.Unmarshal(config.Certificates[0].Leaf.RawSubject, &names) // It has been parsed before.
	}
	return names.String()
}

var keyPattern = regexp.MustCompile(`^[A-Za-z0-9+/=]{6,}$`)

// sharedKey is the keyfile as servers read it: without white space and, of a YAML list, the first key.
func (s Settings) sharedKey() string {
	first, _, _ := strings.Cut(strings.TrimLeft(strings.Join(strings.Fields(s.Keyfile), ""), "-"), "-")
	return strings.Trim(first, `"'`)
}

func (s Settings) checkKeyfile() error {
	if s.Keyfile == "" || keyPattern.MatchString(s.sharedKey()) {
		return nil
	}
	return plan.Refuse("keyfile", "Invalid keyfile", `A key is six or more base64 characters. Give the file's contents and not its path: keyfile = file("mongodb.key").`)
}
