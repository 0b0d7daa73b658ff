package browser

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"net/http"
	"strings"
	"sync"
	"time"

	proto "github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/page"

	"github.com/axdrive/axdrive/cdp"
	"github.com/axdrive/axdrive/internal/dom"
	"github.com/axdrive/axdrive/waiting"
)

// ErrNavigated means that the tab left its page while that was making a request for Fetch.
var ErrNavigated = errors.New("the tab navigated before the answer was complete")

// errWrongPage means that a page could not make a request, and sent nothing.
var errWrongPage = errors.New("the page may not make the request")

// NetworkError is a request that got no answer.
type NetworkError struct {
	// Reason is Chrome's name for it, such as net::ERR_CONNECTION_REFUSED.
	Reason string
}

func (e *NetworkError) Error() string { return "the request failed: " + e.Reason }

// send makes one hop, and makes it again if it only reads and the network failed.
func (f *fetcher) send(ctx context.Context, address string, o *FetchOptions) (*Response, error) {
	const mostTries, pause = 3, 100 * time.Millisecond
	for try := 1; ; try++ {
		response, err := f.sendFromOrigin(ctx, address, o)
		if _, failed := errors.AsType[*NetworkError](err); failed && o.reads() && try < mostTries {
			select {
			case <-time.After(time.Duration(try-1) * pause):
				continue
			case <-ctx.Done():
			}
		}
		if errors.Is(err, context.DeadlineExceeded) {
			err = fmt.Errorf("the server did not answer in time (%w)", context.DeadlineExceeded)
		}
		return response, err
	}
}

func (f *fetcher) sendFromOrigin(ctx context.Context, address string, o *FetchOptions) (*Response, error) {
	t, origin := f.tab, webOrigin(address)
	if main := t.page.Main(); webOrigin(main.URL) == origin && !main.Failed && waiting.Loading(t.page) == "" {
		d, err := dom.Main(ctx, t.page)
		if err != nil {
			return nil, err
		}
		if response, err := f.sendFrom(ctx, d, address, o); !errors.Is(err, errWrongPage) {
			return response, err
		}
	}
	if f.stage == nil {
		in, err := t.cookieContext(ctx)
		if err == nil {
			f.stage, err = t.browser.openBackstage(ctx, in)
		}
		if err != nil {
			return nil, fmt.Errorf("%w; go to a page of %s and fetch from there", err, origin)
		}
	}
	d, err := f.stage.standOn(ctx, origin)
	if err != nil {
		return nil, err
	}
	return f.sendFrom(ctx, d, address, o)
}

func (f *fetcher) sendFrom(ctx context.Context, d *dom.Doc, address string, o *FetchOptions) (*Response, error) {
	id := rand.Text()
	order := map[string]any{"id": id, "url": address + "#" + id, "method": o.Method, "body": o.Body, "cache": f.cache, "limit": MaxBody}
	headers := [][2]string{}
	for name, values := range o.Header {
		for _, value := range values {
			headers = append(headers, [2]string{name, value})
		}
	}
	order["headers"] = headers

	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	// A page that goes into the back/forward cache would never answer.
	defer cdp.On(d.Page.Session, page.FrameNavigated, func(*cdp.Session, *page.EventFrameNavigated) {
		if !d.Current() {
			cancel(ErrNavigated)
		}
	})()
	wire := tapWire(d.Frame.Session, "#"+id)
	defer wire.stop()
	if err := context.Cause(ctx); err != nil {
		return nil, err
	}

	var got struct {
		Problem string      `json:"problem"`
		Status  int         `json:"status"`
		Headers [][2]string `json:"headers"`
		Body    []byte      `json:"body"`
	}
	wroteBefore := f.wrote
	f.wrote = f.wrote || !o.reads()
	err := d.Call(ctx, &got, "fetchOnce", order)
	if _, refused := errors.AsType[dom.Refusal](err); refused {
		f.wrote = wroteBefore
	} else if dom.Gone(err) {
		err = ErrNavigated
	} else if err != nil {
		d.Send("abortFetch", id)
	}
	if err != nil {
		return nil, err
	}

	response := &Response{Method: o.Method, URL: address, Status: got.Status, Header: http.Header{}, Body: got.Body, tab: f.tab}
	switch got.Problem {
	case "":
		for _, pair := range got.Headers {
			response.Header.Add(pair[0], pair[1])
		}
		return response, nil
	case "large":
		return nil, ErrTooLarge
	case "redirect":
		return response, wire.redirect(ctx, response)
	case "network":
		if err = wire.failure(ctx); waiting.Loading(d.Page) != "" && d.Page == f.tab.page || !d.Current() {
			return nil, ErrNavigated
		}
		if !errors.Is(err, errWrongPage) {
			return nil, err
		}
	}
	f.wrote = wroteBefore
	return nil, errWrongPage
}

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
