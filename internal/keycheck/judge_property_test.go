package keycheck

import (
	"maps"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func anySubject() *rapid.Generator[Subject] {
	fields := strings.Fields(strings.ReplaceAll(strings.Join(slices.Sorted(maps.Values(keysByOutcome)), " "), ",", " "))
	return rapid.Map(rapid.SliceOfN(rapid.SampledFrom(fields), 1, 3), func(key []string) Subject { return subjectOf(strings.Join(key, " ")) })
}

func TestASuggestedKeyIsNeverRejected(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		subject := anySubject().Draw(t, "subject")
		for _, key := range Judge(subject).SuggestedKeys() {
			subject.Spec.Key = key
			if report := Judge(subject); report.Rejected() {
				t.Fatalf("%s is %s", key, report.Verdict)
			}
		}
	})
}

func TestAWaiverRemovesItsRuleAndNoOther(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		subject, rule := anySubject().Draw(t, "subject"), rapid.SampledFrom(Waivable).Draw(t, "rule")
		others := slices.DeleteFunc(Judge(subject).Findings, func(f Finding) bool { return f.Rule == rule })
		subject.Declared.Accept = map[Rule]string{rule: "intended"}
		if got := summary(Judge(subject).Findings); got != summary(others) {
			t.Fatalf("got %q, want %q", got, summary(others))
		}
	})
}

func TestAWordInsideAnotherMeansNothing(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		word := rapid.SampledFrom(slices.Concat(instants, periods, counters, flags, slices.Sorted(maps.Keys(choices)))).Draw(t, "word")
		name := rapid.StringMatching(`[qxz]{1,3}`).Draw(t, "front") + word
		if h := hintOf(name); h.meaning != meansNothing {
			t.Fatalf("%s gives %+v", name, h)
		}
	})
}
