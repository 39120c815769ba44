package topology

import (
	"strings"
	"testing"
	"time"

	"github.com/mongoshard/terraform-provider-mongoshard/internal/catalog"
)

func draining(change func(*drainState)) drainState {
	state := drainState{
		Topology:  catalog.Topology{{Name: "a", Labels: []string{"EU"}}, {Name: "b"}},
		Holdings:  []Holding{{Namespace: "d.c", Chunks: 2}},
		Databases: []string{"d"},
	}
	change(&state)
	return state
}

func TestDrainGoesInOrder(t *testing.T) {
	for want, change := range map[string]func(*drainState){
		"removeShard | movePrimary | removeShard":    func(*drainState) {},
		"movePrimary | removeShard":                  func(s *drainState) { s.Topology[0].Draining, s.Holdings, s.Balancer.Stopped = true, nil, true },
		"moveCollection | movePrimary | removeShard": func(s *drainState) { s.Topology[0].Draining, s.Holdings[0].Unsharded = true, true },
		"": func(s *drainState) { s.Topology = s.Topology[1:] },
	} {
		p, err := planDrain("a", "b", draining(change))
		var names []string
		for _, stage := range p.Stages {
			names = append(names, stage.Steps[0].Name())
		}
		if got := strings.Join(names, " | "); err != nil || got != want || len(p.Ready()) > 1 {
			t.Errorf("%q (%v), want %q, one stage at a time", got, err, want)
		}
	}
}

func TestDrainThatCannotEndIsRefused(t *testing.T) {
	for want, change := range map[string]func(*drainState){
		"the last shard":            func(s *drainState) { s.Topology[1].Draining = true },
		"can take its data are: c":  func(s *drainState) { s.Topology[1].Name = "c" },
		"balancer is stopped":       func(s *drainState) { s.Balancer.Stopped = true },
		"cannot read":               func(s *drainState) { s.Balancer.Fault = "activeWindow" },
		"only shard of the zone EU": func(s *drainState) { s.UsedZones = []string{"EU"} },
		"paused for d.c":            func(s *drainState) { s.Holdings[0].Paused = true },
		"1 jumbo chunk":             func(s *drainState) { s.Holdings[0].Jumbo, s.Balancer.BalanceJumbo = 1, true },
	} {
		if _, err := planDrain("a", "b", draining(change)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%v, want %q", err, want)
		}
	}
}

func TestStuckDrainSaysWhy(t *testing.T) {
	night := []catalog.Window{{Start: "01:00", Stop: "05:00"}}
	at := func(hour int) time.Time { return time.Date(2027, time.January, 4, hour, 0, 0, 0, time.UTC) }
	for want, change := range map[string]func(*drainState){
		"window is closed":  func(s *drainState) { s.Balancer.Window, s.Clock = night, at(12) },
		"only inside":       func(s *drainState) { s.Balancer.Window = night },
		"of a range of d.c": func(s *drainState) { s.Balancer.Window, s.Clock, s.AwaitingCleanup = night, at(2), []string{"d.c"} },
	} {
		if p, err := planDrain("a", "b", draining(change)); err != nil || !strings.Contains(p.Waiting, want) {
			t.Errorf("%q (%v), want %q", p.Waiting, err, want)
		}
	}
}
