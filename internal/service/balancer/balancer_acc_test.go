//go:build !unit

package balancer_test

import (
	"testing"
	"time"

	"github.com/hashicorp/terraform-plugin-testing/helper/resource"

	"github.com/mongoshard/terraform-provider-mongoshard/internal/testing/acctest"
	. "github.com/mongoshard/terraform-provider-mongoshard/internal/testing/fixture"
)

const nightly = `window = { start = "23:00", stop = "6:00" }`

func balancerMode(c *acctest.Cluster) string {
	return c.Admin(`{"balancerStatus":1}`).Lookup("mode").StringValue()
}

func TestBalancerLifecycle(t *testing.T) {
	c := Alone(t)
	stored := func(want ...string) func() {
		return func() {
			var got []string
			for _, name := range []string{"activeWindow", "_secondaryThrottle", "_waitForDelete", "attemptToBalanceJumboChunks"} {
				got = append(got, c.Field("settings", "balancer", name))
			}
			acctest.Equal(t, got, want)
		}
	}
	daytime := Block("balancer", `window = { start = "9:00", stop = "21:00" }`, "wait_for_delete = false", `secondary_throttle = 1`)
	RunSteps(t, c, stored("", "", "", ""),
		resource.TestStep{
			Config: Block("balancer", `window = { start = "23:00", stop = "06:00" }`, `secondary_throttle = "majority"`, "wait_for_delete = true", "balance_jumbo_chunks = true"),
			Check:  Check(stored("{start:23:00,stop:06:00}", "{w:majority}", "true", "true")),
		},
		ImportStep("mongoshard_balancer.it"),
		resource.TestStep{Config: daytime, Check: Check(stored("{start:09:00,stop:21:00}", "{w:1}", "", ""))},
		resource.TestStep{
			PreConfig: func() { StoreSetting(c, "balancer", `{"activeWindow":{"start":"9:0","stop":"21:00:00"}}`) },
			Config:    daytime,
			PlanOnly:  true,
		},
		resource.TestStep{
			PreConfig: func() {
				StoreSetting(c, "balancer", `{"activeWindow":{"start":"1:00","stop":"2:00"},"_waitForDelete":true}`)
			},
			Config: daytime,
			Check:  Check(stored("{start:09:00,stop:21:00}", "{w:1}", "", "")),
		},
	)
}

func TestBalancerRefusedAtValidate(t *testing.T) {
	window := func(start, stop string) string {
		return Block("balancer", `window = { start = "`+start+`", stop = "`+stop+`" }`)
	}
	RefusedAtValidate(t, map[string]Refusal{
		"24:00":    Refused(window("1:00", "24:00"), `"24:00" is not a time of day`),
		"9am":      Refused(window("9am", "21:00"), `"9am" is not a time of day`),
		"no span":  Refused(window("9:00", "09:00"), "start and stop are both 09:00"),
		"no day":   Refused(Block("balancer", `day_windows = [{ day = "Caturday", start = "1:00", stop = "2:00" }]`), "is not a day"),
		"throttle": Refused(Block("balancer", `secondary_throttle = "majorty"`), `must be "majority"`),
	})
}

func TestBalancerRepairsABrokenWindow(t *testing.T) {
	c := Alone(t)
	const broken = `{"activeWindow":{"start":"24:00","stop":"9am"}}`
	StoreSetting(c, "balancer", broken)
	w := c.Workspace()
	w.Apply(Block("balancer", nightly, "enabled = false")).Has("will be repaired")
	acctest.Equal(t, c.Field("settings", "balancer", "activeWindow"), "{start:23:00,stop:06:00}")
	acctest.Equal(t, balancerMode(c), "off")

	StoreSetting(c, "balancer", broken)
	w.Apply(Block("balancer"))
	acctest.Equal(t, c.Field("settings", "balancer", "activeWindow"), "")
}

func TestBalancerLeavesItsSwitchesAlone(t *testing.T) {
	c := Alone(t)
	StoreSetting(c, "balancer", `{"activeWindow":{"start":"1:00","stop":"2:00"}}`)
	w := c.Workspace()
	w.Write(Block("balancer", nightly)).Fail("plan").Has("01:00 to 02:00", "terraform import mongoshard_balancer.<name> 'balancer'")
	w.Run("import", "mongoshard_balancer.it", "balancer")

	c.Admin(`{"balancerStop":1}`)
	w.Apply(Block("balancer", nightly))
	acctest.Equal(t, balancerMode(c), "off")

	w.Apply(Block("balancer", nightly, "enabled = true")).Has("The balancer will be started")
	acctest.Equal(t, balancerMode(c), "full")
	w.Apply(Block("balancer", nightly, "enabled = false"))
	w.Destroy()
	acctest.Equal(t, balancerMode(c), "off")
}

func TestBalancerKeepsTheAutoMergerApart(t *testing.T) {
	c := Alone(t)
	w := c.Workspace()
	if !c.AtLeast(7, 0) {
		w.Write(Block("balancer", "auto_merge = false")).Fail("plan").Has("needs MongoDB 7.0.0")
		return
	}
	for _, step := range []struct{ config, mode, merging string }{
		{"enabled = false", "off", "true"},
		{"enabled = true\nauto_merge = false", "full", "false"},
		{"enabled = false", "off", "false"},
		{"enabled = true", "full", "false"},
		{"auto_merge = true", "full", "true"},
	} {
		w.Apply(Block("balancer", step.config))
		acctest.Equal(t, []string{balancerMode(c), c.Field("settings", "automerge", "enabled")}, []string{step.mode, step.merging})
	}
}

func TestBalancerDayWindows(t *testing.T) {
	c := Alone(t)
	config := Block("balancer", `day_windows = [{ day = "sun", start = "0:00", stop = "6:00" }, { day = "Saturday", start = "0:00", stop = "23:59" }]`)
	w := c.Workspace()
	if !c.AtLeast(8, 3) {
		w.Write(config).Fail("plan").Has("needs MongoDB 8.3.0")
		return
	}
	w.Apply(config)
	StoreSetting(c, "balancer", `{"activeWindowDOW.0.day":"saturday"}`)
	w.Apply(config).Has("will be repaired")
	acctest.Equal(t, c.Field("settings", "balancer", "activeWindowDOW"), "[{day:Saturday,start:00:00,stop:23:59},{day:Sunday,start:00:00,stop:06:00}]")
}

func TestWindowInATimeZone(t *testing.T) {
	c := Alone(t)
	w := c.Workspace()
	// Neither zone has summer time. The servers are on this machine's clock.
	kolkata, err := time.LoadLocation("Asia/Kolkata")
	acctest.Must(t, err)
	start := time.Date(time.Now().Year(), time.Now().Month(), time.Now().Day(), 1, 0, 0, 0, kolkata).Local().Format("15:04")
	const window = `window = { start = "1:00", stop = "9:00", time_zone = "Asia/Kolkata" }`
	w.Apply(Block("balancer", window)).Has("On its clock that is " + start)
	acctest.Equal(t, c.Field("settings", "balancer", "activeWindow", "start"), start)

	inTokyo := Block("balancer", window, `server_time_zone = "Asia/Tokyo"`)
	w.Apply(inTokyo)
	acctest.Equal(t, c.Field("settings", "balancer", "activeWindow", "stop"), "12:30")
	StoreSetting(c, "balancer", `{"activeWindow":{"start":"05:30","stop":"13:30"}}`)
	w.Apply(inTokyo).Has(`"02:00" -> "1:00"`)
	acctest.Equal(t, c.Field("settings", "balancer", "activeWindow", "start"), "04:30")

	if c.AtLeast(8, 3) {
		w.Apply(Block("balancer", `day_windows = [{ day = "Sunday", start = "22:00", stop = "23:00", time_zone = "Asia/Kolkata" }]`, `server_time_zone = "Asia/Tokyo"`)).Has("Monday 01:30 to 02:30")
	}
	w.Write(Block("balancer", `window = { start = "1:00", stop = "9:00", time_zone = "Berlin" }`)).Fail("validate").Has(`"Berlin" is not a time zone`)
}
