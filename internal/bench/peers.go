package main

import (
	"cmp"
	"context"
	"net/http"
	"strings"

	"github.com/chromedp/cdproto/accessibility"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/remote"
	"github.com/go-rod/rod"
	rodcdp "github.com/go-rod/rod/lib/cdp"
	"github.com/go-rod/rod/lib/input"
	"github.com/go-rod/rod/lib/proto"
)

// The peers' trees and text leave out frames, and their clicks are not checked on the real event.

var viaChromedp = driver{name: "chromedp", open: func(ctx context.Context, chrome, url string) ([]job, func(), error) {
	allocator, disconnect := remote.NewAllocator(ctx, chrome)
	tab, closeTab := chromedp.NewContext(allocator)
	if err := chromedp.Do(tab, chromedp.Navigate(url)); err != nil {
		return nil, nil, err
	}
	js := func(script string) func() error {
		return func() error { return failure(chromedp.Run(tab, chromedp.Evaluate[int](script))) }
	}
	do := func(steps ...chromedp.Action[chromedp.Void]) func() error {
		return func() error { return chromedp.Do(tab, steps...) }
	}
	shoot := func(params page.CaptureScreenshotParams) func() error {
		return func() error { return failure(chromedp.Call(tab, page.CaptureScreenshot, params)) }
	}
	closeOpened := func() {}
	return []job{
		{"attach", js(beforeRead), func() error {
			other, disconnect := remote.NewAllocator(ctx, chrome)
			defer disconnect()
			again, detach := chromedp.NewContext(other, chromedp.WithTargetID(chromedp.FromContext(tab).Target.TargetID), chromedp.WithDetachOnCancel())
			defer detach()
			title, err := chromedp.Run(again, chromedp.Title())
			return done(title == "Benchmark", err)
		}},
		{"snapshot", js(beforeRead), func() error {
			tree, err := chromedp.Call(tab, accessibility.GetFullAXTree, accessibility.GetFullAXTreeParams{})
			return done(len(tree.Nodes) > 10, err)
		}},
		{"click", js(beforeClick), do(chromedp.Click(chromedp.CSS("#go")))},
		{"fill", js(beforeFill), do(chromedp.Clear(chromedp.CSS("#field")), chromedp.SendKeys(chromedp.CSS("#field"), "new words"))},
		{"type", js(beforeType), do(chromedp.KeyEvent(typed))},
		{"screenshot", js(beforeRead), shoot(page.CaptureScreenshotParams{Format: page.CaptureScreenshotFormatJpeg, Quality: new(int64(80))})},
		{"screenshot-png", js(beforeRead), func() error { return failure(chromedp.Run(tab, chromedp.CaptureScreenshot())) }},
		{"screenshot-element", js(beforeRead), func() error { return failure(chromedp.Run(tab, chromedp.Screenshot(chromedp.CSS("#list")))) }},
		{"open", func() error { closeOpened(); return nil }, func() error {
			var opened context.Context
			opened, closeOpened = chromedp.NewContext(tab)
			return chromedp.Do(opened, chromedp.Navigate(url))
		}},
	}, func() { closeOpened(); closeTab(); disconnect() }, nil
}}

func connectRod(ctx context.Context, chrome string) (*rod.Browser, func(), error) {
	socket := &rodcdp.WebSocket{}
	// Its default key is not one that the proxy, unlike Chrome, accepts.
	if err := socket.Connect(ctx, chrome, http.Header{"Sec-WebSocket-Key": {"AAAAAAAAAAAAAAAAAAAAAA=="}}); err != nil {
		return nil, nil, err
	}
	b := rod.New().Context(ctx).NoDefaultDevice().Client(rodcdp.New().Start(socket))
	return b, func() { socket.Close() }, b.Connect()
}

var viaRod = driver{name: "go-rod", open: func(ctx context.Context, chrome, url string) ([]job, func(), error) {
	b, disconnect, err := connectRod(ctx, chrome)
	if err != nil {
		return nil, nil, err
	}
	open := func() (*rod.Page, error) {
		tab, err := b.Page(proto.TargetCreateTarget{URL: url})
		if err != nil {
			return nil, err
		}
		return tab, tab.WaitLoad()
	}
	tab, err := open()
	if err != nil {
		return nil, nil, err
	}
	js := func(script string) func() error {
		return func() error { return failure(tab.Eval("() => {" + script + "}")) }
	}
	on := func(selector string, act func(*rod.Element) error) func() error {
		return func() error {
			element, err := tab.Element(selector)
			if err != nil {
				return err
			}
			return act(element)
		}
	}
	var keys []input.Key
	for _, r := range typed {
		keys = append(keys, input.Key(r))
	}
	var opened *rod.Page
	closeOpened := func() error {
		if opened == nil {
			return nil
		}
		return opened.Close()
	}
	return []job{
		{"connect", nil, func() error {
			other, disconnect, err := connectRod(ctx, chrome)
			if err != nil {
				return err
			}
			defer disconnect()
			return failure(proto.TargetGetTargets{}.Call(other))
		}},
		{"attach", js(beforeRead), func() error {
			other, disconnect, err := connectRod(ctx, chrome)
			if err != nil {
				return err
			}
			defer disconnect()
			again, err := other.PageFromTarget(tab.TargetID)
			if err != nil {
				return err
			}
			title, err := again.Eval("() => document.title")
			return done(err == nil && title.Value.Str() == "Benchmark", err)
		}},
		{"snapshot", js(beforeRead), func() error {
			tree, err := proto.AccessibilityGetFullAXTree{}.Call(tab)
			return done(err == nil && len(tree.Nodes) > 10, err)
		}},
		{"text", js(beforeRead), on("body", func(e *rod.Element) error {
			text, err := e.Text()
			return done(strings.Contains(text, "Second"), err)
		})},
		{"click", js(beforeClick), on("#go", func(e *rod.Element) error { return e.Click(proto.InputMouseButtonLeft, 1) })},
		{"fill", js(beforeFill), on("#field", func(e *rod.Element) error { return cmp.Or(e.SelectAllText(), e.Input("new words")) })},
		{"type", js(beforeType), func() error { return tab.Keyboard.Type(keys...) }},
		{"screenshot", js(beforeRead), func() error {
			return failure(tab.Screenshot(false, &proto.PageCaptureScreenshot{Format: proto.PageCaptureScreenshotFormatJpeg, Quality: new(80)}))
		}},
		{"screenshot-png", js(beforeRead), func() error { return failure(tab.Screenshot(false, nil)) }},
		{"open", closeOpened, func() (err error) {
			opened, err = open()
			return err
		}},
	}, func() { _, _ = closeOpened(), tab.Close(); disconnect() }, nil
}}
