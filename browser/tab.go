package browser

import (
	"context"

	"github.com/chromedp/cdproto/target"

	"github.com/axdrive/axdrive/a11y"
	"github.com/axdrive/axdrive/cdp"
	"github.com/axdrive/axdrive/waiting"
)

// Tab is one attached tab. It is safe for concurrent use.
type Tab struct {
	browser *Browser
	page    *cdp.Page
	ownership

	queue         chan struct{} // held by the call whose turn it is
	news          news
	dialogs       dialogs
	console       console
	chooser       chooser
	openings      openings
	refusals      refusals
	stopEmulating func()
	requests      requestLog
	witness       witness
	downloads     downloads
	// captured is the page after the latest action. Only the call whose turn it is may use it.
	captured *a11y.Snapshot
	// lastAction is when the latest action began.
	lastAction stamp
}

func newTab(b *Browser, p *cdp.Page, own ownership) *Tab {
	t := &Tab{browser: b, page: p, ownership: own, queue: make(chan struct{}, 1)}
	t.followDialogs()
	t.followConsole()
	t.followChoosers()
	t.followRequests()
	t.followTyping()
	t.followVisits()
	t.enableDownloads()
	t.followOpenings()
	waiting.Track(p)
	return t
}

// ID returns the tab's id, which is Chrome's own and outlives the connection.
func (t *Tab) ID() string { return string(t.page.ID()) }

// URL returns the tab's address, with credentials redacted.
func (t *Tab) URL() string { return t.browser.secrets.URL(t.page.Main().URL) }

// Browser returns the browser that the tab is in.
func (t *Tab) Browser() *Browser { return t.browser }

// Page returns the tab for raw protocol calls and events, and for the packages
// a11y, input, screenshot and waiting. The queue and the policy do not apply there.
func (t *Tab) Page() *cdp.Page { return t.page }

// Info describes the tab. It works while the page is busy or shows a dialog.
func (t *Tab) Info(ctx context.Context) (TabInfo, error) {
	return bounded(ctx, t.browser, func(ctx context.Context) (TabInfo, error) { return t.browser.lookUp(ctx, t.ID()) })
}

// Activate brings the tab to the front, which takes the person's focus. Nothing needs it.
func (t *Tab) Activate(ctx context.Context) error {
	_, err := bounded(ctx, t.browser, func(ctx context.Context) (cdp.None, error) {
		if _, err := t.browser.lookUp(ctx, t.ID()); err != nil {
			return cdp.None{}, err
		}
		return cdp.Call(ctx, t.browser.conn.Session, target.ActivateTarget, target.ActivateTargetParams{TargetID: t.page.ID()})
	})
	return err
}

// Close closes the tab, without asking the page. Closing it again does nothing.
func (t *Tab) Close(ctx context.Context) error {
	_, err := bounded(ctx, t.browser, func(ctx context.Context) (cdp.None, error) {
		closing := t.browser.closeTarget(t.page.ID())
		if err := closing.Err(ctx); err != nil {
			if _, gone := t.browser.lookUp(ctx, t.ID()); gone != ErrTabClosed { //nolint:errorlint // lookUp does not wrap it
				return cdp.None{}, err
			}
		}
		select {
		case <-t.page.Gone():
			return cdp.None{}, nil
		case <-ctx.Done():
			return cdp.None{}, context.Cause(ctx)
		}
	})
	return err
}
