package change

import (
	"fmt"
	"strconv"

	"go.mongodb.org/mongo-driver/v2/bson"
)

// BalancerSettings are the balancer's options. Zero values are the server's defaults.
type BalancerSettings struct {
	// Window has at most one element.
	Window     []Window
	DayWindows []Window
	// Throttle is "majority", a number of members, or "true".
	Throttle      string
	WaitForDelete bool
	BalanceJumbo  bool
}

// BalancerSpec is the wanted balancer. A nil switch is left as it is.
type BalancerSpec struct {
	BalancerSettings
	Enabled   *bool
	AutoMerge *bool
}

// BalancerState is what was observed of the balancer.
type BalancerState struct {
	BalancerSettings
	Stopped      bool
	AutoMergeOff bool
	// HasAutoMerger is false before 7.0.
	HasAutoMerger bool
	InRound       bool
	// Fault describes a stored setting that the server cannot read.
	Fault string
	// Unreadable names the fields of the settings document that have such a fault.
	Unreadable map[string]bool
}

// The fields of the balancer's document in config.settings.
const (
	WindowField        = "activeWindow"
	DayWindowsField    = "activeWindowDOW"
	ThrottleField      = "_secondaryThrottle"
	WaitForDeleteField = "_waitForDelete"
	BalanceJumboField  = "attemptToBalanceJumboChunks"
)

// setting is one option, as an attribute and as it is stored.
type setting struct {
	attribute string
	stored    bson.E
	// text is the same for equal values, and empty for the default.
	text string
}

func (s BalancerSettings) each() []setting {
	flag := func(attribute, name string, on bool) setting {
		if on {
			return setting{attribute, field(name, true), "true"}
		}
		return setting{attribute, field(name, false), ""}
	}
	window := setting{attribute: "window", stored: bson.E{Key: WindowField}}
	if windows, _ := NormalizeWindows(s.Window); len(windows) > 0 {
		window.stored.Value, window.text = windows[0], windows[0].String()
	}
	days := setting{attribute: "day_windows", stored: bson.E{Key: DayWindowsField}}
	if windows, _ := NormalizeWindows(s.DayWindows); len(windows) > 0 {
		days.stored.Value, days.text = windows, fmt.Sprint(windows)
	}
	return []setting{
		window, days,
		{"secondary_throttle", throttleField(s.Throttle), s.Throttle},
		flag("wait_for_delete", WaitForDeleteField, s.WaitForDelete),
		flag("balance_jumbo_chunks", BalanceJumboField, s.BalanceJumbo),
	}
}

func throttleField(throttle string) bson.E {
	if members, err := strconv.Atoi(throttle); err == nil {
		return field(ThrottleField, bson.D{field("w", members)})
	}
	if throttle == "true" {
		return field(ThrottleField, true)
	}
	return field(ThrottleField, bson.D{field("w", throttle)})
}

// Balancer plans the balancer's settings. To destroy is to want the zero spec.
func Balancer(wanted BalancerSpec, seen *BalancerSpec, now BalancerState) (Plan, error) {
	var plan Plan
	// Settings go first: the server refuses to start or stop while one is unreadable.
	if err := plan.writeSettings(wanted.BalancerSettings, seen, now); err != nil {
		return plan, err
	}
	plan.flipSwitches(wanted, now)
	return plan, nil
}

func (p *Plan) writeSettings(wanted BalancerSettings, seen *BalancerSpec, now BalancerState) error {
	var before BalancerSettings
	if seen != nil {
		before = seen.BalancerSettings
	}
	have, shown := now.each(), before.each()
	var set, unset bson.D
	for i, want := range wanted.each() {
		broken := now.Unreadable[want.stored.Key]
		switch {
		case !broken && have[i].text == want.text:
		case !broken && have[i].text != "" && have[i].text != shown[i].text:
			return owner{"balancer", "balancer"}.unseen(seen == nil, want.attribute, want.attribute+" "+have[i].text)
		case want.text == "":
			unset = append(unset, field(want.stored.Key, true))
		default:
			set = append(set, want.stored)
		}
	}
	var update bson.D
	if len(set) > 0 {
		update = append(update, field("$set", set))
	}
	if len(unset) > 0 {
		update = append(update, field("$unset", unset))
	}
	if len(update) > 0 {
		p.Then(updateSetting("change the balancer's settings", "balancer", update...))
	}
	if now.Fault != "" {
		p.Warn("The balancer's stored settings will be repaired", "The server cannot read %s, so nothing is being balanced. Data may move again once it is replaced.", now.Fault)
	}
	return nil
}

func (p *Plan) flipSwitches(wanted BalancerSpec, now BalancerState) {
	merging := !now.AutoMergeOff
	shouldMerge := merging
	if wanted.AutoMerge != nil {
		shouldMerge = *wanted.AutoMerge
	}
	stop := wanted.Enabled != nil && !*wanted.Enabled
	if stop && !now.Stopped {
		p.Then(admin("stop the balancer", field("balancerStop", 1)))
		merging = false // balancerStop switches the auto-merger off too.
	}
	if now.HasAutoMerger && merging != shouldMerge {
		p.Then(updateSetting("set the auto-merger", "automerge", field("$set", bson.D{field("enabled", shouldMerge)})))
	}
	if stop && now.Stopped && now.InRound {
		p.Then(awaitRound())
	}
	if wanted.Enabled != nil && *wanted.Enabled && now.Stopped {
		start := admin("start the balancer", field("balancerStart", 1))
		if now.HasAutoMerger && !shouldMerge {
			// balancerStart would switch the auto-merger on, and it acts within seconds.
			start = updateSetting(start.Reason, "balancer", field("$set", bson.D{field("mode", "full"), field("stopped", false)}))
		}
		p.Then(start.warning("The balancer will be started", "It is stopped now, and data may move once it runs. If a backup stopped it, let the backup end first."))
	}
}
