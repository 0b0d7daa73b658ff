package browser

import (
	"context"
	"errors"
	"time"

	"github.com/axdrive/axdrive/a11y"
	"github.com/axdrive/axdrive/internal/dom"
	"github.com/axdrive/axdrive/waiting"
)

// longestWait bounds a condition that sets its own time, if the context has no deadline.
const longestWait = time.Hour

// A Condition is something to Wait for. It can be used any number of times.
type Condition struct {
	what string
	wait func(ctx context.Context, t *Tab, o *Outcome) error
}

// String names the condition.
func (c Condition) String() string { return c.what }

// Wait waits until a condition holds, through navigations, and reports what
// changed meanwhile. At ctx's deadline, or after 10 s, it fails with a
// *waiting.TimeoutError that says what it last saw. It does not hold up other calls.
func (t *Tab) Wait(ctx context.Context, condition Condition) (*Outcome, error) {
	if condition.wait == nil {
		return nil, errors.New("no condition was given")
	}
	return do(ctx, t, call{name: "wait", readOnly: true, unqueued: true, timeout: longestWait}, func(ctx context.Context, step *Step) (*Outcome, error) {
		step.Detail = t.browser.secrets.String(condition.what)
		o := &Outcome{}
		before, err := t.captureUnlessLoading(ctx)
		if err == nil {
			err = condition.wait(ctx, t, o)
		}
		if err == nil {
			err = t.admit(call{})
		}
		if err == nil && waiting.Loading(t.page) == "" {
			// The condition may have held at the last moment, so the read gets time of its own.
			reading, cancel := context.WithTimeout(context.WithoutCancel(ctx), callTimeout)
			defer cancel()
			reading, unbind := t.dialogs.bind(reading)
			defer unbind()
			select {
			case t.queue <- struct{}{}:
				defer func() { <-t.queue }()
			default:
				reading = (&Baseline{}).With(reading) // the baseline is with the action that is under way
			}
			_, err = t.compare(reading, o, before, false)
		}
		if err != nil {
			return nil, err
		}
		o.Earlier, o.Notes = false, append([]string{"done waiting for " + step.Detail}, o.Notes...)
		t.deliverNews(ctx, o)
		step.Outcome = o
		return o, nil
	})
}

// captureUnlessLoading returns the page to compare with, or nil if it cannot be read just now.
func (t *Tab) captureUnlessLoading(ctx context.Context) (*a11y.Snapshot, error) {
	if seen, _ := baselineOf(ctx).get(t); seen != nil || waiting.Loading(t.page) != "" {
		return nil, nil
	}
	soon, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	before, err := a11y.Capture(soon, t.page)
	if dom.Gone(err) || errors.Is(err, context.DeadlineExceeded) {
		return nil, nil
	}
	return before, err
}
