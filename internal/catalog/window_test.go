package catalog

import (
	"regexp"
	"testing"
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
