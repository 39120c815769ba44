package report

import (
	"slices"
	"time"

	"github.com/mongoshard/terraform-provider-mongoshard/internal/catalog"
)

// Day is the times at which the balancer may run on one day.
type Day struct {
	Name string
	Open []Stretch
}

const minutesInDay = 24 * 60

// Days has one day that stands for all, or the seven if they differ.
func (r *Report) Days() []Day {
	balancer := r.survey.Balancer
	switch {
	case balancer.Stopped || balancer.Fault != "":
		return []Day{{Name: "Every day"}}
	case len(balancer.Windows()) == 0:
		return []Day{{"Every day", []Stretch{{Size: 100}}}}
	case len(balancer.DayWindows) == 0:
		evening, morning := openTimes(balancer.Window[0])
		return []Day{{"Every day", append(evening, morning...)}}
	}
	days := make([]Day, 7)
	for i := range days {
		days[i].Name = time.Weekday((i + 1) % 7).String()
	}
	for _, window := range balancer.DayWindows {
		i := slices.IndexFunc(days, func(day Day) bool { return day.Name == window.Day })
		evening, morning := openTimes(window)
		days[i].Open, days[(i+1)%7].Open = append(days[i].Open, evening...), append(days[(i+1)%7].Open, morning...)
	}
	return days
}

// openTimes cuts a readable window at midnight.
func openTimes(window catalog.Window) (sameDay, nextDay []Stretch) {
	window, _ = window.Normalize()
	percent := func(text string) float64 {
		clock, _ := time.Parse("15:04", text)
		return 100 * float64(60*clock.Hour()+clock.Minute()) / minutesInDay
	}
	start, stop := percent(window.Start), percent(window.Stop)
	if start < stop {
		return []Stretch{{From: start, Size: stop - start}}, nil
	}
	return []Stretch{{From: start, Size: 100 - start}}, []Stretch{{Size: stop}}
}
