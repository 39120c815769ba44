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
	// Keyfile is the contents of the servers' keyfile. It is only for servers that have no user yet.
	Keyfile  string
	ProxyURL string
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
	if login := s.ShardLogin; login != nil && (login.Username == "" || login.Password == "") {
		return nil, errors.New("the provider's shard_auth needs both a username and a password: set them in its block, or MONGODB_SHARD_USERNAME and MONGODB_SHARD_PASSWORD")
	}
	// The URI comes last, so that its options win.
	clientOptions := baseOptions().ApplyURI(s.withStandInLogin(uri))
	if err := clientOptions.Validate(); err != nil {
		return nil, fmt.Errorf("the provider's uri cannot be used (%w): check its form, and %s", err, escapeAdvice)
	}
	// A plan made from a lagging secondary would be wrong.
	clientOptions.SetReadPreference(readpref.Primary())
	// timeoutMS would reach the server as maxTimeMS, and end an index build or a move. Resources have their own limits.
	clientOptions.Timeout = nil

	if s.Username != "" || s.Password != "" {
		credential := cmp.Or(clientOptions.Auth, &options.Credential{})
		credential.Username = cmp.Or(s.Username, credential.Username)
		credential.Password = cmp.Or(s.Password, credential.Password)
		credential.PasswordSet = credential.Password != ""
		clientOptions.SetAuth(*credential)
	}
	return clientOptions, s.applyTransport(clientOptions)
}

// withStandInLogin gives the URI a user and a password for the real ones to replace.
// Without them, the driver would drop authSource and refuse most values of authMechanism.
func (s Settings) withStandInLogin(uri string) string {
	scheme, rest, _ := strings.Cut(uri, "://")
	login, hosts, hasLogin := strings.Cut(rest, "@")
	if !hasLogin {
		if s.Username == "" {
			return uri
		}
		login, hosts = "-", rest
	}
	if user, password, _ := strings.Cut(login, ":"); password == "" && s.Password != "" {
		login = user + ":-"
	}
	return scheme + "://" + login + "@" + hosts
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
