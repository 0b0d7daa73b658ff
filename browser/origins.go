package browser

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	proto "github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/fetch"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/target"

	"github.com/axdrive/axdrive/cdp"
)

// Allowed origins are enforced at two levels. Each attached tab intercepts its
// own documents, which no other tab can notice. That misses a popup's first
// request, which only the browser as a whole can intercept: see popupGate.

var documents = fetch.EnableParams{Patterns: []*fetch.RequestPattern{{URLPattern: "*", ResourceType: network.ResourceTypeDocument}}}

// paused is a Fetch.requestPaused without the headers and the body.
type paused struct {
	ID      fetch.RequestID `json:"requestId"`
	Frame   proto.FrameID   `json:"frameId"`
	Request struct {
		URL string `json:"url"`
	} `json:"request"`
}

var requestPaused = proto.Event[paused]{Method: fetch.RequestPaused.Method}

// answer lets a request go, or fails it as aborted, which keeps the frame's current page.
func (e *paused) answer(s *cdp.Session, refusal error) {
	if refusal == nil {
		cdp.Send(s, fetch.ContinueRequest, fetch.ContinueRequestParams{RequestID: e.ID})
	} else {
		cdp.Send(s, fetch.FailRequest, fetch.FailRequestParams{RequestID: e.ID, ErrorReason: network.ErrorReasonAborted})
	}
}

// enforce puts a tab under the list of origins, if there is one. confirm waits until Chrome has agreed.
func (t *Tab) enforce() (confirm func(context.Context) error) {
	if !t.browser.opts.Policy.LimitsOrigins() {
		return func(context.Context) error { return nil }
	}
	cdp.On(t.page.Session, requestPaused, func(s *cdp.Session, e *paused) {
		refusal := t.browser.checkDocument(e.Request.URL)
		if refusal != nil {
			t.refuse(e.Frame, refusal)
		}
		e.answer(s, refusal)
	})
	t.page.Bar(t.checkFrame)
	var enabled cdp.Reply[cdp.None]
	t.page.Prepare(func(s *cdp.Session, isWorker bool) {
		if isWorker {
			return
		}
		reply := cdp.Send(s, fetch.Enable, documents)
		// A service worker or a prerendering would supply a document unseen.
		cdp.Send(s, network.SetBypassServiceWorker, network.SetBypassServiceWorkerParams{Bypass: true})
		if s == t.page.Session {
			enabled = reply
			cdp.Send(s, page.SetPrerenderingAllowed, page.SetPrerenderingAllowedParams{IsAllowed: false})
		}
	})
	return func(ctx context.Context) error { return unenforceable(enabled.Err(ctx)) }
}

func unenforceable(err error) error {
	if refused(err) {
		return fmt.Errorf("%w (%w)", ErrUnenforceable, err)
	}
	return err
}

// refusals holds the latest refusal of a tab's main frame.
type refusals struct {
	mu     sync.Mutex
	latest error
	at     time.Time
}

// refuse records that a frame of the tab was kept from loading.
func (t *Tab) refuse(frame proto.FrameID, refusal error) {
	main := t.page.Main()
	if frame != main.ID {
		t.tellRefusal("a frame was not loaded", refusal)
		return
	}
	t.refusals.mu.Lock()
	t.refusals.latest, t.refusals.at = refusal, time.Now()
	t.refusals.mu.Unlock()
	if p := t.browser.popups.get(t.page.ID()); p != nil && isBlank(main.URL) && t.lastAction.get().IsZero() {
		t.browser.drop(p, refusal)
		return
	}
	t.tellRefusal("a page was not loaded", refusal)
}

// tellRefusal also tells the opener of a popup that nobody has driven yet.
func (t *Tab) tellRefusal(what string, refusal error) {
	text := t.browser.secrets.String(what + ": " + refusal.Error())
	t.news.add(func(o *Outcome) {
		const most = 5
		if len(o.Refused) < most && !slices.Contains(o.Refused, text) {
			o.Refused = append(o.Refused, text)
		}
	})
	if p := t.browser.popups.get(t.page.ID()); p != nil && t.lastAction.get().IsZero() {
		p.opener.tellRefusal("in a new tab, "+strings.TrimPrefix(what, "in a new tab, "), refusal)
	}
}

// refusedSince returns the refusal that has kept the tab on a document, if one has.
func (t *Tab) refusedSince(began time.Time, document uint64) error {
	t.refusals.mu.Lock()
	defer t.refusals.mu.Unlock()
	if t.refusals.at.Before(began) || t.page.Main().Document != document {
		return nil
	}
	return t.refusals.latest
}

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
