package access

import (
	"crypto/hmac"
	"crypto/md5"
	"crypto/sha256"
	"encoding/base64"
	"fmt"
	"maps"
	"slices"

	"github.com/xdg-go/scram"
	"github.com/xdg-go/stringprep"

	"github.com/mongoshard/terraform-provider-mongoshard/internal/plan"
)

const (
	scramSHA1   = "SCRAM-SHA-1"
	scramSHA256 = "SCRAM-SHA-256"
)

// verifier is what the server keeps in place of a password. Salt and StoredKey are in base64.
type verifier struct {
	Iterations int    `bson:"iterationCount"`
	Salt       string `bson:"salt"`
	StoredKey  string `bson:"storedKey"`
}

func (u user) verifiers() map[string]verifier {
	verifiers := make(map[string]verifier)
	for _, mechanism := range []string{scramSHA1, scramSHA256} {
		var stored verifier
		if value, has := u.Credentials[mechanism]; has && value.Unmarshal(&stored) == nil {
			verifiers[mechanism] = stored
		}
	}
	return verifiers
}

// hasPassword does the server's sums itself. Trying to log in would fail under
// the user's authenticationRestrictions, and put failures in the audit log.
func (u user) hasPassword(password string) bool {
	stored, isModern := u.verifiers()[scramSHA256]
	client, err := scram.SHA256.NewClient("-", password, "")
	if !isModern {
		stored = u.verifiers()[scramSHA1]
		client, err = scram.SHA1.NewClientUnprepped("-", fmt.Sprintf("%x", md5.Sum([]byte(u.Name+":mongo:"+password))), "")
	}
	salt, saltErr := base64.StdEncoding.DecodeString(stored.Salt)
	if err != nil || saltErr != nil || len(salt) == 0 {
		return false
	}
	derived, err := client.GetStoredCredentialsWithError(scram.KeyFactors{Salt: string(salt), Iters: stored.Iterations})
	return err == nil && hmac.Equal([]byte(base64.StdEncoding.EncodeToString(derived.StoredKey)), []byte(stored.StoredKey))
}

// passwordRevision is empty for a user with no password. The server tells the salt to anyone who tries to log in.
func (u user) passwordRevision() string {
	verifiers := u.verifiers()
	if len(verifiers) == 0 {
		return ""
	}
	digest := sha256.Sum256([]byte(verifiers[slices.Max(slices.Collect(maps.Keys(verifiers)))].Salt))
	return fmt.Sprintf("%x", digest[:6])
}

// checkPassword gives no reason from the library, which would quote the character.
func checkPassword(attribute, password string) error {
	if prepared, err := stringprep.SASLprep.Prepare(password); err != nil || prepared == "" {
		return plan.Refuse(attribute, "Invalid password", "It is empty, or has a character that SCRAM forbids, such as the line break at the end of a file. trimspace() removes that one.")
	}
	return nil
}
