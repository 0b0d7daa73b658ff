package waiting

import (
	"context"
	"maps"
	"time"

	proto "github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/page"

	"github.com/axdrive/axdrive/cdp"
)

// aborted is the error of a load that was called off: a download, a 204, a
// refusal, or a load overtaken by the next.
const aborted = "net::ERR_ABORTED"

// announced is how long a navigation that the page has asked for may take to start.
const announced = 250 * time.Millisecond

// Navigation is a move of the tab's main frame, or an attempt at one.
type Navigation struct {
	URL string `json:"url"` // with credentials redacted
	// Status is the HTTP status. It is 0 if there was no response, as from the back/forward cache.
	Status int    `json:"status,omitempty"`
	MIME   string `json:"mime,omitempty"`
	// Error is Chrome's name for a network failure, such as net::ERR_CONNECTION_REFUSED.
	Error string `json:"error,omitempty"`
	// SameDocument means that only the address changed.
	SameDocument bool `json:"sameDocument,omitempty"`
	// Stayed means that the tab kept its page, as for a download or a 204.
	Stayed bool `json:"stayed,omitempty"`
	// Unfinished means that the server has not answered yet. Until it does, Chrome holds back all reads.
	Unfinished bool `json:"unfinished,omitempty"`
}

// loading follows the main frame's latest navigation.
type loading struct {
	latest    Navigation
	count     int
	loader    string // also the id of the document's request
	requested time.Time
	parsing   bool
}

func (l *loading) start(n Navigation, loader string) {
	l.latest, l.loader, l.requested = n, loader, time.Time{}
	l.count++
}

func (l *loading) answered(e *responseReceived) {
	if string(e.ID) == l.loader {
		l.latest.Status, l.latest.MIME = e.Response.Status, e.Response.MIME
	}
}

func (l *loading) ended(e *requestEnded) {
	switch {
	case string(e.ID) != l.loader || e.Error == "" || !l.latest.Unfinished:
	case e.Error == aborted:
		l.callOff()
	default:
		l.latest.Error = e.Error // Chrome goes on to show its error page
	}
}

func (l *loading) callOff() {
	if l.latest.Unfinished {
		l.latest.Unfinished, l.latest.Stayed = false, true
	}
}

func (t *tracker) followNavigation() {
	l, p := &t.loading, t.page
	listen(t, page.FrameRequestedNavigation, func(_ *cdp.Session, e *page.EventFrameRequestedNavigation) {
		if e.FrameID == p.Main().ID && e.Disposition == page.ClientNavigationDispositionCurrentTab {
			l.requested = time.Now()
		}
	})
	listen(t, page.FrameStartedNavigating, func(_ *cdp.Session, e *page.EventFrameStartedNavigating) {
		if e.FrameID == p.Main().ID {
			l.start(Navigation{URL: e.URL, Unfinished: true}, string(e.LoaderID))
		}
	})
	listen(t, page.FrameNavigated, func(s *cdp.Session, e *page.EventFrameNavigated) {
		if e.Frame == nil {
			return
		}
		t.forgetDocuments(e.Frame.ID, e.Frame.LoaderID)
		if s != p.Session || e.Frame.ParentID != "" {
			return
		}
		restored := e.Type == page.NavigationTypeBackForwardCacheRestore
		if string(e.Frame.LoaderID) != l.loader && !restored && l.latest.Unfinished && l.latest.Error == "" {
			return // an earlier navigation, which the latest is about to replace
		}
		l.count++
		l.latest.URL, l.latest.Unfinished, l.latest.Stayed, l.latest.SameDocument = p.Main().URL, false, false, false
		l.parsing = !restored
	})
	listen(t, page.NavigatedWithinDocument, func(_ *cdp.Session, e *page.EventNavigatedWithinDocument) {
		if e.FrameID != p.Main().ID {
			return
		}
		l.count++
		l.requested = time.Time{}
		if !l.latest.Unfinished || l.latest.URL == e.URL {
			l.latest.URL, l.latest.Unfinished, l.latest.Stayed = e.URL, false, false
		}
	})
	listen(t, page.DomContentEventFired, func(s *cdp.Session, _ *page.EventDomContentEventFired) {
		if s == p.Session {
			l.parsing = false
			t.forgetDocuments(p.Main().ID, "")
		}
	})
	listen(t, page.FrameStoppedLoading, func(_ *cdp.Session, e *page.EventFrameStoppedLoading) {
		t.forgetDocuments(e.FrameID, "")
		if e.FrameID == p.Main().ID {
			l.parsing = false
			l.callOff()
		}
	})
}

// forgetDocuments ends a frame's answered document requests, but for one. Now
// and then Chrome reports no end for a document that has loaded or been replaced.
func (t *tracker) forgetDocuments(frame proto.FrameID, except proto.LoaderID) {
	maps.DeleteFunc(t.open, func(id network.RequestID, r *request) bool {
		return r.isDocument && r.answered && r.frame.ID == frame && string(id) != string(except)
	})
}

// travelling says how much longer the main frame may need to get its next document.
func (t *tracker) travelling() time.Duration {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.loading.latest.Unfinished {
		return time.Hour
	}
	return announced - time.Since(t.loading.requested)
}

func (t *tracker) parsing() time.Duration {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.loading.parsing && !t.loading.latest.Unfinished {
		return time.Hour
	}
	return 0
}

// Loading returns the address that the tab is waiting for a server to answer, if any.
func Loading(p *cdp.Page) string {
	t := trackerOf(p)
	t.mu.Lock()
	defer t.mu.Unlock()
	if !t.loading.latest.Unfinished {
		return ""
	}
	return t.safeURL(t.loading.latest.URL)
}

// UntilLeaving returns a context that ends once the tab is waiting for another
// document. From then on Chrome holds back every script call until it has come.
func (w *Watch) UntilLeaving(ctx context.Context) (context.Context, context.CancelFunc) {
	ctx, cancel := context.WithCancel(ctx)
	go func() {
		defer cancel()
		for ctx.Err() == nil {
			changed := w.tracker.next()
			if Loading(w.tracker.page) != "" {
				return
			}
			select {
			case <-changed:
			case <-ctx.Done():
			}
		}
	}()
	return ctx, cancel
}
