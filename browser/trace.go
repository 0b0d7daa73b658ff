package browser

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"
	"time"

	proto "github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/page"

	"github.com/axdrive/axdrive/cdp"
)

const (
	maxTracedRequests = 200
	maxTracedBodies   = 50
	maxTracedDialogs  = 50
)

// TraceOptions choose what a Trace holds. A nil *TraceOptions means the defaults.
type TraceOptions struct {
	// RequestBodies adds what the page sent. Headers adds the headers of both sides.
	RequestBodies, Headers bool
	// MaxBody is where each body is cut, in bytes. The default is 16 KiB.
	MaxBody int
}

// Trace is what a tab did while a function ran, redacted. It marshals to JSON.
type Trace struct {
	Began time.Time `json:"began"`
	// Requests holds the first 200. The first 50 text responses to documents, fetches and XHRs have their bodies.
	Requests        []Request     `json:"requests,omitempty"`
	OmittedRequests int           `json:"omittedRequests,omitempty"`
	Console         []ConsoleLine `json:"console,omitempty"`
	Exceptions      []ConsoleLine `json:"exceptions,omitempty"`
	Dialogs         []Dialog      `json:"dialogs,omitempty"`
}

// String words the trace for a model.
func (tr *Trace) String() string {
	var lines []string
	for _, r := range tr.Requests {
		lines = append(lines, r.String())
	}
	if tr.OmittedRequests > 0 {
		lines = append(lines, fmt.Sprintf("and %d more requests", tr.OmittedRequests))
	}
	for _, line := range slices.Concat(tr.Console, tr.Exceptions) {
		lines = append(lines, line.String())
	}
	for _, d := range tr.Dialogs {
		lines = append(lines, d.String())
	}
	return cmp.Or(strings.Join(lines, "\n"), "no requests, console lines, exceptions or dialogs")
}

// Trace runs a function, which usually makes one action, and returns what the tab
// did meanwhile. If the function fails, both the trace and its error are returned.
func (t *Tab) Trace(ctx context.Context, opts *TraceOptions, run func(context.Context) error) (*Trace, error) {
	_, err := do(ctx, t, call{name: "trace", readOnly: true, unqueued: true, leaves: true, answers: true}, func(ctx context.Context, _ *Step) (cdp.None, error) {
		if t.Dialog() == nil {
			ctx, cancel := context.WithTimeout(ctx, patience)
			defer cancel()
			var wg sync.WaitGroup
			for _, frame := range t.page.Frames() {
				wg.Go(func() { t.witnessFrame(ctx, frame.ID) })
			}
			wg.Wait()
		}
		return cdp.None{}, t.page.Sync(ctx)
	})
	if err != nil {
		return nil, err
	}
	tr := &tracer{tab: t, opts: *cmp.Or(opts, &TraceOptions{}), trace: Trace{Began: time.Now()}, open: map[network.RequestID]*tracedRequest{}}
	tr.opts.MaxBody = bodyLimit(tr.opts.MaxBody)
	stop := tr.listen()
	defer stop()
	err = run(ctx)

	// What has been heard is due even if run used up the time.
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), patience)
	defer cancel()
	_ = t.page.Sync(ctx) // a tab that floods us is reported as far as it was heard
	stop()
	return tr.finish(ctx), err
}

// tracer adds to the tab's log what is too costly to keep for every request.
type tracer struct {
	tab  *Tab
	opts TraceOptions

	mu       sync.Mutex
	trace    Trace
	requests []*tracedRequest
	open     map[network.RequestID]*tracedRequest
	bodies   int
	dialogs  []heardDialog
}

type tracedRequest struct {
	logged         *loggedRequest // guarded by the log
	sent, received map[string]string
	body           string
	said           *utterance
	asked          *cdp.Reply[heldBody]
}

type (
	tracedHeader struct {
		Header map[string]string `json:"headers"`
	}
	tracedEvent struct {
		ID      network.RequestID `json:"requestId"`
		Request struct {
			Header  map[string]string `json:"headers"`
			HasBody bool              `json:"hasPostData"`
			Body    []struct {
				Bytes []byte `json:"bytes"`
			} `json:"postDataEntries"`
		} `json:"request"`
		Redirect tracedHeader `json:"redirectResponse"`
		Response tracedHeader `json:"response"`
	}
)

// listen relies on the log's handlers, which were added earlier, running first.
func (tr *tracer) listen() (stop func()) {
	on := func(method string, handle func(*cdp.Session, *tracedEvent)) func() {
		return whileLocked(tr, proto.Event[tracedEvent]{Method: method}, handle)
	}
	stops := []func(){
		on(network.RequestWillBeSent.Method, tr.sent),
		on(network.ResponseReceived.Method, func(_ *cdp.Session, e *tracedEvent) {
			if r := tr.open[e.ID]; r != nil {
				r.received = lowerNames(e.Response.Header)
			}
		}),
		// The body is asked for at once: it goes with the page.
		on(network.LoadingFinished.Method, func(_ *cdp.Session, e *tracedEvent) { tr.askBody(tr.open[e.ID]) }),
		whileLocked(tr, page.JavascriptDialogOpening, func(s *cdp.Session, e *page.EventJavascriptDialogOpening) {
			if len(tr.dialogs) < maxTracedDialogs && tr.tab.mayLog(s, tr.tab.page.Main().URL) {
				tr.dialogs = append(tr.dialogs, tr.tab.hearDialog(s, e))
			}
		}),
		whileLocked(tr, page.JavascriptDialogClosed, func(_ *cdp.Session, e *page.EventJavascriptDialogClosed) {
			if last := len(tr.dialogs) - 1; last >= 0 && tr.dialogs[last].Answer == "" {
				tr.dialogs[last].Answer = answerOf(e.Result)
			}
		}),
	}
	return sync.OnceFunc(func() {
		for _, stop := range stops {
			stop()
		}
	})
}

func whileLocked[E any](tr *tracer, event proto.Event[E], handle func(*cdp.Session, *E)) (stop func()) {
	return cdp.On(tr.tab.page.Session, event, func(s *cdp.Session, e *E) {
		tr.mu.Lock()
		defer tr.mu.Unlock()
		handle(s, e)
	})
}

func lowerNames(header map[string]string) map[string]string {
	lower := make(map[string]string, len(header))
	for name, value := range header {
		lower[strings.ToLower(name)] = value
	}
	return lower
}

func (tr *tracer) sent(s *cdp.Session, e *tracedEvent) {
	if hop := tr.open[e.ID]; hop != nil {
		hop.received = lowerNames(e.Redirect.Header)
		delete(tr.open, e.ID)
	}
	r := &tracedRequest{sent: lowerNames(e.Request.Header)}
	if tr.tab.requests.update(e.ID, func(logged *loggedRequest) { r.logged = logged }); r.logged == nil {
		return
	}
	if len(tr.requests) == maxTracedRequests {
		tr.trace.OmittedRequests++
		return
	}
	var body []byte
	for _, part := range e.Request.Body {
		body = append(body, part.Bytes...)
	}
	r.body = clipBody(body, tr.opts.MaxBody)
	// The body is vetted even if it is not shown, since the response may echo it.
	r.said = tr.tab.overhear(s, r.body+"\n"+strings.Join(slices.Collect(maps.Values(r.sent)), "\n"))
	if e.Request.HasBody && len(body) == 0 {
		r.body = "(not recorded: a file, a stream, or over 64 KiB)"
	}
	tr.requests, tr.open[e.ID] = append(tr.requests, r), r
}

func (tr *tracer) current(r *tracedRequest) loggedRequest {
	tr.tab.requests.mu.Lock()
	defer tr.tab.requests.mu.Unlock()
	return *r.logged
}

func (r *loggedRequest) isData() bool {
	return r.Type == "Document" || r.Type == "Fetch" || r.Type == "XHR"
}

func (tr *tracer) askBody(r *tracedRequest) {
	if r == nil || r.asked != nil || tr.bodies == maxTracedBodies {
		return
	}
	if logged := tr.current(r); logged.isData() {
		if r.asked = logged.askBody(); r.asked != nil {
			tr.bodies++
		}
	}
}

func (tr *tracer) finish(ctx context.Context) *Trace {
	t, b := tr.tab, tr.tab.browser
	tr.mu.Lock()
	open := t.Dialog() != nil
	for _, r := range tr.requests {
		if !open {
			tr.askBody(r)
		}
	}
	// A handler that was running when it was stopped finds nothing more to change.
	requests, dialogs, shown := tr.requests, tr.dialogs, tr.trace
	tr.requests, tr.open, tr.dialogs = nil, map[network.RequestID]*tracedRequest{}, nil
	tr.mu.Unlock()

	logged, bodies := make([]loggedRequest, len(requests)), make([]*utterance, len(requests))
	for i, r := range requests {
		logged[i] = tr.current(r)
		logged[i].takeBody(ctx, r.asked, tr.opts.MaxBody)
		bodies[i] = t.overhearBody(&logged[i])
	}
	t.vet(context.WithoutCancel(ctx))
	for i, r := range requests {
		whole := logged[i].Request
		whole.RequestHeader, whole.ResponseHeader = r.sent, r.received
		if tr.opts.RequestBodies {
			whole.RequestBody = r.body
		}
		whole = b.showRequest(whole, tr.opts.MaxBody, logged[i].said, r.said, bodies[i])
		if !tr.opts.Headers {
			whole.RequestHeader, whole.ResponseHeader = nil, nil
		}
		shown.Requests = append(shown.Requests, whole)
	}
	for _, line := range t.Console(shown.Began) {
		if line.Level == exceptionLevel {
			shown.Exceptions = append(shown.Exceptions, line)
		} else {
			shown.Console = append(shown.Console, line)
		}
	}
	for _, heard := range dialogs {
		shown.Dialogs = append(shown.Dialogs, b.showDialog(heard, b.secrets.Text))
	}
	return &shown
}
