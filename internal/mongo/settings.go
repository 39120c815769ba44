package mongo

import (
	"cmp"
	"errors"
	"fmt"
	"strings"
	"time"

	"go.mongodb.org/mongo-driver/v2/mongo/options"
	"go.mongodb.org/mongo-driver/v2/mongo/readpref"
)

const reachLimit = 5 * time.Second

// Settings say how to connect. Username and Password take the place of the URI's.
type Settings struct {
	URI      string
	Username string
	Password string
	// TLS is nil to leave encryption to the URI.
	TLS *TLS
	// ShardLogin is nil to log in to shards as to mongos.
	ShardLogin *Login
	ProxyURL   string
}

// Login is a user of the admin database.
type Login struct{ Username, Password string }

const escapeAdvice = "give credentials as username and password, which need no escaping, or percent-encode them in the uri"

func baseOptions() *options.ClientOptions {
	return options.Client().
		SetAppName("terraform-provider-mongoshard").
		SetServerSelectionTimeout(reachLimit).
		SetConnectTimeout(reachLimit).
		SetServerMonitoringMode(options.ServerMonitoringModePoll)
}

func (s Settings) clientOptions() (*options.ClientOptions, error) {
	uri := strings.TrimSpace(s.URI)
	if uri == "" {
		return nil, errors.New("the provider has no uri: set uri in its block, or MONGODB_URI")
	}
	// The driver would take the rest of such a password for a host, and print it.
	if strings.Count(uri, "@") > 1 {
		return nil, errors.New("the provider's uri has more than one @: " + escapeAdvice)
	}
	// The URI comes last, so that its options win.
	clientOptions := baseOptions().ApplyURI(s.withStandInUser(uri))
	if err := clientOptions.Validate(); err != nil {
		return nil, fmt.Errorf("the provider's uri cannot be used (%w): check its form, and %s", err, escapeAdvice)
	}
	// A plan made from a lagging secondary would be wrong.
	clientOptions.SetReadPreference(readpref.Primary())

	if s.Username != "" || s.Password != "" {
		credential := cmp.Or(clientOptions.Auth, &options.Credential{})
		credential.Username = cmp.Or(s.Username, credential.Username)
		credential.Password = cmp.Or(s.Password, credential.Password)
		credential.PasswordSet = credential.Password != ""
		clientOptions.SetAuth(*credential)
	}
	return clientOptions, s.applyTransport(clientOptions)
}

// withStandInUser gives the URI a user for the real one to replace. With none,
// the driver would drop authSource and refuse most values of authMechanism.
func (s Settings) withStandInUser(uri string) string {
	switch {
	case s.Username == "" || strings.Contains(uri, "@"):
		return uri
	case s.Password == "":
		return strings.Replace(uri, "://", "://-@", 1)
	}
	return strings.Replace(uri, "://", "://-:-@", 1)
}

// optionsFor reaches other hosts in the way that main reaches its own, without
// logging in. Copying main would bring along options that fit only its hosts.
func optionsFor(main *options.ClientOptions, hosts ...string) *options.ClientOptions {
	derived := baseOptions().SetHosts(hosts)
	derived.AppName, derived.Compressors, derived.Dialer = main.AppName, main.Compressors, main.Dialer
	derived.ConnectTimeout, derived.ServerSelectionTimeout = main.ConnectTimeout, main.ServerSelectionTimeout
	derived.TLSConfig, derived.DisableOCSPEndpointCheck = main.TLSConfig, main.DisableOCSPEndpointCheck
	derived.DisableCertificateRevocationCheck = main.DisableCertificateRevocationCheck
	return derived
}
