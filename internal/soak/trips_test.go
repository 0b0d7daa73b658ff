package soak

import (
	"context"
	"testing"
	"time"

	"github.com/axdrive/axdrive/internal/chrometest"
	"github.com/axdrive/axdrive/internal/faultproxy"
)

func TestRoundTripsToARemoteBrowser(t *testing.T) {
	checkLeaks(t)
	ctx, r := chrometest.Context(t), newRig(t, chrometest.Shared())
	must(t, r.show(ctx, "/form", call{query: "quiet"}))
	r.proxy.SetLatency(50 * time.Millisecond)
	for _, c := range []struct {
		name string
		most int
		run  func(context.Context) error
	}{
		{"a default read", 2, func(ctx context.Context) error { return shows(r.Snapshot(ctx, nil)) }},
		{"a settled click", 6, func(ctx context.Context) error { return errorOf(r.Click(ctx, r.refs["Buy"], nil)) }},
	} {
		// The first run warms the page. A busy machine can raise a count, and never lower it.
		var counts faultproxy.Counts
		for try := 0; try < 2 || try < 10 && counts.RoundTrips > c.most; try++ {
			r.proxy.Reset()
			must(t, c.run(ctx))
			counts = r.proxy.Counts()
		}
		t.Logf("%s: %d round trips: %v", c.name, counts.RoundTrips, counts.Trips)
		if counts.RoundTrips < 1 || counts.RoundTrips > c.most {
			t.Errorf("%s should take 1 to %d round trips", c.name, c.most)
		}
	}
}
