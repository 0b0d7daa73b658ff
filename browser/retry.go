package browser

import (
	"context"
	"time"
)

// patience is how long an action waits for its target to appear and be reachable.
const patience = 3 * time.Second

// retrier paces the tries at something that may yet become possible.
type retrier struct {
	until time.Time
	pause time.Duration
}

func newRetrier(ctx context.Context) *retrier {
	return &retrier{until: time.Now().Add(min(patience, timeLeft(ctx)*3/4))}
}

// again waits a little longer each time, and reports whether there is time for another try.
func (r *retrier) again(ctx context.Context) bool {
	if time.Now().After(r.until) {
		return false
	}
	select {
	case <-time.After(r.pause):
		r.pause = min(r.pause+10*time.Millisecond, 60*time.Millisecond)
		return true
	case <-ctx.Done():
		return false
	}
}
