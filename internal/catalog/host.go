package catalog

import (
	"errors"
	"regexp"
	"strconv"
	"strings"
)

const defaultPort = "27017"

var hostPattern = regexp.MustCompile(`^([a-z0-9._-]+|\[[0-9a-f:.]+\])(?::([0-9]+))?$`)

// CanonicalHost is the one spelling of a member's address: lower case, with its
// port. Text that is no address comes back as it is, with an error.
func CanonicalHost(text string) (string, error) {
	parts := hostPattern.FindStringSubmatch(strings.ToLower(strings.TrimSpace(text)))
	if parts == nil {
		return text, errors.New(`write one host with no scheme, such as "db3.example.com:27017" or "[::1]:27017"`)
	}
	if parts[2] == "" {
		return parts[1] + ":" + defaultPort, nil
	}
	port, err := strconv.ParseUint(parts[2], 10, 16)
	if err != nil || port == 0 {
		return text, errors.New("the port must be from 1 to 65535")
	}
	return parts[1] + ":" + strconv.FormatUint(port, 10), nil
}

// SameHost reports whether two spellings name one member.
func SameHost(a, b string) bool {
	a, _ = CanonicalHost(a)
	b, _ = CanonicalHost(b)
	return a == b
}
