package waiting

import "testing"

func TestAnalyticsHostsAreNoiseExceptAtHome(t *testing.T) {
	for _, c := range []struct {
		address, page string
		want          bool
	}{
		{"https://region1.google-analytics.com/g/collect", "https://shop.test/", true},
		{"https://api.mixpanel.com/track", "https://shop.test/", true},
		{"https://api.mixpanel.com/report", "https://mixpanel.com/home", false},
		{"https://notdoubleclick.net/", "https://shop.test/", false},
		{"https://shop.test/?from=doubleclick.net", "https://shop.test/", false},
	} {
		if got := isNoise(c.address, c.page); got != c.want {
			t.Errorf("%s on %s: %v", c.address, c.page, got)
		}
	}
}
