package waiting

import (
	"cmp"
	"context"
	"errors"
	"strings"
	"time"

	"github.com/axdrive/axdrive/cdp"
)

// IdleOptions say what counts as idle. A nil *IdleOptions means the defaults.
type IdleOptions struct {
	Quiet time.Duration // how long no request may be under way; 500 ms by default
	Min   time.Duration // the least time to wait
	Max   time.Duration // when to give up; 10 s by default
}

// Idle waits until no request of the tab, its frames or its workers has been
// under way for a quiet time, which may have begun before the call. It ignores
// streams, sockets, media, beacons, steady polls, well-known analytics and
// advertising hosts, and requests that have gone unanswered for 10 s.
// At Max it returns a *TimeoutError that lists what is pending.
func Idle(ctx context.Context, p *cdp.Page, opts *IdleOptions) error {
	o := *cmp.Or(opts, &IdleOptions{})
	quiet, began := cmp.Or(o.Quiet, 500*time.Millisecond), time.Now()
	limit := began.Add(cmp.Or(o.Max, max(defaultTimeout, o.Min+quiet)))
	t := trackerOf(p)
	ctx, cancel := p.Bind(ctx)
	defer cancel()
	if err := p.Sync(ctx); err != nil {
		return err
	}

	var pending []request
	idle, err := t.await(ctx, limit, func() (again time.Duration) {
		if pending, again = t.busy(time.Time{}); again > 0 {
			return again
		}
		t.mu.Lock()
		defer t.mu.Unlock()
		return max(quiet-time.Since(t.lastEnd), o.Min-time.Since(began))
	})
	if idle || err != nil && !errors.Is(ctx.Err(), context.DeadlineExceeded) {
		return err
	}
	seen := "requests keep coming"
	if len(pending) > 0 {
		seen = "pending: " + strings.Join(t.describe(pending), ", ")
	}
	return &TimeoutError{For: "the network to go idle", After: time.Since(began), LastSeen: seen}
}
