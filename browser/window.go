package browser

import (
	"context"
	_ "embed"
	"encoding/base64"
	"fmt"

	chrome "github.com/chromedp/cdproto/browser"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/target"

	"github.com/axdrive/axdrive/cdp"
	"github.com/axdrive/axdrive/input"
	"github.com/axdrive/axdrive/waiting"
)

//go:embed anchor.html
var anchorPage []byte

var anchorAddress = "data:text/html;base64," + base64.StdEncoding.EncodeToString(anchorPage)

// window is a window of our own in the person's context. Chrome creates tabs only
// in the window that had the focus last, or in a new one. But a middle click opens
// a tab beside the one clicked and takes no focus, so a first tab holds a link.
type window struct {
	id     chrome.WindowID
	anchor *cdp.Page
}

func openWindow(ctx context.Context, b *Browser) (_ *window, err error) {
	id, err := b.createTarget(ctx, target.CreateTargetParams{NewWindow: new(true)})
	if err != nil {
		return nil, err
	}
	defer func() {
		if err != nil {
			b.closeTarget(id)
		}
	}()
	w := &window{id: b.windowOf(ctx, id)}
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
	if err := input.Click(ctx, w.anchor, input.Point{X: 20, Y: 20}, &input.ClickOptions{Button: "middle"}); err != nil {
		return "", fmt.Errorf("opening a tab: %w", err)
	}
	for {
		select {
		case id := <-created:
			if b.windowOf(ctx, id) == b.windowOf(ctx, w.anchor.ID()) {
				return id, nil
			}
		case <-ctx.Done():
			return "", fmt.Errorf("opening a tab: %w", context.Cause(ctx))
		}
	}
}

func isBlank(address string) bool { return address == "" || address == blank }

// windowOf returns 0 if Chrome does not say.
func (b *Browser) windowOf(ctx context.Context, id target.ID) chrome.WindowID {
	got, _ := cdp.Call(ctx, b.conn.Session, chrome.GetWindowForTarget, chrome.GetWindowForTargetParams{TargetID: id})
	return got.WindowID
}
