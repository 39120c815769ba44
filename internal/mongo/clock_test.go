package mongo

import (
	"strings"
	"testing"
	"time"
)

func TestZoneOfLog(t *testing.T) {
	const tokyo = `{"t":{"$date":"2027-01-05T09:00:00.123+09:00"}}`
	for name, test := range map[string]struct {
		lines []string
		want  string
	}{
		"the last line counts":     {[]string{`{"t":{"$date":"2027-01-04T23:00:00.000-01:00"}}`, tokyo}, "+09:00"},
		"a line that is cut short": {[]string{tokyo, `{"t":{"$date":"2027-01-05T00:00:00.124Z"},"attr":{"comm`}, "+09:00"},
		"a line with no time":      {[]string{tokyo, `{}`}, "+09:00"},
		"a date among the attributes": {
			[]string{`{"t":{"$date":"2027-01-05T00:00:00.123+00:00"},"attr":{"when":{"$date":"2027-01-05T00:00:00.123Z"}}}`}, "+00:00",
		},
		"a log in UTC": {[]string{`{"t":{"$date":"2027-01-05T00:00:00.123Z"}}`}, "it logs in UTC"},
		"an empty log": {nil, "its log has no line"},
	} {
		var got string
		if zone, err := zoneOfLog(test.lines); err != nil {
			got = err.Error()
		} else {
			got = time.Unix(0, 0).In(zone).Format("-07:00")
		}
		if !strings.HasPrefix(got, test.want) {
			t.Errorf("%s: got %q, want %q", name, got, test.want)
		}
	}
}
