package browser

import (
	"context"
	_ "embed"
	"encoding/base64"
	"fmt"
	"sync/atomic"
	"time"

	chrome "github.com/chromedp/cdproto/browser"
	proto "github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/cdproto/target"

	"github.com/axdrive/axdrive/cdp"
	"github.com/axdrive/axdrive/input"
	"github.com/axdrive/axdrive/waiting"
)

//go:embed anchor.html
var anchorPage []byte

var anchorAddress = "data:text/html;base64," + base64.StdEncoding.EncodeToString(anchorPage)

// window is a window of our own. Its first tab, the anchor, stays in front, because
// a mouse press in a window's front tab makes that window take the focus.
//
// The anchor also holds a link. Chrome creates a tab only in a new window, or in the
// one of its context that had the focus last, but opens a link beside its tab.
type window struct {
	anchor *cdp.Page
	shown  atomic.Bool // it is minimized until Chrome raises it for a tab
}

func openWindow(ctx context.Context, b *Browser, in proto.BrowserContextID) (_ *window, err error) {
	// Even without the focus, it would cover the person's window.
	id, err := b.createTarget(ctx, target.CreateTargetParams{BrowserContextID: in, NewWindow: new(true), WindowState: "minimized"})
	if err != nil {
		return nil, err
	}
	defer func() {
		if err != nil {
			b.closeTarget(id)
		}
	}()
	w := &window{}
	if w.anchor, err = b.conn.Attach(ctx, id); err != nil {
		return nil, err
	}
	watch := waiting.BeginNavigation(w.anchor)
	defer watch.End()
	if _, err := cdp.Call(ctx, w.anchor.Session, page.Navigate, page.NavigateParams{URL: anchorAddress}); err != nil {
		return nil, err
	}
	defer w.anchor.Wake()()
	_, err = watch.Settle(ctx, nil)
	return w, err
}

// usable is false once the person has closed the anchor, or gone elsewhere in it.
func (w *window) usable() bool {
	return w != nil && w.anchor.Err() == nil && w.anchor.Main().URL == anchorAddress
}

// newTarget is not safe for concurrent use.
func (w *window) newTarget(ctx context.Context, b *Browser) (target.ID, error) {
	created := make(chan target.ID, 16)
	defer cdp.On(b.conn.Session, target.TargetCreated, func(_ *cdp.Session, e *target.EventTargetCreated) {
		if info := e.TargetInfo; info != nil && info.OpenerID == "" && isBlank(info.URL) && len(created) < cap(created) {
			created <- info.TargetID
		}
	})()
	b.noteForeground()(ctx)
	before, _ := b.foreground.get()
	defer w.anchor.Wake()()
	// Which modifier asks for a background tab depends on Chrome's system.
	chords, err := input.ParseKeys("Control+Meta+Enter")
	if err == nil {
		_, err = cdp.Call(ctx, w.anchor.Session, runtime.Evaluate, runtime.EvaluateParams{Expression: "document.links[0].focus()"})
	}
	if err == nil {
		err = input.Press(ctx, w.anchor, chords...)
	}
	if err != nil {
		return "", fmt.Errorf("opening a tab: %w", err)
	}
	for {
		select {
		case id := <-created:
			if b.windowOf(ctx, id) == b.windowOf(ctx, w.anchor.ID()) {
				w.awaitShown(ctx, b)
				b.restore(ctx, before, w.anchor.ID(), "") // Chrome raises the window for it
				return id, nil
			}
		case <-ctx.Done():
			return "", fmt.Errorf("opening a tab: %w", context.Cause(ctx))
		}
	}
}

// awaitShown lets the window appear and take the focus, which no event tells of. If the
// focus is given back in the middle of that, the person's window gets it but not their page.
func (w *window) awaitShown(ctx context.Context, b *Browser) {
	const step, focusing = 25 * time.Millisecond, 250 * time.Millisecond
	if b.kind.unseen || w.shown.Load() {
		return
	}
	defer w.shown.Store(true)
	limit := time.Now().Add(time.Second)
	for pause := step; pause == step; {
		got, _ := cdp.Call(ctx, b.conn.Session, chrome.GetWindowForTarget, chrome.GetWindowForTargetParams{TargetID: w.anchor.ID()})
		if got.Bounds == nil || got.Bounds.WindowState != "minimized" || time.Now().After(limit) {
			pause = focusing
		}
		select {
		case <-time.After(pause):
		case <-ctx.Done():
			return
		}
	}
}

func isBlank(address string) bool { return address == "" || address == blank }

// windowOf returns 0 if Chrome does not say.
func (b *Browser) windowOf(ctx context.Context, id target.ID) chrome.WindowID {
	if id == "" {
		return 0
	}
	got, _ := cdp.Call(ctx, b.conn.Session, chrome.GetWindowForTarget, chrome.GetWindowForTargetParams{TargetID: id})
	return got.WindowID
}
