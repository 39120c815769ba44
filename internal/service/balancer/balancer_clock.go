package balancer

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"sync/atomic"
	"time"
	_ "time/tzdata" // The machine that runs Terraform may have no zone database.

	"github.com/mongoshard/terraform-provider-mongoshard/internal/attrs"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/catalog"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/lifecycle"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/mongo"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/plan"
)

// clock turns times in a user's zone into those on the server's clock, as the two stand now.
type clock struct {
	now    time.Time
	server *time.Location
}

func loadZone(name string) (*time.Location, error) { return time.LoadLocation(strings.TrimSpace(name)) }

func checkZone(name string) error {
	// Local would differ between the machines that run Terraform.
	if zone, err := loadZone(name); err != nil || zone == time.Local {
		return fmt.Errorf("%q is not a time zone: write a name of the IANA database with its capitals, such as Europe/Berlin or UTC", name)
	}
	return nil
}

// serverAhead is how far the server's clock is ahead of a zone's.
func (c clock) serverAhead(name string) time.Duration {
	zone, err := loadZone(name)
	if name == "" || err != nil || c.server == nil {
		return 0
	}
	_, theirs := c.now.In(c.server).Zone()
	_, ours := c.now.In(zone).Zone()
	return time.Duration(theirs-ours) * time.Second
}

func (c clock) toServer(windows []zonedWindow) (stored []catalog.Window) {
	for _, window := range windows {
		stored = append(stored, window.Shift(c.serverAhead(window.Zone)))
	}
	return stored
}

// askedZone is where a run keeps the server's answer, so that Settings can use it.
func (m *balancerModel) askedZone() *atomic.Pointer[time.Location] {
	return lifecycle.Shared(m.Run, "the balancer's time zone", new(atomic.Pointer[time.Location]))
}

func (m *balancerModel) hasZones() bool {
	return m != nil && slices.ContainsFunc(windowsOf(append(m.DayWindows.Elements(), m.Window)...), func(w zonedWindow) bool { return w.Zone != "" })
}

// askClock must come before clock. It asks only if a window has a zone and the server's is not given.
func (m *balancerModel) askClock(ctx context.Context, client *mongo.Client) error {
	if !m.hasZones() || !m.ServerTimeZone.IsNull() {
		return nil
	}
	zone, err := client.ServerZone(ctx)
	if err != nil {
		return plan.Refuse("server_time_zone", "Cannot read the balancer's clock",
			"time_zone needs that of the config servers' primary: %s\n\nGive it, as in:\n\n  server_time_zone = \"UTC\"", plan.Sentence(err))
	}
	m.askedZone().Store(zone)
	return nil
}

func (m *balancerModel) clock() clock {
	c := clock{now: time.Now()}
	if attrs.Given(m.ServerTimeZone) {
		c.server, _ = loadZone(m.ServerTimeZone.ValueString())
	} else if m.hasZones() {
		c.server = m.askedZone().Load()
	}
	return c
}
