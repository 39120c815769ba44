package catalog

import (
	"regexp"
	"testing"
	"time"
)

// typedTimes maps what users type to what is stored, or to "" if it is refused.
var typedTimes = map[string]string{
	"9:00": "09:00", "09:00": "09:00", "9:5": "09:05", "23:59:30": "23:59", "0:00": "00:00",
	"24:00": "", "10:60": "", "9am": "", "9": "", "9.00": "", "-1:00": "", "": "", "12:00": "",
}

func TestWindowTimes(t *testing.T) {
	for typed, want := range typedTimes {
		window, err := Window{Start: typed, Stop: "12:00"}.Normalize()
		if (err != nil) != (want == "") || err == nil && window.Start != want {
			t.Errorf("%q: got %q, %v; want %q", typed, window.Start, err, want)
		}
	}
}

func FuzzWindow(f *testing.F) {
	for typed := range typedTimes {
		f.Add(typed)
	}
	clock := regexp.MustCompile(`^([01]\d|2[0-3]):[0-5]\d$`)
	f.Fuzz(func(t *testing.T, typed string) {
		if window, err := (Window{Start: typed, Stop: "12:00"}).Normalize(); err == nil && (!clock.MatchString(window.Start) || window.Start == window.Stop) {
			t.Fatalf("%q would be stored as %q", typed, window.Start)
		}
	})
}

func TestWindowShift(t *testing.T) {
	for _, c := range []struct {
		window Window
		by     time.Duration
		want   string
	}{
		{Window{Start: "1:00", Stop: "5:00"}, -2 * time.Hour, "23:00 to 03:00"},
		{Window{Day: "sun", Start: "22:00", Stop: "23:00"}, 210 * time.Minute, "Monday 01:30 to 02:30"},
		{Window{Day: "Saturday", Start: "0:30", Stop: "4:00"}, -time.Hour, "Friday 23:30 to 03:00"},
	} {
		if got := c.window.Shift(c.by).String(); got != c.want {
			t.Errorf("%v by %v is %s, want %s", c.window, c.by, got, c.want)
		}
	}
}

func TestWindowIsOpen(t *testing.T) {
	monday := time.Date(2027, time.January, 4, 2, 0, 0, 0, time.UTC)
	for window, want := range map[Window]bool{
		{Start: "1:00", Stop: "5:00"}:                 true,
		{Start: "3:00", Stop: "5:00"}:                 false,
		{Start: "23:00", Stop: "3:00"}:                true,
		{Day: "Sunday", Start: "23:00", Stop: "3:00"}: true,
		{Day: "Monday", Start: "23:00", Stop: "3:00"}: false,
	} {
		if window.IsOpen(monday) != want {
			t.Errorf("%v: want %t", window, want)
		}
	}
}
