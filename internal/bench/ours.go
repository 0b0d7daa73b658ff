package main

import (
	"context"
	"io"
	"strings"

	"github.com/axdrive/axdrive/a11y"
	"github.com/axdrive/axdrive/browser"
	"github.com/axdrive/axdrive/screenshot"
)

func failure[T any](_ T, err error) error { return err }

func css(selector string) browser.Query { return browser.Query{Selector: selector} }

var wholePage = &a11y.Options{Filter: a11y.All, Depth: 1000, MaxChars: 10_000_000}

// front opens a page in the foreground, where the peers need theirs to be.
func front(ctx context.Context, chrome, url string) (*browser.Tab, func(), error) {
	b, err := browser.Connect(ctx, chrome, nil)
	if err != nil {
		return nil, nil, err
	}
	tab, err := b.Open(ctx, url)
	if err == nil {
		err = tab.Activate(ctx)
	}
	return tab, func() { _, _ = tab.Close(ctx), b.Close() }, err
}

var goAPI = driver{name: "Go API", open: func(ctx context.Context, chrome, url string) ([]job, func(), error) {
	tab, closeTab, err := front(ctx, chrome, url)
	if err != nil {
		return nil, nil, err
	}
	b, quick := tab.Browser(), browser.Unsettled(ctx)
	js := func(script string) func() error { return func() error { return tab.Evaluate(ctx, script, nil) } }
	read := func(opts *a11y.Options) func() error {
		return func() error {
			snap, err := tab.Snapshot(ctx, opts)
			return done(err == nil && strings.Contains(snap.String(), `button "Go"`), err)
		}
	}
	shoot := func(opts *browser.ScreenshotOptions) func() error {
		return func() error { return failure(tab.Screenshot(ctx, opts)) }
	}
	var before, after *a11y.Snapshot
	var frame *screenshot.Image
	var opened *browser.Tab
	closeOpened := func() error {
		if opened == nil {
			return nil
		}
		return opened.Close(ctx)
	}

	return []job{
		{"connect", nil, func() error {
			other, err := browser.Connect(ctx, chrome, nil)
			if err != nil {
				return err
			}
			defer other.Close()
			return failure(other.Tabs(ctx))
		}},
		{"attach", js(beforeRead), func() error {
			other, err := browser.Connect(ctx, chrome, nil)
			if err != nil {
				return err
			}
			defer other.Close()
			again, err := other.Attach(ctx, tab.ID())
			if err != nil {
				return err
			}
			var title string
			err = again.Evaluate(ctx, "document.title", &title)
			return done(title == "Benchmark", err)
		}},
		{"read", js(beforeRead), read(nil)},
		{"snapshot", js(beforeRead), read(wholePage)},
		{"find", js(beforeRead), func() error {
			found, err := tab.Find(ctx, "notes box")
			return done(err == nil && len(found.Nodes) > 0, err)
		}},
		{"query", js(beforeRead), func() error {
			found, err := tab.Search(ctx, css("#notes"))
			return done(err == nil && len(found.Nodes) == 1, err)
		}},
		{"diff", func() (err error) {
			if before, err = a11y.Capture(ctx, tab.Page()); err == nil {
				err = js(beforeRead)()
			}
			if err == nil {
				after, err = a11y.Capture(ctx, tab.Page())
			}
			return err
		}, func() error { return done(!a11y.Diff(before, after).Empty(), nil) }},
		{"text", js(beforeRead), func() error {
			page, err := tab.Text(ctx, &browser.TextOptions{MaxChars: 10_000_000})
			return done(err == nil && strings.Contains(page.Text, "Second"), err)
		}},
		{"click", js(beforeClick), func() error { return failure(tab.Click(quick, css("#go"), nil)) }},
		{"click-settled", js(beforeRead), func() error {
			o, err := tab.Click(ctx, css("#go"), nil)
			return done(strings.Contains(o.String(), "Clicked"), err)
		}},
		{"fill", js(beforeFill), func() error { return failure(tab.Fill(quick, css("#field"), "new words")) }},
		{"fill-settled", js(beforeFill), func() error { return failure(tab.Fill(ctx, css("#field"), "new words")) }},
		{"type", js(beforeType), func() error { return failure(tab.Type(quick, typed)) }},
		{"drag-settled", js(beforeDrag), func() error { return failure(tab.Drag(ctx, css("#first"), css("#second"), nil)) }},
		{"screenshot", js(beforeRead), shoot(nil)},
		{"screenshot-png", js(beforeRead), shoot(&browser.ScreenshotOptions{Format: screenshot.PNG})},
		{"screenshot-element", js(beforeRead), shoot(&browser.ScreenshotOptions{Target: css("#list")})},
		{"screenshot-region", js(beforeRead), shoot(&browser.ScreenshotOptions{Region: &screenshot.Rect{Width: 400, Height: 200}})},
		{"screenshot-marks", js(beforeRead), shoot(&browser.ScreenshotOptions{Marks: true})},
		{"screenshot-page", js(beforeRead), func() error { return failure(tab.Tiles(ctx, &browser.ScreenshotOptions{FullPage: true, MaxTiles: 3})) }},
		{"fetch", nil, func() error {
			got, err := tab.Fetch(ctx, url[:strings.LastIndex(url, "/")]+"/api", nil)
			return done(err == nil && got.Status == 200, err)
		}},
		{"trace", nil, func() error {
			trace, err := tab.Trace(ctx, nil, func(ctx context.Context) error {
				return tab.Evaluate(ctx, `fetch("/api").then(r => r.text()).then(() => console.log("got"))`, nil)
			})
			return done(err == nil && len(trace.Requests) == 1, err)
		}},
		{"gif", func() (err error) {
			frame, err = tab.Screenshot(ctx, nil)
			return err
		}, func() error {
			recorder := screenshot.NewRecorder(io.Discard, nil)
			for range 5 {
				if err := recorder.Add(screenshot.Frame{Image: frame, Caption: "click"}); err != nil {
					return err
				}
			}
			return recorder.Close()
		}},
		{"open", closeOpened, func() (err error) {
			opened, err = b.Open(ctx, url)
			return err
		}},
	}, func() { _ = closeOpened(); closeTab() }, nil
}}
