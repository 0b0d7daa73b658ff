package browser

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	proto "github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/fetch"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/page"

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
