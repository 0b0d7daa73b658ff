package browser

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/axdrive/axdrive/waiting"
)

const (
	callTimeout       = 10 * time.Second
	navigationTimeout = 30 * time.Second
)

// A call is one use of a Tab. Every one goes through do.
type call struct {
	name     string
	readOnly bool
	timeout  time.Duration // callTimeout if zero
	unqueued bool
	// leaves is set for a call that replaces the page, whatever the policy says of it.
	leaves bool
	// answers is set for the call that an open dialog does not refuse.
	answers bool
}

// do runs the body of a call in its turn, within its time, until Stop or a
// dialog, before the observers' eyes, and with no secret in its error.
func do[T any](ctx context.Context, t *Tab, c call, body func(context.Context, *Step) (T, error)) (result T, err error) {
	b := t.browser
	ctx, release := b.brake.bind(ctx)
	defer release()
	if err := context.Cause(ctx); err != nil {
		return result, err
	}
	if !c.unqueued {
		leave, err := t.awaitTurn(ctx)
		if err != nil {
			return result, err
		}
		defer leave()
	}
	ctx, stopClock := withClock(ctx, cmp.Or(c.timeout, callTimeout))
	defer stopClock()
	if err := t.page.Sync(ctx); err != nil {
		return result, err
	}
	if !c.answers {
		var unbind func()
		ctx, unbind = t.dialogs.bind(ctx)
		defer unbind()
	}

	if !c.readOnly {
		defer b.popupGate.hold()()
	}
	step := &Step{Tab: t, Action: c.name, ReadOnly: c.readOnly, Began: time.Now()}
	if err = cmp.Or(context.Cause(ctx), t.admit(c)); err == nil {
		b.observers.tell(ctx, Began, step)
		defer func() {
			step.Err = err
			b.observers.tell(context.WithoutCancel(ctx), Ended, step)
		}()
		result, err = body(ctx, step)
		t.haltIfStopped(ctx, c)
	}
	err = b.secrets.Error(t.explainTimeout(err))
	b.log.InfoContext(ctx, c.name, "tab", t.ID(), "took", time.Since(step.Began), "error", err)
	return result, err
}

func (t *Tab) awaitTurn(ctx context.Context) (leave func(), err error) {
	select {
	case t.queue <- struct{}{}:
		return func() { <-t.queue }, nil
	case <-ctx.Done():
		return nil, context.Cause(ctx)
	}
}

// admit checks the page against the policy before it is read or driven.
func (t *Tab) admit(c call) error {
	if c.leaves {
		return nil
	}
	return t.browser.opts.Policy.CheckDocument(t.page.Main().URL)
}

// bounded is do for the calls that need no page.
func bounded[T any](ctx context.Context, b *Browser, body func(context.Context) (T, error)) (T, error) {
	ctx, release := b.brake.bind(ctx)
	defer release()
	ctx, stopClock := withClock(ctx, callTimeout)
	defer stopClock()
	if err := context.Cause(ctx); err != nil {
		var none T
		return none, err
	}
	result, err := body(ctx)
	return result, b.secrets.Error(err)
}

// explainTimeout says why a call ran out of time, unless its error does already.
func (t *Tab) explainTimeout(err error) error {
	if failed, ok := errors.AsType[*ActionError](err); ok {
		failed.Err = t.explainTimeout(failed.Err)
		return err
	}
	if err != context.DeadlineExceeded && err != ErrNotResponding { //nolint:errorlint // a wrapped one has its reason
		return err
	}
	if address := waiting.Loading(t.page); address != "" {
		return fmt.Errorf("%w: it is waiting for the server of %s; wait, or navigate elsewhere", ErrNotResponding, address)
	}
	return fmt.Errorf("%w: a script may be stuck; wait, or close the tab", ErrNotResponding)
}
