package browser

import (
	"context"
	"errors"
	"slices"
	"sync"
	"time"

	"github.com/chromedp/cdproto/fetch"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/target"

	"github.com/axdrive/axdrive/cdp"
)

// drop closes a popup that was opened for a page that is not allowed.
func (b *Browser) drop(p *popup, refusal error) {
	if !p.dropped.Swap(true) {
		p.opener.tellRefusal("a new tab was not opened", refusal)
		b.closeTarget(p.id)
	}
}

// adopt attaches to a popup, so that the policy follows it. It takes as long as the popup's server does.
func (b *Browser) adopt(p *popup) {
	defer close(p.adopted)
	guarded := sync.OnceFunc(func() { close(p.guarded) })
	defer guarded()
	ctx := context.Background()
	t, err := b.attach(ctx, p.id, p.opener.ownership, guarded)
	if errors.Is(err, ErrUnenforceable) {
		b.drop(p, err)
	}
	if err != nil {
		return
	}
	// Chrome holds this back while a navigation is under way, redirects included.
	if _, err := cdp.Call(ctx, t.page.Session, page.GetFrameTree, cdp.None{}); err != nil || t.page.Sync(ctx) != nil {
		return
	}
	if refusal := t.admit(call{}); refusal != nil {
		b.drop(p, refusal) // a service worker has supplied it
	}
}

// popupGate intercepts documents in the whole browser. That pauses the person's
// navigations too, if only for a round trip, and for good if this process is
// suspended. So it is up only while our input could lead to a popup.
type popupGate struct {
	browser *cdp.Session // nil without a list of origins

	mu      sync.Mutex
	holders int
	up      bool
	lower   *time.Timer
}

// hold keeps the gate up until a while after release. It costs no round trip.
func (g *popupGate) hold() (release func()) {
	if g.browser == nil {
		return func() {}
	}
	g.mu.Lock()
	defer g.mu.Unlock()
	if g.holders++; g.lower != nil {
		g.lower.Stop()
	}
	if !g.up {
		g.up = true
		cdp.Send(g.browser, fetch.Enable, documents)
	}
	return func() {
		g.mu.Lock()
		defer g.mu.Unlock()
		if g.holders--; g.holders == 0 {
			g.lower = time.AfterFunc(activation, g.lowerIfIdle)
		}
	}
}

func (g *popupGate) lowerIfIdle() {
	g.mu.Lock()
	defer g.mu.Unlock()
	if g.holders == 0 && g.up {
		g.up = false
		cdp.Send(g.browser, fetch.Disable, cdp.None{})
	}
}

// enforce checks that the endpoint can intercept popups, and gets ready to.
func (b *Browser) enforce(ctx context.Context) error {
	root := b.conn.Session
	cdp.On(root, requestPaused, func(_ *cdp.Session, e *paused) { b.judge(e) })
	enabled := cdp.Send(root, fetch.Enable, documents)
	cdp.Send(root, fetch.Disable, cdp.None{})
	if err := enabled.Err(ctx); err != nil {
		return unenforceable(err)
	}
	b.popupGate.browser = root
	if b.kind.own || b.kind.session {
		b.popupGate.hold() // for good: every tab is ours, and the popup blocker may be off
	}
	b.Observe(fenceFrames)
	return nil
}

// judge answers for a document of any tab. The person's go on at once.
func (b *Browser) judge(e *paused) {
	root := b.conn.Session
	refusal := b.checkDocument(e.Request.URL)
	if p := b.popups.get(target.ID(e.Frame)); p != nil {
		p.requested.Store(true)
		go func() {
			<-p.guarded // or else the frames of this document could slip through
			if t := b.tabs.get(p.id); refusal != nil && t != nil {
				t.refuse(e.Frame, refusal)
			} else if refusal != nil {
				b.drop(p, refusal)
			}
			e.answer(root, refusal)
		}()
		return
	}
	// An opener can write a frame into an empty popup before we have attached to that.
	empty := slices.DeleteFunc(b.popups.all(), func(p *popup) bool { return p.requested.Load() || !isBlank(p.address) })
	if refusal == nil || len(empty) == 0 {
		e.answer(root, nil)
		return
	}
	go func() {
		ctx, cancel := context.WithTimeout(context.Background(), time.Second)
		defer cancel()
		for _, p := range empty {
			_ = p.awaitAdoption(ctx)
			if t := b.tabs.get(p.id); t != nil && t.page.Sync(ctx) == nil {
				if _, ours := t.page.Frame(e.Frame); ours {
					t.refuse(e.Frame, refusal)
					e.answer(root, refusal)
					return
				}
			}
		}
		e.answer(root, nil)
	}()
}
