package overlay_test

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/chromedp/cdproto/dom"
	"github.com/chromedp/cdproto/runtime"

	"github.com/axdrive/axdrive/browser"
	"github.com/axdrive/axdrive/browser/overlay"
	"github.com/axdrive/axdrive/cdp"
	"github.com/axdrive/axdrive/input"
	"github.com/axdrive/axdrive/internal/chrometest"
)

func TestMain(m *testing.M) { chrometest.Main(m) }

var must = chrometest.Must

// story is an agent in a tab, and a person who looks on through another connection.
type story struct {
	*testing.T
	*browser.Tab
	ctx     context.Context
	overlay *overlay.Overlay
	site    *chrometest.Site
	person  *cdp.Page
}

func show(t *testing.T, html string) story {
	t.Helper()
	return visit(t, chrometest.Shared(), chrometest.Routes{"/": html}, nil, nil)
}

func visit(t *testing.T, chrome *chrometest.Chrome, routes chrometest.Routes, opts *browser.Options, look *overlay.Options) story {
	t.Helper()
	s := story{T: t, ctx: chrometest.Context(t), site: chrometest.Serve(t, routes)}
	b, err := browser.Connect(s.ctx, chrome.Address, opts)
	must(t, err)
	t.Cleanup(func() { b.Close() })
	s.person = chrome.Open(t, s.site.URL+"/")
	s.Tab, err = b.Attach(s.ctx, string(s.person.ID()))
	must(t, err)
	s.overlay = overlay.Start(b, look)
	t.Cleanup(s.overlay.Close)
	s.read()
	s.says("Agent is active in this tab")
	return s
}

func (s story) read() string {
	s.Helper()
	snap, err := s.Snapshot(s.ctx, nil)
	must(s.T, err)
	return snap.String()
}

func (s story) ok(o *browser.Outcome, err error) string {
	s.Helper()
	must(s.T, err)
	return o.String()
}

func (s story) js(expression string) string {
	s.Helper()
	return chrometest.Eval(s.T, s.person, expression)
}

func (s story) expect(expression, want string) {
	s.Helper()
	if got := s.js(expression); got != want {
		s.Errorf("%s is %q, want %q", expression, got, want)
	}
}

// inside evaluates an expression with the overlay's closed root as `this`, and gives "" if there is none.
func (s story) inside(expression string) string {
	session := s.person.Session
	host, err := cdp.Call(s.ctx, session, runtime.Evaluate, runtime.EvaluateParams{Expression: `document.querySelector("html > div")`})
	if err != nil {
		return ""
	}
	node, err := cdp.Call(s.ctx, session, dom.DescribeNode, dom.DescribeNodeParams{ObjectID: host.Result.ObjectID, Pierce: new(true)})
	if err != nil || len(node.Node.ShadowRoots) == 0 {
		return ""
	}
	root, err := cdp.Call(s.ctx, session, dom.ResolveNode, dom.ResolveNodeParams{BackendNodeID: node.Node.ShadowRoots[0].BackendNodeID})
	if err != nil {
		return ""
	}
	got, err := cdp.Call(s.ctx, session, runtime.CallFunctionOn, runtime.CallFunctionOnParams{
		ObjectID: root.Object.ObjectID, FunctionDeclaration: "function(){return String(" + expression + ")}",
	})
	if err != nil {
		return ""
	}
	return strings.Trim(string(got.Result.Value), `"`)
}

func (s story) until(expression, want string) {
	s.Helper()
	chrometest.Eventually(s.T, expression+" is "+want, func() bool { return s.inside(expression) == want })
}

func (s story) says(text string) {
	s.Helper()
	s.until(`this.querySelector(".stage:popover-open:not(.hidden) .label")?.textContent`, text)
}

func (s story) stopButton() (at browser.Point) {
	s.Helper()
	chrometest.Eventually(s.T, "a Stop button", func() bool {
		_, err := fmt.Sscan(s.inside(`(b => b.width ? (b.x + b.width / 2) + " " + (b.y + b.height / 2) : "")(this.querySelector(".stop").getBoundingClientRect())`), &at.X, &at.Y)
		return err == nil
	})
	return at
}

func (s story) pressStop() {
	s.Helper()
	must(s.T, input.Click(s.ctx, s.person, input.Point(s.stopButton()), nil))
}

// interrupt starts an action that would go on for a minute, and expects press to end it.
func (s story) interrupt(press func()) {
	s.Helper()
	ended := make(chan error, 1)
	go func() {
		_, err := s.Press(s.ctx, "a", &browser.KeyOptions{Hold: input.MaxHold})
		ended <- err
	}()
	s.says("Agent is working")
	press()
	if err := <-ended; !errors.Is(err, browser.ErrStopped) {
		s.Fatalf("the action ended with %v", err)
	}
	s.says("Agent is stopped")
}

func css(selector string) browser.Query { return browser.Query{Selector: selector} }
