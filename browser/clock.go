package browser

import (
	"cmp"
	"context"
	"sync"
	"sync/atomic"
	"time"
)

// clock is a timeout that stands still while a person is being asked.
type clock struct {
	mu     sync.Mutex
	timer  *time.Timer
	due    time.Time
	pauses int
	paused time.Time
}

type clockKey struct{}

// withClock bounds a context that has no deadline of its own.
func withClock(ctx context.Context, timeout time.Duration) (context.Context, func()) {
	if _, ok := ctx.Deadline(); ok {
		return ctx, func() {}
	}
	ctx, cancel := context.WithCancelCause(ctx)
	c := &clock{due: time.Now().Add(timeout), timer: time.AfterFunc(timeout, func() { cancel(ErrNotResponding) })}
	return context.WithValue(ctx, clockKey{}, c), func() { c.timer.Stop(); cancel(nil) }
}

// pauseClock stops a call's time from running until resume is called.
func pauseClock(ctx context.Context) (resume func()) {
	c, ok := ctx.Value(clockKey{}).(*clock)
	if !ok {
		return func() {}
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.pauses++; c.pauses == 1 {
		c.timer.Stop()
		c.paused = time.Now()
	}
	return func() {
		c.mu.Lock()
		defer c.mu.Unlock()
		if c.pauses--; c.pauses == 0 && ctx.Err() == nil {
			c.due = c.due.Add(time.Since(c.paused))
			c.timer.Reset(time.Until(c.due))
		}
	}
}

// timeLeft says how long a call may still take.
func timeLeft(ctx context.Context) time.Duration {
	if deadline, ok := ctx.Deadline(); ok {
		return time.Until(deadline)
	}
	c, ok := ctx.Value(clockKey{}).(*clock)
	if !ok {
		return callTimeout
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	return time.Until(c.due)
}

// stamp is a time that goroutines share.
type stamp struct{ at atomic.Pointer[time.Time] }

func (s *stamp) set(at time.Time) { s.at.Store(&at) }
func (s *stamp) get() time.Time   { return *cmp.Or(s.at.Load(), &time.Time{}) }
