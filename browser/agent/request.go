package agent

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/axdrive/axdrive/a11y"
	"github.com/axdrive/axdrive/browser"
	"github.com/axdrive/axdrive/browser/policy"
	"github.com/axdrive/axdrive/internal/dom"
	"github.com/axdrive/axdrive/internal/redact"
)

// A Handler runs a call. It never returns nil.
type Handler func(ctx context.Context, r *Request) *Result

// Middleware adds logging, spans or checks. To refuse a call, return a Result
// with an Err and do not call next.
type Middleware func(next Handler) Handler

// Request is a call on its way to the browser.
type Request struct {
	Call
	// Tab is the tab that the call is for. It is nil if the call opens one or needs
	// none, or if there is no such tab.
	Tab *browser.Tab
	// ReadOnly is set if the call changes nothing.
	ReadOnly bool

	set     *Toolset
	browser *browser.Browser
	noTab   error // why Tab is nil
}

// Element describes what the call aims at, before it acts. It is nil if there is no such thing.
func (r *Request) Element(ctx context.Context) (*a11y.Details, error) {
	aimed, ok := r.Input.(aimed)
	if !ok || r.Tab == nil {
		return nil, nil
	}
	target, err := r.locate(ctx, aimed.spot(), loosely)
	if err != nil || target == nil {
		return nil, err
	}
	return r.Tab.Inspect(ctx, target)
}

// journaled runs a request unless its id has been seen. That comes before any
// complaint about the tab: after a crash, a repeat must hear of the first try.
func journaled(ctx context.Context, r *Request) *Result {
	began := time.Now()
	entry := policy.Call{ID: r.RequestID, Tool: r.Tool(), Target: r.subject(), ReadOnly: r.ReadOnly}
	if r.Tab != nil {
		entry.Tab = r.Tab.ID()
	}
	if r.RequestID != "" {
		arguments, _ := json.Marshal(r.Call) // its check has passed
		entry.Args = string(arguments)
	}
	res := &Result{}
	first, err := r.set.opts.Journal.Do(ctx, entry, func() policy.Outcome {
		res.Err = r.explain(r.execute(ctx, res))
		return policy.Outcome{Text: res.unmarked(), Failed: res.Err != nil}
	})
	if first != nil && first.Repeated {
		const said = "this request id was seen before, so nothing was done again; its first outcome:\n"
		if res.Repeated = true; first.Failed {
			res.Err = errors.New(said + first.Text)
		} else {
			res.Text = said + first.Text
		}
	}
	if err != nil {
		res.Err = errors.Join(res.Err, err)
	}
	res.Took = time.Since(began)
	return res
}

type resultKey struct{}

func (r *Request) execute(ctx context.Context, res *Result) error {
	if r.browser.Stopped() {
		return browser.ErrStopped
	}
	if err := r.permitted(r.set.policy); err != nil {
		return err
	}
	switch r.Input.(type) {
	case Tabs, Batch, Navigate, Fetch, Confirm: // these see to a missing tab themselves, and read no page that is there
	default:
		if r.noTab != nil {
			return r.noTab
		}
		if err := r.set.tabs.admit(r.Tab); err != nil {
			return err
		}
	}
	defer r.browser.Observe(func(ctx context.Context, phase browser.Phase, step *browser.Step) {
		if phase == browser.Ended && step.Element != nil && ctx.Value(resultKey{}) == res {
			res.Element = step.Element
		}
	})()
	err := r.Input.run(context.WithValue(ctx, resultKey{}, res), r, res)
	if r.Tab != nil {
		res.TabID = r.set.tabs.shortID(r.Tab.ID())
	}
	return err
}

// explain scrubs an error, and adds the way on that only the tools know.
func (r *Request) explain(err error) error {
	if err == nil {
		return nil
	}
	if _, isBatch := r.Input.(Batch); !isBatch && errors.Is(err, browser.ErrTabClosed) {
		err = fmt.Errorf("%w; use tabs to select another or to open a new one", err)
	}
	return r.secrets().Error(err)
}

func (r *Request) secrets() *redact.Set { return dom.SecretsOf(r.browser.Conn()) }

// subject is what the journal says a request was aimed at. It holds no typed text.
func (r *Request) subject() string {
	switch input := r.Input.(type) {
	case aimed:
		return r.browser.Redact(input.spot().describe())
	case addressed:
		return r.secrets().URL(strings.TrimSpace(input.address()))
	}
	return ""
}
