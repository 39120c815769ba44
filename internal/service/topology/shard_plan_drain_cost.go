package topology

import (
	"fmt"
	"slices"
	"strings"

	"github.com/mongoshard/terraform-provider-mongoshard/internal/catalog"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/wording"
)

const noWayBack = "Before MongoDB 8.3 a drain cannot be called off."

func (s drainState) chunkCost() string {
	cost := fmt.Sprintf("The balancer moves its %s to other shards.", wording.Count(s.chunks(), "chunk"))
	if s.Bytes > 0 {
		cost = fmt.Sprintf("It holds %s on disk. %s", wording.Bytes(s.Bytes), cost)
	}
	return strings.TrimSpace(cost + " " + s.delay())
}

// delay words what holds up the balancer, if anything is known to.
func (s drainState) delay() string {
	windows := s.Balancer.Windows()
	switch {
	case s.Balancer.Stopped:
		return "It is stopped now."
	case len(windows) > 0 && !s.Clock.IsZero() && !slices.ContainsFunc(windows, func(w catalog.Window) bool { return w.IsOpen(s.Clock) }):
		return "The balancer's window is closed: it is " + catalog.DescribeWindows(windows) + " on the server's clock."
	case len(s.AwaitingCleanup) > 0:
		return "Another shard has yet to delete its earlier copy of a range of " + wording.List(s.AwaitingCleanup) + ", which can take 15 minutes, or an hour from MongoDB 8.3."
	case len(windows) > 0:
		return "That happens only inside the balancer's window."
	}
	return ""
}

func (s drainState) cost(collections int, to string) string {
	cost := s.chunkCost()
	if collections > 0 {
		cost += fmt.Sprintf(" %s takes its %s, at about five minutes or more each.", to, wording.Count(collections, "moved collection"))
	}
	if len(s.Databases) > 0 {
		cost += fmt.Sprintf(" Then the databases %s move to %s, and writes to their unsharded collections fail while they do.", wording.List(s.Databases), to)
	}
	return cost + " " + noWayBack
}
