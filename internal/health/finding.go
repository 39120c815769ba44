package health

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/mongoshard/terraform-provider-mongoshard/internal/keyspace"
)

// Severity says how soon to act.
type Severity string

// The severities.
const (
	// Error means that harm is being done, or that work is stuck, until someone acts.
	Error   Severity = "error"
	Warning Severity = "warning"
	// Unchecked means that the rule could not be applied, and says why.
	Unchecked Severity = "unchecked"
)

// Severities are in order, the worst first.
var Severities = []Severity{Error, Warning, Unchecked}

// Finding is one thing to look into.
type Finding struct {
	Rule     string
	Severity Severity
	// Collection or Shard is set if the finding is about one.
	Collection, Shard string
	// Message ends with the remedy.
	Message string
}

var rules = []struct {
	name  string
	check func(Survey, *report)
}{
	{"server_down", serverDown},
	{"locked_shard", lockedShard},
	{"few_members", fewMembers},
	{"config_servers_on_one_host", configServersOnOneHost},
	{"single_mongos", singleMongos},
	{"mixed_versions", mixedVersions},
	{"fcv_behind", fcvBehind},
	{"partial_reporting_tag", partialReportingTag},
	{"balancer_stopped", balancerStopped},
	{"broken_balancer_settings", brokenBalancerSettings},
	{"interrupted_apply", unfinishedSwaps},
	{"interrupted_apply", unfinishedIndexChanges},
	{"unfinished_drain", unfinishedDrain},
	{"paused_collection", pausedCollection},
	{"jumbo_chunks", jumboChunks},
	{"misplaced_chunks", misplacedChunks},
	{"unzoned_documents", unzonedDocuments},
	{"unused_ranges", unusedRanges},
	{"lopsided_data", lopsidedData},
	{"large_unsharded_collection", largeUnsharded},
	{"hot_shard_key", hotShardKey},
	{"missing_shard_key_index", missingKeyIndex},
	{"inconsistent_index", inconsistentIndex},
	{"inconsistent_metadata", inconsistentMetadata},
	{"reclaimable_space", reclaimableSpace},
}

// Findings applies every rule. The same survey gives the same findings in the same order.
func Findings(survey Survey) []Finding {
	var found report
	for _, rule := range rules {
		found.rule = rule.name
		rule.check(survey, &found)
	}
	return found.findings
}

type report struct {
	rule     string
	findings []Finding
}

func (r *report) add(severity Severity, format string, args ...any) *Finding {
	r.findings = append(r.findings, Finding{Rule: r.rule, Severity: severity, Message: fmt.Sprintf(format, args...)})
	return &r.findings[len(r.findings)-1]
}

func (r *report) on(collection keyspace.Namespace, severity Severity, format string, args ...any) {
	r.add(severity, format, args...).Collection = collection.String()
}

func (r *report) about(shard string, severity Severity, format string, args ...any) {
	r.add(severity, format, args...).Shard = shard
}

// unchecked notes err, if any, and reports whether there was one.
func (r *report) unchecked(what string, err error) bool {
	if err != nil {
		r.add(Unchecked, "Could not check %s: %s", what, err)
	}
	return err != nil
}

func sortedKeys[V any](m map[string]V) []string { return slices.Sorted(maps.Keys(m)) }

func sortedNamespaces[V any](m ByCollection[V]) []keyspace.Namespace {
	return slices.SortedFunc(maps.Keys(m), keyspace.Namespace.Compare)
}

func join(items []string) string { return strings.Join(items, ", ") }
