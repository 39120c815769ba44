package mongo

import (
	"testing"
)

func TestFeaturesFollowBinariesAndFCV(t *testing.T) {
	for _, test := range []struct {
		version Version
		feature Feature
		has     bool
	}{
		{Version{7, 0, 34, Series{7, 0}}, Unsharding, false},
		{Version{8, 0, 23, Series{7, 0}}, Unsharding, false},
		{Version{8, 0, 23, Series{8, 0}}, Unsharding, true},
		{Version{8, 0, 23, Series{}}, Unsharding, true},
		{Version{8, 0, 9, Series{8, 0}}, TimeSeriesReshard, false},
		{Version{8, 3, 0, Series{8, 0}}, TimeSeriesReshard, true},
		{Version{8, 3, 7, Series{8, 0}}, BalancerDayWindows, false},
		{Version{8, 3, 7, Series{8, 0}}, UserKeyRefine, true},
		{Version{9, 0, 0, Series{8, 3}}, BalancerDayWindows, true},
	} {
		if test.version.Has(test.feature) != test.has {
			t.Errorf("%s at FCV %q, %s: want %t", test.version, test.version.FCV, test.feature.name, test.has)
		}
	}
}
