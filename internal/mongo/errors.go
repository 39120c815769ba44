package mongo

import (
	"errors"
	"regexp"
	"slices"
	"strings"

	"go.mongodb.org/mongo-driver/v2/mongo"
	"go.mongodb.org/mongo-driver/v2/x/mongo/driver"
	"go.mongodb.org/mongo-driver/v2/x/mongo/driver/auth"
	"go.mongodb.org/mongo-driver/v2/x/mongo/driver/topology"
)

// Error codes of the server.
const (
	codeBadValue          = 2
	CodeUnauthorized      = 13
	CodeNamespaceNotFound = 26
	codeNamespaceExists   = 48
	CodeNoPrimary         = 133
	codeReshardInProgress = 338
	CodeNoDefaultsOnShard = 51301
	codeTooFewKeyValues   = 4952606
)

// conflictCodes mean that another operation is in the way, for as long as it takes.
var conflictCodes = []int{
	24,    // LockTimeout
	46,    // LockBusy
	109,   // ConfigurationInProgress
	117,   // ConflictingOperationInProgress
	308,   // CurrentConfigNotCommittedYet
	338,   // ReshardCollectionInProgress
	12586, // BackgroundOperationInProgressForDatabase
	12587, // BackgroundOperationInProgressForNamespace
}

// transientCodes mean an election, a lost connection or stale routing, which soon pass.
var transientCodes = []int{
	6,       // HostUnreachable
	7,       // HostNotFound
	43,      // CursorNotFound
	63,      // StaleShardVersion
	64,      // WriteConcernFailed
	89,      // NetworkTimeout
	91,      // ShutdownInProgress
	112,     // WriteConflict
	133,     // FailedToSatisfyReadPreference
	134,     // ReadConcernMajorityNotAvailableYet
	150,     // StaleEpoch
	175,     // QueryPlanKilled, when an index is dropped or, from 9.0, becomes multikey
	189,     // PrimarySteppedDown
	202,     // NetworkInterfaceExceededTimeLimit
	249,     // StaleDbVersion
	262,     // ExceededTimeLimit
	9001,    // SocketException
	10107,   // NotWritablePrimary
	11600,   // InterruptedAtShutdown
	11602,   // InterruptedDueToReplStateChange
	13388,   // StaleConfig
	13435,   // NotPrimaryNoSecondaryOk
	13436,   // NotPrimaryOrSecondary
	7120202, // movePrimary has taken back a copy that an election cut short
}

// abortCodes are how a migration reports that its recipient gave up, as in an election.
// From any other command they mean a refusal.
var abortCodes = []int{
	96,    // OperationFailed
	125,   // CommandFailed
	11601, // Interrupted
}

// HasCode reports whether the server answered with one of the codes.
func HasCode(err error, codes ...int) bool {
	server, ok := errors.AsType[mongo.ServerError](err)
	return ok && slices.ContainsFunc(codes, server.HasErrorCode)
}

func isFailedLogin(err error) bool {
	_, failed := errors.AsType[*auth.Error](err)
	return failed && !IsTransient(err)
}

func isConflict(err error) bool {
	return HasCode(err, conflictCodes...) || errors.Is(err, errReshardRunning)
}

// IsTransient reports whether the same request may succeed in a moment.
func IsTransient(err error) bool {
	_, noServer := errors.AsType[topology.ServerSelectionError](err)
	// One operation's lost connection also fails those that only waited for the pool.
	var cleared driver.RetryablePoolError
	return noServer || errors.As(err, &cleared) && cleared.Retryable() || mongo.IsNetworkError(err) ||
		HasCode(err, transientCodes...) || isAbortedMove(err) || isStaleChunk(err) || errors.Is(err, errStaleRefusal)
}

func isAbortedMove(err error) bool {
	failed, ok := errors.AsType[*stepError](err)
	return ok && failed.step.Name() == "moveRange" && HasCode(err, abortCodes...)
}

// staleChunk is how 7.0+ and 6.0 word a split or a merge whose chunk was changed meanwhile. It has no code of its own.
var staleChunk = regexp.MustCompile(`Could not meet precondition|chunk operation commit failed`)

func isStaleChunk(err error) bool {
	server, answered := errors.AsType[mongo.ServerError](err)
	return answered && server.HasErrorCode(codeBadValue) && staleChunk.MatchString(server.Error())
}

// IsTimeout reports whether a deadline passed, in the driver or on the server.
func IsTimeout(err error) bool { return mongo.IsTimeout(err) }

// quotedValues match from where a server's error begins to quote a document.
var quotedValues = regexp.MustCompile(`(?s)(dup key|extract geo keys|language override unsupported|for doc):.*|\{ _id: .*`)

// withoutValues is the text of a server's error, less the values of users' documents that it quotes.
func withoutValues(err error) string {
	return strings.Replace(quotedValues.ReplaceAllString(err.Error(), "$1 (values left out)"), "dup key", "duplicate key", 1)
}

// isRefusal reports whether the server answered, and would answer the same again.
func isRefusal(err error) bool {
	_, answered := errors.AsType[mongo.ServerError](err)
	return answered && !IsTransient(err) && !isConflict(err)
}
