package bench

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/mongoshard/terraform-provider-mongoshard/internal/testing/acctest"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/testing/sandbox"
)

// timed is how long work takes.
func timed(work func()) time.Duration {
	start := time.Now()
	work()
	return time.Since(start)
}

// median times repeatable work three times.
func median(work func()) time.Duration {
	times := []time.Duration{timed(work), timed(work), timed(work)}
	slices.Sort(times)
	return times[1]
}

// medians times two jobs by turns, five times, so that a slow spell of the machine falls on both.
func medians(first, second func()) (time.Duration, time.Duration) {
	var firsts, seconds []time.Duration
	for range 5 {
		firsts, seconds = append(firsts, timed(first)), append(seconds, timed(second))
	}
	slices.Sort(firsts)
	slices.Sort(seconds)
	return firsts[2], seconds[2]
}

// ratio prints one timing as a multiple of another.
func ratio(what string, numerator, denominator time.Duration, target string) {
	figure(what, fmt.Sprintf("%.2f (%.2f s / %.2f s)", numerator.Seconds()/denominator.Seconds(), numerator.Seconds(), denominator.Seconds()), target)
}

// figure prints a measurement beside its target.
func figure(what, value, target string) {
	if target != "" {
		target = "target: " + target
	}
	fmt.Printf("  %-66s %-30s %s\n", what, value, target)
}

// direct is a workspace whose traffic does not pay for the tap.
func direct(c *acctest.Cluster) *acctest.Workspace {
	w := c.Workspace()
	w.Env = []string{"MONGODB_URI=" + c.URI()}
	return w
}

// farAway is the latency to mongos from a CI runner.
const farAway = 20 * time.Millisecond

// distant is a workspace whose every command to mongos waits out the latency.
func distant(c *acctest.Cluster, latency time.Duration) *acctest.Workspace {
	w := c.Workspace()
	w.Tap.SetGate(func(sandbox.Request) bool {
		time.Sleep(latency)
		return true
	})
	return w
}

var peakPattern = regexp.MustCompile(`VmHWM:\s+(\d+) kB`)

// peakMemory runs the CLI and gives the provider's largest resident size, which it reads from Linux's /proc.
func peakMemory(b *testing.B, w *acctest.Workspace, args ...string) string {
	b.Helper()
	command, done := w.Command(args...), make(chan error)
	acctest.Must(b, command.Start())
	go func() { done <- command.Wait() }()
	peak := 0
	for {
		select {
		case err := <-done:
			acctest.Must(b, err)
			if peak == 0 {
				return "not measured"
			}
			return fmt.Sprintf("%d MB", peak/1024)
		case <-time.After(10 * time.Millisecond):
			peak = max(peak, childrenPeakKB(command.Process.Pid))
		}
	}
}

// childrenPeakKB ignores read errors, since processes come and go.
func childrenPeakKB(parent int) (peak int) {
	lists, _ := filepath.Glob(fmt.Sprintf("/proc/%d/task/*/children", parent))
	for _, list := range lists {
		children, _ := os.ReadFile(list)
		for child := range strings.FieldsSeq(string(children)) {
			status, _ := os.ReadFile("/proc/" + child + "/status")
			if match := peakPattern.FindSubmatch(status); match != nil && strings.Contains(string(status), "terraform-provi") {
				kb, _ := strconv.Atoi(string(match[1]))
				peak = max(peak, kb)
			}
		}
	}
	return peak
}
