package waiting

import (
	"cmp"
	"context"
	"time"

	"github.com/axdrive/axdrive/cdp"
	"github.com/axdrive/axdrive/internal/dom"
)

const (
	defaultCap = 4 * time.Second
	// afterLoad is the cap once a new document is parsed. Its long polls cannot yet be told from its data.
	afterLoad = 2500 * time.Millisecond
	// slowParse is how long a document may take to be parsed before it is read as it is.
	slowParse = 8 * time.Second
)

// Watch follows what one action causes. Use one at a time on a tab.
type Watch struct {
	tracker     *tracker
	began       time.Time
	from        cdp.Frame
	navigations int
	timers      []timers // of the main document, and of the target's
	probed      *dom.Doc // the main document that was last asked to rest, which starts it watching
	release     func()
}

// Begin starts to watch a tab, just before input is sent to it. target may be
// zero. Until End, the page's timer functions are wrapped.
//
// Begin sends its scripts without waiting, and input can overtake them. Call
// Ready first, unless another script call comes between.
func Begin(ctx context.Context, p *cdp.Page, target dom.Element) (*Watch, error) {
	main, err := dom.Main(ctx, p)
	if err != nil {
		return nil, err
	}
	docs := []*dom.Doc{main}
	if target.Doc != nil && target.Doc != main {
		docs = append(docs, target.Doc)
	}
	w := BeginNavigation(p)
	for _, d := range docs {
		t, id := timersOf(ctx, d), 0
		if d == target.Doc {
			id = target.ID
		}
		t.send("begin")
		d.Send("beginActivity", id)
		w.timers = append(w.timers, t)
	}
	return w, nil
}

// BeginNavigation is Begin for a command that leaves the page. It asks nothing
// of the page, which may be frozen or have crashed.
func BeginNavigation(p *cdp.Page) *Watch {
	t := trackerOf(p)
	t.mu.Lock()
	defer t.mu.Unlock()
	t.delivery = delivery{}
	t.habits.acting, t.habits.prompt, t.habits.repeated = true, true, map[uint64]int{}
	t.habits.began = time.Now()
	return &Watch{tracker: t, began: t.habits.began, from: p.Main(), navigations: t.loading.count, release: p.Wake()}
}

// Ready waits until the page has started to watch.
func (w *Watch) Ready(ctx context.Context) error {
	for _, t := range w.timers {
		if err := t.doc.Call(ctx, nil, "viewportSize"); err != nil {
			return err
		}
	}
	return nil
}

// SettleOptions bound a Settle. A nil *SettleOptions means the defaults.
type SettleOptions struct {
	Cap        time.Duration // for requests, timers and animations; 4 s by default
	Navigation time.Duration // for a server to answer a navigation; 30 s by default
}

// Settle waits for what the action caused: a navigation, the requests that
// began after it, an answer on each WebSocket that it wrote to, the timers of up
// to a second that it set, finite animations, and then one quiet frame. If a bound
// is reached it says what is pending.
func (w *Watch) Settle(ctx context.Context, opts *SettleOptions) (pending []string, err error) {
	t, o := w.tracker, *cmp.Or(opts, &SettleOptions{})
	ctx, cancel := t.page.Bind(ctx)
	defer cancel()
	hardLimit := time.Now().Add(cmp.Or(o.Navigation, 30*time.Second))
	limit, document := time.Now().Add(cmp.Or(o.Cap, defaultCap)), w.from.Document
	for first := true; ; {
		if err := t.page.Sync(ctx); err != nil {
			return nil, err
		}
		if arrived, err := t.await(ctx, hardLimit, t.travelling); !arrived {
			return []string{"the server's answer for " + Loading(t.page)}, err
		}
		if now := t.page.Main().Document; now != document {
			document, first = now, false
			if parsed, err := t.await(ctx, earlier(hardLimit, time.Now().Add(slowParse)), t.parsing); !parsed {
				return append([]string{"the rest of the document"}, w.pending()...), err
			}
			limit = earlier(hardLimit, time.Now().Add(min(afterLoad, cmp.Or(o.Cap, defaultCap))))
			continue
		}

		t.mu.Lock()
		delivered := t.delivery
		t.delivery = delivery{}
		t.mu.Unlock()
		probed := time.Now()
		if first {
			probed, first = w.began, false // its frame may have begun with the input
		}
		busy, err := w.probe(ctx, limit, delivered)
		if err = cmp.Or(err, t.page.Sync(ctx)); err != nil {
			return nil, err
		}
		t.mu.Lock()
		t.habits.prompt = false
		t.mu.Unlock()

		if t.travelling() > 0 || t.page.Main().Document != document {
			if time.Now().After(hardLimit) {
				return []string{"further navigations"}, nil
			}
			continue
		}
		idle, err := t.await(ctx, limit, func() time.Duration {
			_, again := t.busy(w.began)
			busy = busy || again > 0
			if t.travelling() > 0 {
				return 0
			}
			return again
		})
		t.mu.Lock()
		busy = busy || t.lastEnd.After(probed) || !t.delivery.heard.IsZero()
		t.mu.Unlock()
		switch {
		case !idle:
			return w.pending(), err
		case !busy:
			return nil, nil
		case time.Now().After(limit):
			return []string{"the page's own scripts or animations"}, nil
		}
	}
}

func earlier(a, b time.Time) time.Time {
	if a.Before(b) {
		return a
	}
	return b
}

func (w *Watch) pending() []string {
	requests, _ := w.tracker.busy(w.began)
	return w.tracker.describe(requests)
}

// Pause waits briefly for the page to react to the input so far, for use between
// the moves of a drag. It is Settle for timers and animations alone.
func (w *Watch) Pause(ctx context.Context) error {
	const longest = 600 * time.Millisecond
	for limit := time.Now().Add(longest); ; {
		if busy, err := w.probe(ctx, limit, delivery{}); !busy || err != nil || time.Now().After(limit) {
			return err
		}
	}
}

// probe waits for timers and animations, or else one frame, and says whether the page was busy.
func (w *Watch) probe(outer context.Context, limit time.Time, delivered delivery) (busy bool, err error) {
	ctx, cancel := context.WithDeadline(outer, limit)
	defer cancel()
	var drains []func(context.Context) bool
	var rests []dom.Pending
	main, err := dom.Main(ctx, w.tracker.page)
	if err == nil {
		w.probed, rests = main, append(rests, main.Send("rest"))
		for _, t := range w.timers {
			if t.doc.Current() {
				drains = append(drains, t.drain(delivered))
				if t.doc != main {
					rests = append(rests, t.doc.Send("rest"))
				}
			}
		}
	}
	for _, rest := range rests {
		var stirred bool
		err = cmp.Or(err, rest.Wait(ctx, &stirred))
		busy = busy || stirred
	}
	for _, drained := range drains {
		busy = drained(ctx) || busy
	}
	if outer.Err() == nil && (ctx.Err() != nil || dom.Gone(err)) {
		return true, nil
	}
	return busy, cmp.Or(context.Cause(outer), err)
}

// Navigation returns the main frame's latest move since Begin, or nil.
func (w *Watch) Navigation() *Navigation {
	t := w.tracker
	t.mu.Lock()
	defer t.mu.Unlock()
	n, now := t.loading.latest, t.page.Main()
	switch {
	case t.loading.count == w.navigations:
		return nil
	case now.Document != w.from.Document || n.Unfinished || n.Stayed:
	case now.URL == w.from.URL:
		return nil
	default:
		n = Navigation{URL: now.URL, SameDocument: true}
	}
	n.URL = dom.Secrets(t.page).URL(n.URL)
	return &n
}

// Traces is what an action did that a later read of the page cannot show.
type Traces struct {
	// Messages are alerts and toasts that came and went.
	Messages []string `json:"messages"`
	// Glimpses are other short texts that came and went, such as "Saving…".
	Glimpses []string `json:"glimpses"`
	// Attributes are those of the target that changed.
	Attributes []Attribute `json:"attributes"`
}

// Attribute is an attribute's new state. Value is empty for a secret field.
type Attribute struct {
	Name    string `json:"name"`
	Value   string `json:"value"`
	Removed bool   `json:"removed"`
}

// End stops watching, without waiting. It may be called more than once.
func (w *Watch) End() {
	for _, t := range w.timers {
		if t.doc.Current() {
			t.send("end")
			t.doc.Send("endActivity")
		}
	}
	if w.probed != nil && w.probed.Current() && (len(w.timers) == 0 || w.probed != w.timers[0].doc) {
		w.probed.Send("endActivity")
	}
	w.timers, w.probed = nil, nil
	w.release()
	w.tracker.mu.Lock()
	defer w.tracker.mu.Unlock()
	w.tracker.habits.acting = false
}

// Traces asks for the traces so far. The function that it returns waits for them.
func (w *Watch) Traces() func(context.Context) Traces {
	var asked []dom.Pending
	for _, t := range w.timers {
		if t.doc.Current() {
			asked = append(asked, t.doc.Send("traces"))
		}
	}
	return func(ctx context.Context) (all Traces) {
		secrets := dom.Secrets(w.tracker.page)
		for _, answer := range asked {
			var got Traces
			_ = answer.Wait(ctx, &got) // a document that has gone left none
			for _, message := range got.Messages {
				all.Messages = append(all.Messages, secrets.String(message))
			}
			for _, glimpse := range got.Glimpses {
				all.Glimpses = append(all.Glimpses, secrets.String(glimpse))
			}
			for _, a := range got.Attributes {
				all.Attributes = append(all.Attributes, Attribute{secrets.String(a.Name), secrets.URL(a.Value), a.Removed})
			}
		}
		return all
	}
}
