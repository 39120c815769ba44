package health

import (
	"fmt"
	"maps"
	"slices"
	"strings"
)

// How much a finding matters.
const (
	Error   = "error"
	Warning = "warning"
	// Unchecked means that the rule could not be applied, and says why.
	Unchecked = "unchecked"
)

// Finding is one thing to look into. Its message ends with the remedy.
type Finding struct{ Rule, Severity, Message string }

var rules = []struct {
	name  string
	check func(Survey, *report)
}{
	{"server_down", serverDown},
	{"few_members", fewMembers},
	{"config_servers_on_one_host", configServersOnOneHost},
	{"single_mongos", singleMongos},
	{"mixed_versions", mixedVersions},
	{"partial_reporting_tag", partialReportingTag},
	{"balancer_stopped", balancerStopped},
	{"broken_balancer_settings", brokenBalancerSettings},
	{"paused_collection", pausedCollection},
	{"jumbo_chunks", jumboChunks},
	{"misplaced_chunks", misplacedChunks},
	{"lopsided_data", lopsidedData},
	{"missing_shard_key_index", missingKeyIndex},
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

func (r *report) add(severity, format string, args ...any) {
	r.findings = append(r.findings, Finding{r.rule, severity, fmt.Sprintf(format, args...)})
}

// unchecked notes err, if any, and reports whether there was one.
func (r *report) unchecked(what string, err error) bool {
	if err != nil {
		r.add(Unchecked, "Could not check %s: %s", what, err)
	}
	return err != nil
}

func sortedKeys[V any](m map[string]V) []string { return slices.Sorted(maps.Keys(m)) }

func join(items []string) string { return strings.Join(items, ", ") }
