package chrometest

import (
	"context"
	"fmt"
	"testing"

	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/cdproto/target"

	"github.com/axdrive/axdrive/cdp"
)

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
