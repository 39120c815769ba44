package catalog

import (
	"strconv"

	"go.mongodb.org/mongo-driver/v2/bson"
)

// BalancerSettings are the balancer's options. Zero values are the server's defaults.
type BalancerSettings struct {
	// Window has at most one element.
	Window     []Window
	DayWindows []Window
	// Throttle is "majority", a number of members, or "true".
	Throttle      string
	WaitForDelete bool
	BalanceJumbo  bool
}

// Windows are those that the server goes by: with any for a day of the week, it ignores the daily one. None means always.
func (s BalancerSettings) Windows() []Window {
	if len(s.DayWindows) > 0 {
		return s.DayWindows
	}
	return s.Window
}

// BalancerState is what was observed of the balancer.
type BalancerState struct {
	BalancerSettings
	Stopped      bool
	AutoMergeOff bool
	// HasAutoMerger is false before 7.0.
	HasAutoMerger bool
	InRound       bool
	// MigrationsForbidden means that setAllowMigrations is off for the collection that was observed.
	MigrationsForbidden bool
	// Fault describes a stored setting that the server cannot read.
	Fault string
	// Unreadable names the fields of the settings document that have such a fault.
	Unreadable map[string]bool
}

// The fields of the balancer's document in config.settings.
const (
	WindowField        = "activeWindow"
	DayWindowsField    = "activeWindowDOW"
	ThrottleField      = "_secondaryThrottle"
	WaitForDeleteField = "_waitForDelete"
	BalanceJumboField  = "attemptToBalanceJumboChunks"
)

// MaxThrottleMembers is the largest write concern that the server can read.
const MaxThrottleMembers = 50

// ThrottleConcern is the write concern that Throttle stands for. It is nil for "true" and for none.
func (s BalancerSettings) ThrottleConcern() bson.D {
	if members, err := strconv.Atoi(s.Throttle); err == nil {
		return bson.D{{Key: "w", Value: members}}
	}
	if s.Throttle == "" || s.Throttle == "true" {
		return nil
	}
	return bson.D{{Key: "w", Value: s.Throttle}}
}
