package catalog

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"
)

const clockLayout = "15:04"

// Window is a time in which the balancer may run: each day, or on one Day of the week.
type Window struct {
	Day   string `bson:"day,omitempty"`
	Start string `bson:"start"`
	Stop  string `bson:"stop"`
}

// Normalize spells the window one way, and refuses one that the server would
// store and then fail to read.
func (w Window) Normalize() (Window, error) {
	var err error
	if w.Start, err = normalizeTime(w.Start); err != nil {
		return w, fmt.Errorf("start: %w", err)
	}
	if w.Stop, err = normalizeTime(w.Stop); err != nil {
		return w, fmt.Errorf("stop: %w", err)
	}
	if w.Start == w.Stop {
		return w, fmt.Errorf("start and stop are both %s: to balance all day, omit the window or write 0:00 to 23:59", w.Start)
	}
	if w.Day != "" {
		w.Day, err = normalizeDay(w.Day)
	}
	return w, err
}

func normalizeTime(text string) (string, error) {
	layout := "15:4"
	if strings.Count(text, ":") == 2 {
		layout = "15:4:5" // The server takes seconds, and ignores them.
	}
	clock, err := time.Parse(layout, strings.TrimSpace(text))
	if err != nil {
		return text, fmt.Errorf("%q is not a time of day: write hours and minutes from 0:00 to 23:59", text)
	}
	return clock.Format(clockLayout), nil
}

func normalizeDay(text string) (string, error) {
	typed := strings.TrimSpace(text)
	for day := time.Sunday; day <= time.Saturday; day++ {
		if strings.EqualFold(typed, day.String()) || strings.EqualFold(typed, day.String()[:3]) {
			return day.String(), nil
		}
	}
	return text, fmt.Errorf("%q is not a day: write one from Monday to Sunday", text)
}

// NormalizeWindows normalizes each window, and puts them in one order.
func NormalizeWindows(windows []Window) ([]Window, error) {
	normal := make([]Window, len(windows))
	for i, window := range windows {
		var err error
		if normal[i], err = window.Normalize(); err != nil {
			return windows, err
		}
	}
	slices.SortFunc(normal, func(a, b Window) int { return cmp.Compare(a.String(), b.String()) })
	return normal, nil
}

// SameWindows reports whether the server, holding stored, behaves as wanted asks.
func SameWindows(wanted, stored []Window) bool {
	normalWanted, _ := NormalizeWindows(wanted)
	normalStored, _ := NormalizeWindows(stored)
	return Readable(stored) && slices.Equal(normalWanted, normalStored)
}

// Readable reports whether the server can use windows as they are stored.
func Readable(stored []Window) bool {
	return !slices.ContainsFunc(stored, func(w Window) bool {
		normal, err := w.Normalize()
		return err != nil || normal.Day != w.Day
	})
}

func (w Window) String() string { return strings.TrimSpace(w.Day + " " + w.Start + " to " + w.Stop) }

// Shift is the same window on a clock that is ahead by the given time. One that cannot be read stays as it is.
func (w Window) Shift(by time.Duration) Window {
	normal, err := w.Normalize()
	if err != nil || by == 0 {
		return w
	}
	start, stop := normal.at(normal.Start).Add(by), normal.at(normal.Stop).Add(by)
	if w.Start, w.Stop = start.Format(clockLayout), stop.Format(clockLayout); w.Day != "" {
		w.Day = start.Weekday().String()
	}
	return w
}

// at is a time of day on some date that has a normal window's day.
func (w Window) at(clock string) time.Time {
	t, _ := time.Parse(clockLayout, clock)
	for w.Day != "" && t.Weekday().String() != w.Day {
		t = t.AddDate(0, 0, 1)
	}
	return t
}

// IsOpen reports whether the window has a moment, on the clock of that moment's own zone.
func (w Window) IsOpen(now time.Time) bool {
	w, _ = w.Normalize()
	clock := now.Format(clockLayout)
	startsOn := func(day time.Time) bool { return w.Day == "" || w.Day == day.Weekday().String() }
	if w.Start < w.Stop {
		return startsOn(now) && w.Start <= clock && clock <= w.Stop
	}
	return startsOn(now) && w.Start <= clock || startsOn(now.AddDate(0, 0, -1)) && clock <= w.Stop
}

// DescribeWindows lists windows for a message.
func DescribeWindows(windows []Window) string {
	texts := make([]string, len(windows))
	for i, window := range windows {
		texts[i] = window.String()
	}
	return strings.Join(texts, ", ")
}
