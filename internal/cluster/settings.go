package cluster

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
}

const escapeAdvice = "give credentials as username and password, which need no escaping, or percent-encode them in the uri"

func (s Settings) clientOptions() (*options.ClientOptions, error) {
	uri := strings.TrimSpace(s.URI)
	if uri == "" {
		return nil, errors.New("the provider has no uri: set uri in its block, or MONGODB_URI")
	}
	// The driver would take the rest of such a password for a host, and print it.
	if strings.Count(uri, "@") > 1 {
		return nil, errors.New("the provider's uri has more than one @: " + escapeAdvice)
	}
	// These come before the URI, so that its options win.
	clientOptions := options.Client().
		SetAppName("terraform-provider-mongoshard").
		SetServerSelectionTimeout(reachLimit).
		SetConnectTimeout(reachLimit).
		SetServerMonitoringMode(options.ServerMonitoringModePoll).
		ApplyURI(uri)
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
	return clientOptions, nil
}
