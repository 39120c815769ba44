package balancer

import (
	"fmt"

	"go.mongodb.org/mongo-driver/v2/bson"

	"github.com/mongoshard/terraform-provider-mongoshard/internal/catalog"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/plan"
)

// balancerSpec is the wanted balancer. A nil switch is left as it is.
type balancerSpec struct {
	catalog.BalancerSettings
	Enabled   *bool
	AutoMerge *bool
	// Zoned means that the windows were written in another zone's times.
	Zoned bool
}

// setting is one option, as an attribute and as it is stored.
type setting struct {
	attribute string
	stored    bson.E
	// text is the same for equal values, and empty for the default.
	text      string
	malformed bool
}

func storedForms(s catalog.BalancerSettings) []setting {
	flag := func(attribute, name string, on bool) setting {
		if on {
			return setting{attribute: attribute, stored: plan.Field(name, true), text: "true"}
		}
		return setting{attribute: attribute, stored: plan.Field(name, false)}
	}
	window := setting{attribute: "window", stored: bson.E{Key: catalog.WindowField}}
	if windows, err := catalog.NormalizeWindows(s.Window); len(windows) > 0 {
		window.stored.Value, window.text, window.malformed = windows[0], windows[0].String(), err != nil
	}
	days := setting{attribute: "day_windows", stored: bson.E{Key: catalog.DayWindowsField}}
	if windows, err := catalog.NormalizeWindows(s.DayWindows); len(windows) > 0 {
		days.stored.Value, days.text, days.malformed = windows, fmt.Sprint(windows), err != nil
	}
	return []setting{
		window, days,
		{attribute: "secondary_throttle", stored: throttleField(s), text: s.Throttle},
		flag("wait_for_delete", catalog.WaitForDeleteField, s.WaitForDelete),
		flag("balance_jumbo_chunks", catalog.BalanceJumboField, s.BalanceJumbo),
	}
}

func throttleField(s catalog.BalancerSettings) bson.E {
	if concern := s.ThrottleConcern(); concern != nil {
		return plan.Field(catalog.ThrottleField, concern)
	}
	return plan.Field(catalog.ThrottleField, true)
}

// planBalancer plans the balancer's settings. To destroy is to want the zero spec.
func planBalancer(wanted balancerSpec, now catalog.BalancerState) (p plan.Plan) {
	// Settings go first: the server refuses to start or stop while one is unreadable.
	writeSettings(&p, wanted.BalancerSettings, now)
	if wanted.Zoned && len(p.Stages) > 0 {
		windows, _ := catalog.NormalizeWindows(wanted.Windows())
		p.Warn("The balancer's window is stored in the server's time",
			"On its clock that is %s. It knows no other zone, so a change of summer time shows as drift, which the next apply repairs.", catalog.DescribeWindows(windows))
	}
	if len(wanted.Window) > 0 && len(wanted.DayWindows) > 0 && len(p.Stages) > 0 {
		p.Warn("The balancer ignores window", "Beside day_windows it has no effect, and nothing moves on a day that they leave out. List every day in day_windows.")
	}
	flipSwitches(&p, wanted, now)
	return p
}

func writeSettings(p *plan.Plan, wanted catalog.BalancerSettings, now catalog.BalancerState) {
	have := storedForms(now.BalancerSettings)
	var set, unset bson.D
	for i, want := range storedForms(wanted) {
		switch {
		case !now.Unreadable[want.stored.Key] && have[i].text == want.text:
		case want.text == "":
			unset = append(unset, plan.Field(want.stored.Key, true))
		default:
			set = append(set, want.stored)
		}
	}
	var update bson.D
	if len(set) > 0 {
		update = append(update, plan.Field("$set", set))
	}
	if len(unset) > 0 {
		update = append(update, plan.Field("$unset", unset))
	}
	if len(update) > 0 {
		p.Then(plan.UpdateSetting("change the balancer's settings", "balancer", update...))
	}
	if now.Fault != "" {
		p.Warn("The balancer's stored settings will be repaired", "The server cannot read %s, so nothing is being balanced. Data may move again once it is replaced.", now.Fault)
	}
}

func flipSwitches(p *plan.Plan, wanted balancerSpec, now catalog.BalancerState) {
	merging := !now.AutoMergeOff
	shouldMerge := merging
	if wanted.AutoMerge != nil {
		shouldMerge = *wanted.AutoMerge
	}
	stop := wanted.Enabled != nil && !*wanted.Enabled
	if stop && !now.Stopped {
		p.Then(plan.Admin("stop the balancer", plan.Field("balancerStop", 1)))
		merging = false // balancerStop switches the auto-merger off too.
	}
	if now.HasAutoMerger && merging != shouldMerge {
		p.Then(plan.UpdateSetting("set the auto-merger", "automerge", plan.Field("$set", bson.D{plan.Field("enabled", shouldMerge)})))
	}
	if stop && now.Stopped && now.InRound {
		p.Then(plan.AwaitRoundStep())
	}
	if wanted.Enabled != nil && *wanted.Enabled && now.Stopped {
		start := plan.Admin("start the balancer", plan.Field("balancerStart", 1))
		if now.HasAutoMerger && !shouldMerge {
			// balancerStart would switch the auto-merger on, and it acts within seconds.
			start = plan.UpdateSetting(start.Reason, "balancer", plan.Field("$set", bson.D{plan.Field("mode", "full"), plan.Field("stopped", false)}))
		}
		p.Then(start.WithWarning("The balancer will be started", "It is stopped now, and data may move once it runs. If a backup stopped it, let the backup end first."))
	}
}
