package agent

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"
	"sync/atomic"

	"golang.org/x/sync/semaphore"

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
