package balancer

import (
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/mongoshard/terraform-provider-mongoshard/internal/catalog"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/plan"
)

func TestPlanBalancer(t *testing.T) {
	night := catalog.BalancerSettings{Window: []catalog.Window{{Start: "1:00", Stop: "5:00"}}}
	stored := catalog.BalancerSettings{Window: []catalog.Window{{Start: "01:00", Stop: "05:00"}}}
	for name, c := range map[string]struct {
		wanted balancerSpec
		now    catalog.BalancerState
		want   []string
	}{
		"another spelling":       {balancerSpec{BalancerSettings: night}, catalog.BalancerState{BalancerSettings: stored}, nil},
		"a switch is left alone": {balancerSpec{}, catalog.BalancerState{Stopped: true}, nil},
		"destroy":                {balancerSpec{}, catalog.BalancerState{BalancerSettings: stored}, []string{`"$unset":{"activeWindow":true}`}},
		"settings before a start": {
			balancerSpec{BalancerSettings: night, Enabled: new(true)}, catalog.BalancerState{Stopped: true},
			[]string{`"start":"01:00"`, "balancerStart"},
		},
		"a stop keeps the auto-merger on": {
			balancerSpec{Enabled: new(false)}, catalog.BalancerState{HasAutoMerger: true},
			[]string{"balancerStop", `"$set":{"enabled":true}`},
		},
		"a start keeps it off": {
			balancerSpec{Enabled: new(true)}, catalog.BalancerState{Stopped: true, HasAutoMerger: true, AutoMergeOff: true},
			[]string{`"mode":"full"`},
		},
		"a stop waits for the round": {balancerSpec{Enabled: new(false)}, catalog.BalancerState{Stopped: true, InRound: true}, []string{"balancerStatus"}},
		"an unreadable setting": {
			balancerSpec{}, catalog.BalancerState{Unreadable: map[string]bool{catalog.ThrottleField: true}},
			[]string{`"$unset":{"_secondaryThrottle":true}`},
		},
	} {
		p := planBalancer(c.wanted, c.now)
		if !slices.EqualFunc(p.Steps(), c.want, func(step plan.Step, part string) bool { return strings.Contains(step.String(), part) }) {
			t.Errorf("%s: %v, want %q", name, p.Steps(), c.want)
		}
	}
}

func TestSummerTimeMovesTheStoredWindow(t *testing.T) {
	berlin := []zonedWindow{{catalog.Window{Start: "1:00", Stop: "5:00"}, "Europe/Berlin"}}
	for month, want := range map[time.Month]string{time.January: "00:00 to 04:00", time.July: "23:00 to 03:00"} {
		c := clock{now: time.Date(2027, month, 4, 0, 0, 0, 0, time.UTC), server: time.UTC}
		if got := catalog.DescribeWindows(c.toServer(berlin)); got != want {
			t.Errorf("%s: %s, want %s", month, got, want)
		}
	}
}

func TestDayWindowsTakeTheDailyOnesPlace(t *testing.T) {
	friday := []catalog.Window{{Day: "Friday", Start: "01:00", Stop: "02:00"}}
	both := catalog.BalancerSettings{Window: []catalog.Window{{Start: "01:00", Stop: "05:00"}}, DayWindows: friday}
	p := planBalancer(balancerSpec{BalancerSettings: both}, catalog.BalancerState{})
	if warnings := p.Warnings(); !slices.Equal(both.Windows(), friday) || len(warnings) != 1 || warnings[0].Summary != "The balancer ignores window" {
		t.Errorf("%v are in force, with the warnings %v", both.Windows(), warnings)
	}
}
