package soak

import (
	"context"
	"errors"
	"testing"
	"time"

	"github.com/chromedp/cdproto/target"

	"github.com/axdrive/axdrive/browser"
	"github.com/axdrive/axdrive/cdp"
	"github.com/axdrive/axdrive/internal/chrometest"
	"github.com/axdrive/axdrive/internal/faultproxy"
)

// rig is a tab that is driven through the proxy, and watched from beside it.
type rig struct {
	stage
	t       *testing.T
	chrome  *chrometest.Chrome
	proxy   *faultproxy.Proxy
	browser *browser.Browser
	witness *cdp.Page
	// intact is set while the form is as good as new but for its values, which saves loading it.
	intact bool
}

func newRig(t *testing.T, chrome *chrometest.Chrome) *rig {
	proxy, err := faultproxy.Start(chrome.Address)
	must(t, err)
	r := &rig{stage: stage{site: serve(t)}, t: t, chrome: chrome, proxy: proxy}
	t.Cleanup(func() {
		ctx, cancel := context.WithTimeout(context.Background(), time.Minute)
		defer cancel()
		r.discard(ctx)
		proxy.Close()
	})
	return r
}

// discard closes the tab and the connection.
func (r *rig) discard(ctx context.Context) {
	if r.browser != nil {
		r.browser.Close()
		r.closeTab(ctx)
		r.browser, r.intact = nil, false
	}
}

// recover does what an error tells a user to: connect again, open another tab, or reload.
func (r *rig) recover(ctx context.Context) (err error) {
	if r.browser == nil || r.browser.Conn().Err() != nil {
		if r.browser != nil {
			r.browser.Close()
		}
		if r.browser, err = browser.Connect(ctx, r.proxy.Address, nil); err != nil {
			return err
		}
	}
	if r.witness == nil || errors.Is(r.witness.Err(), cdp.ErrTabClosed) {
		if r.Tab, err = r.browser.NewTab(ctx); err != nil {
			return err
		}
		r.witness, err = r.chrome.Conn.Attach(ctx, target.ID(r.ID()))
		return err
	}
	if r.Tab, err = r.browser.Attach(ctx, r.ID()); err == nil && r.witness.Err() != nil {
		_, err = r.Reload(ctx, nil)
	}
	return err
}

// show loads the form, at the top or in a frame of another site, ready for a call.
func (r *rig) show(ctx context.Context, path string, c call) (err error) {
	if err := r.recover(ctx); err != nil {
		return err
	}
	if c.query == "hover" { // the pointer must come from elsewhere
		if _, err := r.Hover(ctx, browser.Point{X: 600, Y: 1}); err != nil {
			return err
		}
	}
	if !r.intact || c.cold {
		if _, err := r.Navigate(ctx, r.site.url+path+"?"+c.query); err != nil {
			return err
		}
		// On a busy machine a frame can take longer than a navigation waits for it.
		for r.refs, err = readRefs(ctx, r.Tab); err != nil && ctx.Err() == nil; {
			r.refs, err = readRefs(ctx, r.Tab)
		}
	}
	if err == nil {
		err = c.prepare(ctx, r.Page())
	}
	r.intact = false
	r.site.take()
	return err
}
