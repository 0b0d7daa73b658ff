package browser

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"net/http"
	"time"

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
