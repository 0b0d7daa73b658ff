package soak

import (
	"context"
	"errors"
	"os"
	"time"

	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/cdproto/systeminfo"
	"github.com/chromedp/cdproto/target"

	"github.com/axdrive/axdrive/browser"
	"github.com/axdrive/axdrive/cdp"
	"github.com/axdrive/axdrive/internal/faultproxy"
)

// A fault is something that goes wrong at one message of a call.
type fault struct {
	name string
	harm faultproxy.Harm
	// strike, if set, runs while the message is held. returned is closed once the call has.
	strike func(ctx context.Context, r *rig, returned <-chan struct{})
	// silent is set if the client cannot tell, so that it may have to run out of time.
	silent bool
	// moves is set if the page that the call was meant for is taken away.
	moves bool
	// errors are the true reasons for the call to fail.
	errors []error
}

var (
	outOfTime = []error{context.DeadlineExceeded}
	pageGone  = []error{browser.ErrDocumentGone, browser.ErrFrameGone, browser.ErrEarlierDocument}
)

var wireFaults = []fault{
	{name: "drop", harm: faultproxy.Drop, silent: true, errors: outOfTime},
	{name: "garble", harm: faultproxy.Garble, silent: true, errors: []error{context.DeadlineExceeded, browser.ErrDisconnected}},
	{name: "cut", harm: faultproxy.Cut, errors: []error{browser.ErrDisconnected}},
	{name: "delay", strike: func(context.Context, *rig, <-chan struct{}) { time.Sleep(120 * time.Millisecond) }},
	{name: "stall", silent: true, errors: outOfTime, strike: func(_ context.Context, _ *rig, returned <-chan struct{}) { <-returned }},
}

var tabFaults = []fault{
	{name: "crash", moves: true, errors: []error{browser.ErrTabCrashed}, strike: func(ctx context.Context, r *rig, _ <-chan struct{}) {
		crash(ctx, r.witness.Session)
	}},
	{name: "close", moves: true, errors: []error{browser.ErrTabClosed}, strike: func(ctx context.Context, r *rig, _ <-chan struct{}) {
		r.closeTab(ctx)
	}},
	{name: "navigate", moves: true, errors: pageGone, strike: func(ctx context.Context, r *rig, _ <-chan struct{}) {
		_, _ = cdp.Call(ctx, r.witness.Session, page.Navigate, page.NavigateParams{URL: r.site.other + "/form?stray"})
	}},
	{name: "set off", moves: true, errors: pageGone, strike: func(ctx context.Context, r *rig, _ <-chan struct{}) {
		r.script(ctx, "location.href = '/form?stray'")
	}},
}

var frameFaults = []fault{
	{name: "detach", moves: true, errors: pageGone, strike: func(ctx context.Context, r *rig, _ <-chan struct{}) {
		r.script(ctx, "document.querySelector('iframe').remove()")
	}},
	{name: "crash frame", moves: true, errors: pageGone, strike: func(ctx context.Context, r *rig, _ <-chan struct{}) {
		frames := r.witness.Frames()
		crash(ctx, frames[len(frames)-1].Session)
	}},
}

// kill ends the test's own Chrome as a power cut would.
var kill = fault{name: "kill", moves: true, errors: []error{browser.ErrDisconnected}, strike: func(ctx context.Context, r *rig, _ <-chan struct{}) {
	got, err := cdp.Call(ctx, r.chrome.Conn.Session, systeminfo.GetProcessInfo, cdp.None{})
	for _, info := range got.ProcessInfo {
		if info.Type == "browser" {
			var process *os.Process
			if process, err = os.FindProcess(int(info.ID)); err == nil {
				err = process.Kill()
			}
		}
	}
	if err != nil {
		r.t.Error(err)
	}
	await(ctx, r.chrome.Conn.Gone())
}}

func await(ctx context.Context, done <-chan struct{}) {
	select {
	case <-done:
	case <-ctx.Done():
	}
}

// crash ends a renderer. Chrome refuses while a navigation is under way.
func crash(ctx context.Context, s *cdp.Session) {
	for s.Err() == nil && ctx.Err() == nil {
		_, err := cdp.Call(ctx, s, page.Crash, cdp.None{})
		if _, refused := errors.AsType[*cdp.Error](err); refused {
			time.Sleep(10 * time.Millisecond)
		}
	}
}

func (r *rig) closeTab(ctx context.Context) {
	// Chrome forgets to close a tab that is about to commit a navigation.
	for ctx.Err() == nil {
		cdp.Send(r.chrome.Conn.Session, target.CloseTarget, target.CloseTargetParams{TargetID: r.witness.ID()})
		select {
		case <-r.witness.Gone():
			return
		case <-time.After(time.Second):
		}
	}
}

// script runs in the main frame, if that is still there to run it.
func (r *rig) script(ctx context.Context, expression string) {
	_, _ = cdp.Call(ctx, r.witness.Session, runtime.Evaluate, runtime.EvaluateParams{Expression: expression})
}
