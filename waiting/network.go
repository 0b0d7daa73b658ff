package waiting

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	proto "github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/network"

	"github.com/axdrive/axdrive/cdp"
	"github.com/axdrive/axdrive/internal/dom"
)

const (
	// longPoll is how long a request may go unanswered and still be waited for.
	longPoll = 10 * time.Second
	// decoration is how long an image or a font is waited for.
	decoration = time.Second
	// slowBody is how long a body may take after its headers before it counts as a stream.
	slowBody = 1500 * time.Millisecond
	// unreadBody is that time for a fetch's small body of known length. Chrome never
	// reports the end of one that the page does not read; timers.js sees those that it does.
	unreadBody = 50 * time.Millisecond
	smallBody  = 64 << 10

	// maxOpen is how many unfinished requests are followed. Further ones are not waited for.
	maxOpen = 2000
)

type request struct {
	method, url string
	isData      bool // fetch, XHR or a question on a socket
	isFetch     bool
	session     *cdp.Session
	frame       cdp.Frame // zero for a worker's
	isDocument  bool
	answered    bool
	began       time.Time
	clockOffset float64 // from the timestamps of its events to seconds since 1970
	expires     time.Time
	// routine marks what the page asks for again and again by itself.
	routine bool
}

// delivery is when the page got data. Our clock is late by the time that the
// news took, and Chrome's cannot be compared with one that the page has faked.
type delivery struct {
	heard  time.Time
	chrome float64 // seconds since 1970
}

// tracker follows a tab's requests, across frames and workers.
type tracker struct {
	signal
	page *cdp.Page

	mu      sync.Mutex
	open    map[network.RequestID]*request
	lastEnd time.Time // of a request that was waited for
	// delivery is the first fetch or XHR, or a fetch's headers, to have come since the page was last told.
	delivery  delivery
	responses []Response
	habits    habits
	loading   loading
}

// The events are decoded only as far as is needed here.
type (
	requestSent struct {
		ID      network.RequestID `json:"requestId"`
		Type    string            `json:"type"`
		Frame   proto.FrameID     `json:"frameId"`
		At      float64           `json:"timestamp"`
		Wall    float64           `json:"wallTime"`
		Request struct {
			URL    string `json:"url"`
			Method string `json:"method"`
			Body   []struct {
				Bytes []byte `json:"bytes"`
			} `json:"postDataEntries"`
		} `json:"request"`
	}
	responseReceived struct {
		ID       network.RequestID `json:"requestId"`
		At       float64           `json:"timestamp"`
		Response struct {
			Status  int               `json:"status"`
			MIME    string            `json:"mimeType"`
			Headers map[string]string `json:"headers"`
		} `json:"response"`
	}
	requestEnded struct {
		ID    network.RequestID `json:"requestId"`
		At    float64           `json:"timestamp"`
		Error string            `json:"errorText"`
	}
)

// Track starts to follow a tab's requests and navigations. It does not wait,
// and further calls do nothing.
func Track(p *cdp.Page) { trackerOf(p) }

func trackerOf(p *cdp.Page) *tracker {
	return cdp.Local(p, func() *tracker {
		t := &tracker{page: p, open: map[network.RequestID]*request{}}
		listen(t, proto.Event[requestSent]{Method: network.RequestWillBeSent.Method}, t.sent)
		listen(t, proto.Event[responseReceived]{Method: network.ResponseReceived.Method}, t.answered)
		listen(t, proto.Event[requestEnded]{Method: network.LoadingFinished.Method}, t.ended)
		listen(t, proto.Event[requestEnded]{Method: network.LoadingFailed.Method}, t.ended)
		t.followNavigation()
		t.followSockets()
		p.Prepare(func(s *cdp.Session, _ bool) {
			// The buffers hold response bodies for traces, in the page's memory.
			cdp.Send(s, network.Enable, network.EnableParams{
				MaxTotalBufferSize: new(int64(16 << 20)), MaxResourceBufferSize: new(int64(4 << 20)), MaxPostDataSize: new(int64(smallBody)),
			})
		})
		return t
	})
}

// listen runs a handler under the tracker's lock, and then wakes its waiters.
func listen[E any](t *tracker, event proto.Event[E], handle func(*cdp.Session, *E)) {
	cdp.On(t.page.Session, event, func(s *cdp.Session, e *E) {
		t.mu.Lock()
		handle(s, e)
		t.mu.Unlock()
		t.fire()
	})
}

func (t *tracker) sent(s *cdp.Session, e *requestSent) {
	if r := t.open[e.ID]; r != nil {
		r.method, r.url = e.Request.Method, e.Request.URL // a redirect
		return
	}
	now := time.Now()
	r := &request{method: e.Request.Method, url: e.Request.URL, session: s, began: now, isDocument: e.Type == "Document", isFetch: e.Type == "Fetch"}
	r.clockOffset = e.Wall - e.At
	switch e.Type {
	case "Fetch", "XHR":
		var body []byte
		if len(e.Request.Body) > 0 {
			body = e.Request.Body[0].Bytes
		}
		r.isData, r.routine, r.expires = true, t.habits.note(r.url, body, now), now.Add(longPoll)
	case "Document", "Script", "Stylesheet":
		r.expires = now.Add(longPoll)
	case "Image", "Font":
		r.expires = now.Add(decoration)
	default:
		return // streams, sockets, media, beacons and prefetches
	}
	r.frame, _ = t.page.Frame(e.Frame)
	if isNoise(r.url, t.page.Main().URL) && e.Frame != "" && (!r.isDocument || r.frame.Parent != "") {
		r.expires = now
	}
	t.follow(e.ID, r)
}

func (t *tracker) follow(id network.RequestID, r *request) {
	if len(t.open) >= maxOpen {
		maps.DeleteFunc(t.open, func(_ network.RequestID, old *request) bool { return t.wait(old, r.began) <= 0 })
	}
	if len(t.open) < maxOpen {
		t.open[id] = r
	}
}

func (t *tracker) answered(_ *cdp.Session, e *responseReceived) {
	t.loading.answered(e)
	r := t.open[e.ID]
	if r == nil {
		return
	}
	r.answered = true
	t.record(r, e.Response.Status, "")
	now, allowance := time.Now(), slowBody
	length, err := strconv.Atoi(cmp.Or(e.Response.Headers["Content-Length"], e.Response.Headers["content-length"]))
	switch {
	case e.Response.MIME == "text/event-stream" || strings.HasPrefix(e.Response.MIME, "multipart/x-mixed"):
		allowance = 0
	case r.isFetch && (err == nil && length <= smallBody || e.Response.Status == 204):
		allowance = unreadBody
	case err == nil || !r.isData:
		return // a file with an end is worth the wait
	}
	if r.expires.After(now) {
		r.expires = now.Add(allowance)
		if r.isFetch && !r.routine && allowance > 0 {
			t.delivered(r, e.At)
		}
	}
}

func (t *tracker) ended(_ *cdp.Session, e *requestEnded) {
	t.loading.ended(e)
	r := t.open[e.ID]
	if r == nil {
		return
	}
	delete(t.open, e.ID)
	if e.Error != "" && e.Error != aborted {
		t.record(r, 0, e.Error)
	}
	if now := time.Now(); r.expires.After(now) && !r.routine {
		t.lastEnd = now
		if r.isData {
			t.delivered(r, e.At)
		}
	}
}

func (t *tracker) delivered(r *request, at float64) {
	if t.delivery.heard.IsZero() {
		t.delivery = delivery{time.Now(), at + r.clockOffset}
	}
}

// wait says how much longer a request is worth waiting for.
func (t *tracker) wait(r *request, now time.Time) time.Duration {
	if r.frame.ID != "" {
		frame, there := t.page.Frame(r.frame.ID)
		if !there || !r.isDocument && frame.Document != r.frame.Document {
			return 0
		}
	}
	if !r.isDocument && r.session.Err() != nil {
		return 0
	}
	return r.expires.Sub(now)
}

// busy lists the requests begun since a time that are still waited for, and
// says when to look again.
func (t *tracker) busy(since time.Time) (requests []request, again time.Duration) {
	t.mu.Lock()
	defer t.mu.Unlock()
	now := time.Now()
	again = 100 * time.Millisecond // frames go without a word to us
	for _, r := range t.open {
		if left := t.wait(r, now); left > 0 && !r.routine && !r.began.Before(since) {
			requests, again = append(requests, *r), min(again, left)
		}
	}
	if len(requests) == 0 {
		return nil, 0
	}
	return requests, again
}

// describe names the oldest few of some requests.
func (t *tracker) describe(requests []request) []string {
	const most = 5
	slices.SortFunc(requests, func(a, b request) int { return a.began.Compare(b.began) })
	var names []string
	for _, r := range requests[:min(len(requests), most)] {
		names = append(names, r.method+" "+t.safeURL(r.url))
	}
	if len(requests) > most {
		names = append(names, strconv.Itoa(len(requests)-most)+" more requests")
	}
	return names
}

func (t *tracker) safeURL(url string) string {
	const longest = 200
	if url = dom.Secrets(t.page).URL(url); len(url) > longest {
		return strings.ToValidUTF8(url[:longest], "") + "…"
	}
	return url
}
