package browser

import (
	"cmp"
	"context"
	"fmt"
	"strings"
	"sync"
	"time"

	proto "github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/network"

	"github.com/axdrive/axdrive/cdp"
)

const (
	maxRequests = 1000
	// As with console lines, more is kept than is shown.
	keptAddress, shownAddress = 4000, 2000
	defaultBodyText           = 16 << 10
	keptBeyondShown           = 4 << 10

	binaryBody = "(binary)"
)

// Request is a request and its answer so far, redacted. Each hop of a redirect is one.
type Request struct {
	// ID counts the tab's requests from 1. See Tab.Request.
	ID     int       `json:"id,omitempty"`
	Time   time.Time `json:"time"`
	Method string    `json:"method"`
	URL    string    `json:"url"`
	// Type is Chrome's name for its purpose: "Document", "Fetch", "XHR", "Script", "Image" and so on.
	Type   string `json:"type,omitempty"`
	Status int    `json:"status,omitempty"`
	MIME   string `json:"mime,omitempty"`
	// Error is Chrome's name for a failure, such as net::ERR_CONNECTION_REFUSED.
	Error string `json:"error,omitempty"`

	// The rest is left out by Tab.Requests.
	RequestHeader  map[string]string `json:"requestHeader,omitempty"`
	RequestBody    string            `json:"requestBody,omitempty"`
	ResponseHeader map[string]string `json:"responseHeader,omitempty"`
	ResponseBody   string            `json:"responseBody,omitempty"`
	// Note says why the response's body is missing or cut.
	Note string `json:"note,omitempty"`
}

// loggedRequest is a Request before redaction.
type loggedRequest struct {
	Request
	chromeID   network.RequestID
	session    *cdp.Session
	redirected bool
	said       *utterance
}

// requestLog is a tab's latest requests.
type requestLog struct {
	mu      sync.Mutex
	entries []*loggedRequest
	open    map[network.RequestID]*loggedRequest
	count   int
}

// The events are decoded only as far as the log needs.
type (
	loggedSent struct {
		ID      network.RequestID `json:"requestId"`
		Type    string            `json:"type"`
		Request struct {
			URL      string `json:"url"`
			Fragment string `json:"urlFragment"`
			Method   string `json:"method"`
		} `json:"request"`
		Redirect struct {
			Status int `json:"status"`
		} `json:"redirectResponse"`
	}
	loggedAnswer struct {
		ID       network.RequestID `json:"requestId"`
		Response struct {
			Status int    `json:"status"`
			MIME   string `json:"mimeType"`
		} `json:"response"`
	}
	loggedFailure struct {
		ID      network.RequestID `json:"requestId"`
		Error   string            `json:"errorText"`
		Blocked string            `json:"blockedReason"`
	}
)

var (
	requestSent     = proto.Event[loggedSent]{Method: network.RequestWillBeSent.Method}
	requestAnswered = proto.Event[loggedAnswer]{Method: network.ResponseReceived.Method}
	requestFailed   = proto.Event[loggedFailure]{Method: network.LoadingFailed.Method}
)

func (t *Tab) followRequests() {
	l := &t.requests
	l.open = map[network.RequestID]*loggedRequest{}
	cdp.On(t.page.Session, requestSent, func(s *cdp.Session, e *loggedSent) {
		l.update(e.ID, func(r *loggedRequest) { r.Status, r.redirected = e.Redirect.Status, true })
		page := t.page.Main().URL
		if e.Type == "Document" {
			page = e.Request.URL
		}
		if strings.HasPrefix(e.Request.URL, "data:") || !t.mayLog(s, page) {
			l.forget(e.ID)
			return
		}
		address := clip(e.Request.URL, keptAddress)
		l.add(&loggedRequest{
			Request:  Request{Time: time.Now(), Method: clip(e.Request.Method, 20), URL: address, Type: e.Type},
			chromeID: e.ID, session: s, said: t.overhear(s, address),
		})
	})
	cdp.On(t.page.Session, requestAnswered, func(s *cdp.Session, e *loggedAnswer) {
		l.update(e.ID, func(r *loggedRequest) { r.Status, r.MIME, r.session = e.Response.Status, clip(e.Response.MIME, 100), s })
	})
	cdp.On(t.page.Session, requestFailed, func(_ *cdp.Session, e *loggedFailure) {
		l.update(e.ID, func(r *loggedRequest) { r.Error = cmp.Or(e.Error, "blocked: "+e.Blocked) })
	})
}

func (l *requestLog) add(r *loggedRequest) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if len(l.entries) == maxRequests {
		if oldest := l.entries[0]; l.open[oldest.chromeID] == oldest {
			delete(l.open, oldest.chromeID)
		}
		l.entries = l.entries[1:]
	}
	l.count++
	r.ID = l.count
	l.entries, l.open[r.chromeID] = append(l.entries, r), r
}

func (l *requestLog) forget(id network.RequestID) {
	l.mu.Lock()
	defer l.mu.Unlock()
	delete(l.open, id)
}

// update changes the latest hop of a request, if it is in the log.
func (l *requestLog) update(id network.RequestID, change func(*loggedRequest)) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if r := l.open[id]; r != nil {
		change(r)
	}
}

func (l *requestLog) list(keep func(*loggedRequest) bool) (found []loggedRequest) {
	l.mu.Lock()
	defer l.mu.Unlock()
	for _, r := range l.entries {
		if keep(r) {
			found = append(found, *r)
		}
	}
	return found
}

// Requests returns the tab's requests since a time, oldest first, redacted and
// without headers or bodies. The last 1,000 are kept.
func (t *Tab) Requests(since time.Time) []Request {
	logged := t.requests.list(func(r *loggedRequest) bool { return !r.Time.Before(since) })
	if len(logged) == 0 {
		return nil
	}
	t.vet(context.Background())
	requests := make([]Request, len(logged))
	for i, r := range logged {
		requests[i] = t.browser.showRequest(r.Request, 0, r.said)
	}
	return requests
}

// Request returns one of Requests by its ID, with its response if that is text
// and Chrome still holds it, cut at maxBody bytes (16 KiB if zero).
func (t *Tab) Request(ctx context.Context, id, maxBody int) (*Request, error) {
	return do(ctx, t, call{name: "read_network", readOnly: true, unqueued: true}, func(ctx context.Context, _ *Step) (*Request, error) {
		logged := t.requests.list(func(r *loggedRequest) bool { return r.ID == id })
		if len(logged) == 0 {
			return nil, fmt.Errorf("there is no request #%d among the tab's last %d", id, maxRequests)
		}
		r, most := &logged[0], bodyLimit(maxBody)
		r.takeBody(ctx, r.askBody(), most)
		body := t.overhearBody(r)
		t.vet(ctx)
		return new(t.browser.showRequest(r.Request, most, r.said, body)), context.Cause(ctx)
	})
}

func bodyLimit(given int) int { return min(cmp.Or(max(given, 0), defaultBodyText), MaxBody) }

type heldBody struct {
	Text   string `json:"body"`
	Base64 bool   `json:"base64Encoded"`
}

var getBody = proto.Command[network.GetResponseBodyParams, heldBody]{Method: network.GetResponseBody.Method}

// askBody asks Chrome for the response's body, or returns nil if there is no text to ask for.
func (r *loggedRequest) askBody() *cdp.Reply[heldBody] {
	isText := strings.HasPrefix(r.MIME, "text/") || strings.Contains(r.MIME, "json") || strings.HasSuffix(r.MIME, "xml") ||
		strings.HasSuffix(r.MIME, "javascript") || strings.HasSuffix(r.MIME, "urlencoded")
	if !isText || r.redirected {
		return nil
	}
	return new(cdp.Send(r.session, getBody, network.GetResponseBodyParams{RequestID: r.chromeID}))
}

func (r *loggedRequest) takeBody(ctx context.Context, asked *cdp.Reply[heldBody], most int) {
	if asked == nil {
		return
	}
	switch body, err := asked.Wait(ctx); {
	case err != nil:
		r.Note = "Chrome does not hold the body: it is unfinished, unread, over 4 MiB, or of an earlier page"
	case body.Base64:
		r.Note = "the body is not text"
	default:
		r.ResponseBody = clip(body.Text, most+keptBeyondShown)
	}
}

// overhearBody has a response vetted, since servers echo what they were sent.
func (t *Tab) overhearBody(r *loggedRequest) *utterance {
	if r.ResponseBody == "" || r.said.document != t.page.Main().Document {
		return nil
	}
	return t.overhear(r.session, r.ResponseBody)
}
