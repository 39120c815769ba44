package mongo

import (
	"context"
	"encoding/json"
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/mongoshard/terraform-provider-mongoshard/internal/catalog"
)

// ServerZone is the present offset of the config servers' primary, on whose clock the balancer reads its windows.
// Only its log lines carry that.
func (c *Client) ServerZone(ctx context.Context) (*time.Location, error) {
	reply, err := AskSet[struct{ Log []string }](ctx, c, catalog.ConfigServers, Doc("getLog", "global"))
	if err != nil {
		return nil, err
	}
	return zoneOfLog(reply.Log)
}

func zoneOfLog(lines []string) (*time.Location, error) {
	for _, text := range slices.Backward(lines) {
		var line struct {
			T struct {
				Date string `json:"$date"`
			}
		}
		// The server cuts long lines short.
		if json.Unmarshal([]byte(text), &line) != nil {
			continue
		}
		if strings.HasSuffix(line.T.Date, "Z") {
			return nil, errors.New("it logs in UTC (timeStampFormat), whatever its clock is")
		}
		if logged, err := time.Parse(time.RFC3339, line.T.Date); err == nil {
			_, offset := logged.Zone()
			return time.FixedZone("", offset), nil
		}
	}
	return nil, errors.New("its log has no line with a time")
}
