package browser

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"strings"
	"sync"

	proto "github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/network"

	"github.com/axdrive/axdrive/cdp"
)

// wireTap hears what a page is not told of its request: where a redirect leads,
// and why it failed. A fragment, which no server sees, marks the request.
type wireTap struct {
	session *cdp.Session
	stop    func()
	heard   chan struct{}

	mu        sync.Mutex
	id        network.RequestID
	redirects map[network.RequestID]*rawResponse // they can come before the request's own event
	failed    *loggedFailure
}

type rawResponse struct {
	ID     network.RequestID `json:"requestId"`
	Status int               `json:"statusCode"`
	Header map[string]string `json:"headers"`
}

func tapWire(s *cdp.Session, fragment string) *wireTap {
	w := &wireTap{session: s, heard: make(chan struct{}, 1), redirects: map[network.RequestID]*rawResponse{}}
	note := func(change func()) {
		w.mu.Lock()
		defer w.mu.Unlock()
		change()
		select {
		case w.heard <- struct{}{}:
		default:
		}
	}
	stopSent := cdp.On(s, requestSent, func(_ *cdp.Session, e *loggedSent) {
		if e.Request.Fragment == fragment {
			note(func() { w.id = e.ID })
		}
	})
	stopRaw := cdp.On(s, proto.Event[rawResponse]{Method: network.ResponseReceivedExtraInfo.Method}, func(_ *cdp.Session, e *rawResponse) {
		if e.Status/100 == 3 {
			note(func() { w.redirects[e.ID] = e })
		}
	})
	stopFailed := cdp.On(s, requestFailed, func(_ *cdp.Session, e *loggedFailure) {
		note(func() {
			if e.ID == w.id {
				w.failed = e
			}
		})
	})
	w.stop = func() { stopSent(); stopRaw(); stopFailed() }
	return w
}

// await reports whether something was heard in time.
func (w *wireTap) await(ctx context.Context, heard func() bool) bool {
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	_ = w.session.Sync(ctx) // the wait below ends with ctx too
	for {
		w.mu.Lock()
		done := heard()
		w.mu.Unlock()
		if done {
			return true
		}
		select {
		case <-w.heard:
		case <-ctx.Done():
			return false
		}
	}
}

func (w *wireTap) redirect(ctx context.Context, into *Response) error {
	var raw *rawResponse
	if !w.await(ctx, func() bool { raw = w.redirects[w.id]; return raw != nil }) {
		return cmp.Or(context.Cause(ctx), errors.New("the browser redirected it, and did not say where; try https, or the final address"))
	}
	into.Status = raw.Status
	for name, value := range raw.Header {
		if !strings.EqualFold(name, "Set-Cookie") {
			into.Header[http.CanonicalHeaderKey(name)] = strings.Split(value, "\n")
		}
	}
	return nil
}

func (w *wireTap) failure(ctx context.Context) error {
	var failed *loggedFailure
	var unsent bool
	w.await(ctx, func() bool { failed, unsent = w.failed, w.id == ""; return unsent || failed != nil })
	switch {
	case ctx.Err() != nil:
		return context.Cause(ctx)
	case unsent, failed != nil && failed.Blocked == "csp":
		return errWrongPage // its content security policy forbids it
	case failed == nil:
		return &NetworkError{"the connection was lost"}
	}
	return &NetworkError{cmp.Or(failed.Error, failed.Blocked)}
}
