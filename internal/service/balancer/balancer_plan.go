package balancer

import (
	"fmt"
	"strconv"

	"go.mongodb.org/mongo-driver/v2/bson"

	"github.com/mongoshard/terraform-provider-mongoshard/internal/catalog"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/plan"
)

// balancerSpec is the wanted balancer. A nil switch is left as it is.
type balancerSpec struct {
	catalog.BalancerSettings
	Enabled   *bool
	AutoMerge *bool
}

// setting is one option, as an attribute and as it is stored.
type setting struct {
	attribute string
	stored    bson.E
	// text is the same for equal values, and empty for the default.
	text string
}

func each(s catalog.BalancerSettings) []setting {
	flag := func(attribute, name string, on bool) setting {
		if on {
			return setting{attribute, plan.Field(name, true), "true"}
		}
		return setting{attribute, plan.Field(name, false), ""}
	}
	window := setting{attribute: "window", stored: bson.E{Key: catalog.WindowField}}
	if windows, _ := catalog.NormalizeWindows(s.Window); len(windows) > 0 {
		window.stored.Value, window.text = windows[0], windows[0].String()
	}
	days := setting{attribute: "day_windows", stored: bson.E{Key: catalog.DayWindowsField}}
	if windows, _ := catalog.NormalizeWindows(s.DayWindows); len(windows) > 0 {
		days.stored.Value, days.text = windows, fmt.Sprint(windows)
	}
	return []setting{
		window, days,
		{"secondary_throttle", throttleField(s.Throttle), s.Throttle},
		flag("wait_for_delete", catalog.WaitForDeleteField, s.WaitForDelete),
		flag("balance_jumbo_chunks", catalog.BalanceJumboField, s.BalanceJumbo),
	}
}

func throttleField(throttle string) bson.E {
	if members, err := strconv.Atoi(throttle); err == nil {
		return plan.Field(catalog.ThrottleField, bson.D{plan.Field("w", members)})
	}
	if throttle == "true" {
		return plan.Field(catalog.ThrottleField, true)
	}
	return plan.Field(catalog.ThrottleField, bson.D{plan.Field("w", throttle)})
}

// planBalancer plans the balancer's settings. To destroy is to want the zero spec.
func planBalancer(wanted balancerSpec, seen *balancerSpec, now catalog.BalancerState) (plan.Plan, error) {
	var p plan.Plan
	// Settings go first: the server refuses to start or stop while one is unreadable.
	if err := writeSettings(&p, wanted.BalancerSettings, seen, now); err != nil {
		return p, err
	}
	flipSwitches(&p, wanted, now)
	return p, nil
}

func writeSettings(p *plan.Plan, wanted catalog.BalancerSettings, seen *balancerSpec, now catalog.BalancerState) error {
	var before catalog.BalancerSettings
	if seen != nil {
		before = seen.BalancerSettings
	}
	have, shown := each(now.BalancerSettings), each(before)
	var set, unset bson.D
	for i, want := range each(wanted) {
		broken := now.Unreadable[want.stored.Key]
		switch {
		case !broken && have[i].text == want.text:
		case !broken && have[i].text != "" && have[i].text != shown[i].text:
			return plan.Owner{Resource: "balancer", ID: "balancer"}.Unseen(seen == nil, want.attribute, want.attribute+" "+have[i].text)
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
	return nil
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
