package main

import (
	"cmp"
	"context"
	"strings"

	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/cdproto/target"

	"github.com/axdrive/axdrive/cdp"
)

// floor sends the bare commands that do a job, and checks nothing on the way.
// What it takes is about Chrome's own time. Attaching also lists the frames.
var floor = driver{name: "floor", open: func(ctx context.Context, chrome, url string) ([]job, func(), error) {
	conn, err := cdp.Dial(ctx, chrome, nil)
	if err != nil {
		return nil, nil, err
	}
	value := func(s *cdp.Session, script string) (string, error) {
		got, err := cdp.Call(ctx, s, runtime.Evaluate, runtime.EvaluateParams{Expression: script, AwaitPromise: new(true)})
		if err := done(got.ExceptionDetails == nil, err); err != nil {
			return "", err
		}
		return string(got.Result.Value), nil
	}
	open := func() (*cdp.Page, error) {
		made, err := cdp.Call(ctx, conn.Session, target.CreateTarget, target.CreateTargetParams{URL: url})
		if err != nil {
			return nil, err
		}
		tab, err := conn.Attach(ctx, made.TargetID)
		for loaded := ""; err == nil && loaded != "true"; {
			loaded, _ = value(tab.Session, `!!window.done && (document.readyState == "complete" || new Promise(r => onload = () => r(true)))`)
			err = tab.Err()
		}
		return tab, err
	}
	closeTab := func(tab *cdp.Page) error {
		if tab == nil {
			return nil
		}
		return failure(cdp.Call(ctx, conn.Session, target.CloseTarget, target.CloseTargetParams{TargetID: tab.ID()}))
	}
	tab, err := open()
	if err != nil {
		return nil, nil, err
	}
	js := func(script string) func() error { return func() error { return failure(value(tab.Session, script)) } }
	dialed := func(use func(*cdp.Conn) error) func() error {
		return func() error {
			other, err := cdp.Dial(ctx, chrome, nil)
			if err != nil {
				return err
			}
			defer other.Close()
			return use(other)
		}
	}
	onButton := func(kind input.DispatchMouseEventType) cdp.Reply[cdp.None] {
		return cdp.Send(tab.Session, input.DispatchMouseEvent, input.DispatchMouseEventParams{Type: kind, X: 30, Y: 40, Button: "left", ClickCount: 1})
	}
	var opened *cdp.Page
	return []job{
		{"connect", nil, dialed(func(other *cdp.Conn) error {
			return failure(cdp.Call(ctx, other.Session, target.GetTargets, target.GetTargetsParams{}))
		})},
		{"attach", js(beforeRead), dialed(func(other *cdp.Conn) error {
			again, err := other.Attach(ctx, tab.ID())
			if err != nil {
				return err
			}
			title, err := value(again.Session, "document.title")
			return done(title == `"Benchmark"`, err)
		})},
		{"text", js(beforeRead), func() error {
			text, err := value(tab.Session, "document.body.innerText")
			return done(strings.Contains(text, "Second"), err)
		}},
		{"click", js(beforeClick), func() error {
			press, release := onButton(input.DispatchMouseEventTypeMousePressed), onButton(input.DispatchMouseEventTypeMouseReleased)
			return cmp.Or(press.Err(ctx), release.Err(ctx))
		}},
		{"screenshot", js(beforeRead), func() error {
			return failure(cdp.Call(ctx, tab.Session, page.CaptureScreenshot, page.CaptureScreenshotParams{
				Format: page.CaptureScreenshotFormatJpeg, Quality: new(int64(80)), OptimizeForSpeed: new(true),
			}))
		}},
		{"open", func() error { return closeTab(opened) }, func() (err error) {
			opened, err = open()
			return err
		}},
	}, func() { _, _, _ = closeTab(opened), closeTab(tab), conn.Close() }, nil
}}
