package mongo

import (
	"context"
	"strconv"

	"go.mongodb.org/mongo-driver/v2/bson"

	"github.com/mongoshard/terraform-provider-mongoshard/internal/catalog"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/keyspace"
)

// storedSettings is config.settings by _id. Old servers store any value there,
// so each field is read on its own and a bad one is reported, not fatal.
type storedSettings map[string]bson.Raw

func (c *Client) storedSettings(ctx context.Context) (storedSettings, error) {
	documents, err := share(ctx, "settings", func(ctx context.Context) ([]bson.Raw, error) { return FindConfig[bson.Raw](ctx, c, "settings", nil) })
	settings := make(storedSettings, len(documents))
	for _, document := range documents {
		id, _ := document.Lookup("_id").StringValueOK()
		settings[id] = document
	}
	return settings, err
}

func (s storedSettings) lookup(id, name string) bson.RawValue {
	if s[id] == nil {
		return bson.RawValue{}
	}
	return s[id].Lookup(name)
}

// Balancer reads the balancer's settings.
func (c *Client) Balancer(ctx context.Context) (catalog.BalancerState, error) {
	settings, err := c.storedSettings(ctx)
	if err != nil {
		return catalog.BalancerState{}, err
	}
	state := catalog.BalancerState{HasAutoMerger: c.server.Version.Has(AutoMerger), Unreadable: map[string]bool{}}
	readField := func(name string, decode func(bson.RawValue) bool) {
		if value := settings.lookup("balancer", name); !value.IsZero() && !decode(value) {
			state.Unreadable[name], state.Fault = true, name+" = "+value.String()
		}
	}
	readField(catalog.WindowField, func(value bson.RawValue) bool {
		state.Window = make([]catalog.Window, 1)
		return value.Unmarshal(&state.Window[0]) == nil && catalog.Readable(state.Window)
	})
	if c.server.Version.Has(BalancerDayWindows) {
		readField(catalog.DayWindowsField, func(value bson.RawValue) bool {
			return value.Unmarshal(&state.DayWindows) == nil && catalog.Readable(state.DayWindows)
		})
	}
	readField(catalog.ThrottleField, func(value bson.RawValue) (ok bool) {
		state.Throttle, ok = throttleText(value)
		return ok
	})
	readField(catalog.WaitForDeleteField, func(value bson.RawValue) (ok bool) {
		state.WaitForDelete, ok = flagOf(value)
		return ok
	})
	readField(catalog.BalanceJumboField, func(value bson.RawValue) (ok bool) {
		state.BalanceJumbo, ok = flagOf(value)
		return ok
	})

	stopped, _ := flagOf(settings.lookup("balancer", "stopped"))
	mode, _ := settings.lookup("balancer", "mode").StringValueOK()
	merging, isSet := settings.lookup("automerge", "enabled").BooleanOK()
	state.Stopped, state.AutoMergeOff = stopped || mode == "off", isSet && !merging
	return state, nil
}

func throttleText(value bson.RawValue) (string, bool) {
	if on, isFlag := flagOf(value); isFlag {
		if on {
			return "true", true
		}
		return "", true
	}
	concern, ok := value.DocumentOK()
	if !ok {
		return "", false
	}
	if members, ok := keyspace.WholeNumber(concern.Lookup("w")); ok {
		return strconv.FormatInt(members, 10), members <= catalog.MaxThrottleMembers
	}
	return concern.Lookup("w").StringValueOK()
}

// InBalancerRound reports whether a migration may be running.
func (c *Client) InBalancerRound(ctx context.Context) (bool, error) {
	status, err := Ask[balancerStatus](ctx, c, "admin", Command("balancerStatus"))
	return status.InRound, err
}

// BalancerSettings is the part that reads the balancer, and whether the collection's chunks may move at all.
func BalancerSettings(ctx context.Context, c *Client, state *catalog.CollectionState) error {
	var forbidden []struct{}
	err := Together(ctx, Into(&state.Balancer, c.Balancer), func(ctx context.Context) (err error) {
		if state.Sharding != nil {
			forbidden, err = FindConfig[struct{}](ctx, c, "collections", bson.D{{Key: "uuid", Value: state.Sharding.UUID}, {Key: "permitMigrations", Value: false}})
		}
		return err
	})
	state.Balancer.MigrationsForbidden = len(forbidden) > 0
	return err
}

// flagOf reads a switch as the server does, which also takes a number.
func flagOf(value bson.RawValue) (on, ok bool) {
	if value.IsNumber() {
		return keyspace.CompareValues(value, keyspace.Int64(0)) != 0, true
	}
	return value.BooleanOK()
}
