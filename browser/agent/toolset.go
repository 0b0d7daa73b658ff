package agent

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"golang.org/x/sync/semaphore"

	"github.com/axdrive/axdrive/a11y"
	"github.com/axdrive/axdrive/browser"
	"github.com/axdrive/axdrive/browser/policy"
)

// Options configure a Toolset. A nil *Options grants no tabs.
type Options struct {
	// Grant names tabs that the tools may use besides their own: by Chrome's id or
	// its first four or more characters, by an address pattern such as
	// "*.shop.test/orders", or as "active". Each is looked up once, on the first
	// call, and must match. If they come to one tab, it becomes the current one.
	Grant []string
	// AllTabs grants every tab that shows a web page, now or later.
	AllTabs bool
	// Journal remembers request ids and logs calls. By default ids are kept in memory.
	Journal *policy.Journal
	// Middleware wraps every call and every step of a batch. The first is outermost.
	Middleware []Middleware
}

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

// Toolset is one agent's tools, current tab and memory of what it has seen.
// It is safe for concurrent use, though a batch runs alone.
type Toolset struct {
	opts    Options
	policy  *policy.Policy
	handler Handler

	connect    func(context.Context) (*browser.Browser, error)
	connecting *semaphore.Weighted
	connected  *browser.Browser // held under connecting
	ready      atomic.Pointer[browser.Browser]

	// running is shared by calls and taken whole by a batch, which holds the baseline.
	running  *semaphore.Weighted
	baseline browser.Baseline
	tabs     tabSet
}

// New returns tools that drive b under its policy.
func New(b *browser.Browser, opts *Options) *Toolset {
	return NewLazy(b.Policy(), func(context.Context) (*browser.Browser, error) { return b, nil }, opts)
}

// NewLazy returns tools that get their browser on the first call. p must be that
// browser's policy. If connect fails, the next call tries again; once it has
// succeeded it is never called again. Closing the browser is the caller's job.
func NewLazy(p *policy.Policy, connect func(context.Context) (*browser.Browser, error), opts *Options) *Toolset {
	s := &Toolset{
		opts: *cmp.Or(opts, &Options{}), policy: p, connect: connect, handler: journaled,
		connecting: semaphore.NewWeighted(1), running: semaphore.NewWeighted(math.MaxInt32),
	}
	s.opts.Journal = cmp.Or(s.opts.Journal, &policy.Journal{})
	s.tabs.init(s.opts.AllTabs)
	for _, wrap := range slices.Backward(s.opts.Middleware) {
		s.handler = wrap(s.handler)
	}
	return s
}

// Browser returns the browser, and connects to it if this is the first use.
func (s *Toolset) Browser(ctx context.Context) (*browser.Browser, error) {
	if b := s.ready.Load(); b != nil {
		return b, nil
	}
	if err := s.connecting.Acquire(ctx, 1); err != nil {
		return nil, err
	}
	defer s.connecting.Release(1)
	if b := s.ready.Load(); b != nil {
		return b, nil
	}
	if s.connected == nil {
		b, err := s.connect(ctx)
		if err != nil {
			return nil, err
		}
		s.connected = b
	}
	if err := s.tabs.grant(ctx, s.connected, s.opts.Grant); err != nil {
		return nil, err
	}
	s.ready.Store(s.connected)
	return s.connected, nil
}

// Call runs a tool with the JSON arguments that a model gave. See [Parse].
func (s *Toolset) Call(ctx context.Context, tool string, arguments []byte) *Result {
	call, err := Parse(tool, arguments)
	if err != nil {
		return &Result{Err: err}
	}
	return s.Do(ctx, call)
}

// Check returns the error that a call would fail with whatever the browser shows:
// it is malformed, or the policy rules it out. It does not connect.
func (s *Toolset) Check(call Call) error {
	if err := call.check(); err != nil {
		return fmt.Errorf("%w: %w", ErrBadCall, err)
	}
	return call.permitted(s.policy)
}

// A limited Input can be ruled out by a policy before it runs.
type limited interface{ permitted(*policy.Policy) error }

func (c Call) permitted(p *policy.Policy) error {
	if e := entryOf(c.Input); e.gate != nil && !e.gate(p) {
		return &policy.Refusal{What: e.name, Reason: "the user has not turned this tool on"}
	}
	if input, ok := c.Input.(limited); ok {
		return input.permitted(p)
	}
	return nil
}

// Do runs a call. The result is never nil.
func (s *Toolset) Do(ctx context.Context, call Call) *Result {
	if err := call.check(); err != nil {
		return &Result{Err: fmt.Errorf("%w: %w", ErrBadCall, err)}
	}
	b, err := s.Browser(ctx)
	if err != nil {
		return &Result{Err: err}
	}
	share := int64(1)
	if _, alone := call.Input.(Batch); alone {
		share = math.MaxInt32
	}
	if err := s.running.Acquire(ctx, share); err != nil {
		return &Result{Err: err}
	}
	defer s.running.Release(share)
	return s.dispatch(s.baseline.With(ctx), b, call)
}

func (s *Toolset) dispatch(ctx context.Context, b *browser.Browser, call Call) *Result {
	r := &Request{Call: call, ReadOnly: entryOf(call.Input).readOnly, set: s, browser: b}
	tabs, isTabs := call.Input.(Tabs)
	if isTabs {
		r.ReadOnly = tabs.Action != "new" && tabs.Action != "close"
	}
	if fetch, ok := call.Input.(Fetch); ok {
		r.ReadOnly = fetch.reads()
	}
	if !isTabs || tabs.Action == "select" || tabs.Action == "close" {
		r.Tab, r.noTab = s.tabs.find(ctx, b, call.TabID)
	}
	return s.handler(ctx, r)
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
	if text := r.browser.Redact(err.Error()); text != err.Error() {
		return scrubbed{text, err}
	}
	return err
}

type scrubbed struct {
	text string
	err  error
}

func (e scrubbed) Error() string { return e.text }
func (e scrubbed) Unwrap() error { return e.err }

// subject is what the journal says a request was aimed at. It holds no typed text.
func (r *Request) subject() string {
	switch input := r.Input.(type) {
	case aimed:
		return r.browser.Redact(input.spot().describe())
	case addressed:
		return r.redactURL(strings.TrimSpace(input.address()))
	}
	return ""
}
