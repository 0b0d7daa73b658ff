package waiting

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/axdrive/axdrive/cdp"
	"github.com/axdrive/axdrive/internal/deadline"
	"github.com/axdrive/axdrive/internal/dom"
)

const defaultTimeout = 10 * time.Second

// TimeoutError is a wait that ran out. It is a context.DeadlineExceeded.
type TimeoutError struct {
	For      string
	After    time.Duration
	LastSeen string
}

func (e *TimeoutError) Error() string {
	return fmt.Sprintf("waited %v for %s; last seen: %s", e.After.Round(100*time.Millisecond), e.For, e.LastSeen)
}

func (e *TimeoutError) Unwrap() error { return context.DeadlineExceeded }

// Check looks once whether something holds, and if not, says what it saw instead.
type Check func(ctx context.Context) (holds bool, seen string, err error)

// Until repeats a check until it holds, through navigations. At ctx's deadline,
// or after 10 s if it has none, it returns a *TimeoutError. what names the goal.
func Until(ctx context.Context, p *cdp.Page, what string, check Check) error {
	const firstPause, longestPause = 10 * time.Millisecond, 80 * time.Millisecond
	ctx, release := deadline.Default(ctx, defaultTimeout, nil)
	defer release()
	bounded := ctx
	ctx, cancel := p.Bind(ctx)
	defer cancel()
	defer p.Wake()()

	began, lastSeen := time.Now(), "the page did not answer"
	for pause := firstPause; ; pause = min(2*pause, longestPause) {
		asked := time.Now()
		holds, seen, err := check(ctx)
		switch {
		case err == nil && holds:
			return nil
		case err == nil:
			lastSeen = cmp.Or(seen, lastSeen)
		case !dom.Gone(err) && ctx.Err() == nil:
			return err
		}
		select {
		case <-time.After(max(pause, time.Since(asked))): // a costly check leaves the page half its time
		case <-ctx.Done():
			if errors.Is(bounded.Err(), context.DeadlineExceeded) {
				return &TimeoutError{For: what, After: time.Since(began), LastSeen: lastSeen}
			}
			return context.Cause(ctx)
		}
	}
}
