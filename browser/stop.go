package browser

import (
	"context"
	"errors"
	"sync"

	"github.com/chromedp/cdproto/page"

	"github.com/axdrive/axdrive/cdp"
	"github.com/axdrive/axdrive/input"
	"github.com/axdrive/axdrive/waiting"
)

// ErrStopped is the error of every call between Stop and Resume.
var ErrStopped = errors.New("the person stopped the browser; do not try again or work around it")

// inFlight is a set of calls that can be ended together.
type inFlight map[context.Context]context.CancelCauseFunc

// join adds a call, already ended if cause is not nil. The caller holds mu.
func (f *inFlight) join(ctx context.Context, mu *sync.Mutex, cause error) (context.Context, func()) {
	ctx, cancel := context.WithCancelCause(ctx)
	if cause != nil {
		cancel(cause)
	}
	if *f == nil {
		*f = inFlight{}
	}
	(*f)[ctx] = cancel
	return ctx, func() {
		cancel(nil)
		mu.Lock()
		defer mu.Unlock()
		delete(*f, ctx)
	}
}

func (f *inFlight) end(cause error) {
	for _, cancel := range *f {
		cancel(cause)
	}
}

type brake struct {
	mu    sync.Mutex
	cause error
	calls inFlight
}

func (br *brake) bind(ctx context.Context) (context.Context, func()) {
	br.mu.Lock()
	defer br.mu.Unlock()
	return br.calls.join(ctx, &br.mu, br.cause)
}

func (br *brake) set(cause error) {
	br.mu.Lock()
	defer br.mu.Unlock()
	if br.cause = cause; cause != nil {
		br.calls.end(cause)
	}
}

// Stop ends every call in flight with ErrStopped, and refuses more until Resume.
// Held keys and buttons are let go, and a navigation that a call began is called
// off. Input that has reached a page cannot be taken back.
func (b *Browser) Stop() {
	b.brake.set(ErrStopped)
	for _, t := range b.tabs.all() {
		input.Abort(t.page)
	}
	b.observers.tell(context.Background(), Stopped, &Step{})
}

// haltIfStopped calls off the navigation of a call that Stop has ended.
func (t *Tab) haltIfStopped(ctx context.Context, c call) {
	if !c.readOnly && errors.Is(context.Cause(ctx), ErrStopped) && (c.leaves || waiting.Loading(t.page) != "") {
		cdp.Send(t.page.Session, page.StopLoading, cdp.None{})
	}
}

// Resume takes calls again after Stop. It is for the host program: no tool resumes.
func (b *Browser) Resume() {
	b.brake.set(nil)
	b.observers.tell(context.Background(), Resumed, &Step{})
}

// Stopped reports whether Stop is in force.
func (b *Browser) Stopped() bool {
	b.brake.mu.Lock()
	defer b.brake.mu.Unlock()
	return b.brake.cause != nil
}
