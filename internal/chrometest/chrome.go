// Package chrometest gives tests a real Chromium and small sites on loopback.
//
// A package's tests share one browser: call Main from TestMain. Tabs open in the
// background, with Chrome's throttling left on, as they do for users.
package chrometest

import (
	"context"
	"fmt"
	"os"
	"sync"
	"testing"
	"time"

	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/cdproto/target"

	"github.com/axdrive/axdrive/cdp"
	"github.com/axdrive/axdrive/internal/launcher"
)

// LoopbackOnly is the flag that keeps a test browser off the network.
const LoopbackOnly = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost, EXCLUDE *.localhost"

// patience is far more than any test needs, even on a busy machine.
const patience = time.Minute

// Chrome is a running test browser.
type Chrome struct {
	// Address is its ws address, for connections of a test's own.
	Address string
	// Conn sees the browser apart from whatever is under test.
	Conn *cdp.Conn

	process *launcher.Chrome
}

var (
	sharedOnce sync.Once
	shared     *Chrome
)

// Main runs a package's tests and then ends the shared browser.
func Main(m *testing.M) {
	code := m.Run()
	if shared != nil {
		shared.Close()
	}
	os.Exit(code)
}

// Shared returns the browser that a package's tests and examples share.
func Shared() *Chrome {
	sharedOnce.Do(func() {
		var err error
		if shared, err = start(launcher.Options{}); err != nil {
			fmt.Fprintln(os.Stderr, "the tests need a browser:", err)
			os.Exit(1)
		}
	})
	return shared
}

// Start starts a browser for one test that needs its own flags or harms it.
func Start(t testing.TB, opts launcher.Options) *Chrome {
	t.Helper()
	c, err := start(opts)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(c.Close)
	return c
}

func start(opts launcher.Options) (*Chrome, error) {
	ctx, cancel := context.WithTimeout(context.Background(), patience)
	defer cancel()
	opts.Flags = append(opts.Flags, "--remote-debugging-port=0", "--disable-gpu", LoopbackOnly)
	process, err := launcher.Start(ctx, opts)
	if err != nil {
		return nil, err
	}
	c := &Chrome{Conn: cdp.NewConn(process.Transport(), nil), process: process}
	for {
		if c.Address, err = launcher.Running(process.Profile()); err == nil {
			return c, nil
		}
		if ctx.Err() != nil {
			c.Close()
			return nil, err
		}
		time.Sleep(10 * time.Millisecond)
	}
}

// Close ends the browser.
func (c *Chrome) Close() { _ = c.process.Close() }

// Context returns a context that ends with the test, or after a minute.
func Context(t testing.TB) context.Context {
	ctx, cancel := context.WithTimeout(t.Context(), patience)
	t.Cleanup(cancel)
	return ctx
}

// Page shows html in a new background tab of the shared browser. See Serve.
func Page(t testing.TB, html string) *cdp.Page {
	t.Helper()
	return Shared().Open(t, Serve(t, Routes{"/": html}).URL+"/")
}

// Open loads an address in a new background tab, which closes with the test.
func (c *Chrome) Open(t testing.TB, url string) *cdp.Page {
	t.Helper()
	ctx := Context(t)
	created, err := cdp.Call(ctx, c.Conn.Session, target.CreateTarget, target.CreateTargetParams{URL: "about:blank", Background: new(true)})
	Must(t, err)
	t.Cleanup(func() {
		cdp.Send(c.Conn.Session, target.CloseTarget, target.CloseTargetParams{TargetID: created.TargetID})
	})
	p, err := c.Conn.Attach(ctx, created.TargetID)
	Must(t, err)
	defer p.Wake()()
	_, err = cdp.Call(ctx, p.Session, page.Navigate, page.NavigateParams{URL: url})
	Must(t, err)
	Until(t, p, `location.href !== "about:blank" && document.readyState === "complete"`)
	Must(t, p.Sync(ctx))
	return p
}

// Eval returns the value of an expression in the page's own world, printed as text.
func Eval(t testing.TB, p *cdp.Page, expression string) string {
	t.Helper()
	text, err := eval(Context(t), p, expression)
	Must(t, err)
	return text
}

func eval(ctx context.Context, p *cdp.Page, expression string) (string, error) {
	var got struct {
		Result struct {
			Value any `json:"value"`
		} `json:"result"`
		ExceptionDetails *runtime.ExceptionDetails `json:"exceptionDetails"`
	}
	params := runtime.EvaluateParams{Expression: expression, ReturnByValue: new(true), AwaitPromise: new(true)}
	if err := p.Call(ctx, runtime.Evaluate.Method, params, &got); err != nil {
		return "", err
	}
	if e := got.ExceptionDetails; e != nil && e.Exception != nil {
		return "", fmt.Errorf("%s: %s", expression, e.Exception.Description)
	}
	return fmt.Sprint(got.Result.Value), nil
}

// Until waits for an expression to be true in the page's own world.
func Until(t testing.TB, p *cdp.Page, expression string) {
	t.Helper()
	ctx := Context(t)
	Eventually(t, expression, func() bool {
		text, _ := eval(ctx, p, "Boolean("+expression+")") // it may fail in mid-navigation
		return text == "true"
	})
}

// Eventually waits for a condition, and fails the test if it never holds.
func Eventually(t testing.TB, what string, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(patience / 2); !holds(); time.Sleep(10 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("never happened: %s", what)
		}
	}
}

// Must fails the test on an error.
func Must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
