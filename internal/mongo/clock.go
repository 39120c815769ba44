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
	for _, text := range slices.Backward(reply.Log) {
		var line struct {
			T struct {
				Date time.Time `json:"$date"`
			}
		}
		// The server cuts long lines short.
		if json.Unmarshal([]byte(text), &line) != nil {
			continue
		}
		if strings.Contains(text, line.T.Date.Format("15:04:05.000")+`Z"`) {
			return nil, errors.New("it logs in UTC (timeStampFormat), whatever its clock is")
		}
		_, offset := line.T.Date.Zone()
		return time.FixedZone("", offset), nil
	}
	return nil, errors.New("its log has no line with a time")
}
