package browser

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/target"

	"github.com/axdrive/axdrive/cdp"
)

const (
	// activation is how long after input a page may open a popup: Chrome's 5 s, and a margin.
	activation = 6 * time.Second
	// popupPatience is how long an outcome waits for a popup to appear, and to pass the policy.
	popupPatience = 3 * time.Second
)

// popup is a tab that an attached tab opened.
type popup struct {
	id      target.ID
	opener  *Tab
	address string // what it was opened for

	// With a list of origins a popup is attached at once: it is first guarded,
	// and adopted when its first page is there. Without one both are closed.
	guarded, adopted chan struct{}
	// requested is set by its first request, and dropped if we closed it for that.
	requested, dropped atomic.Bool
}

func (p *popup) awaitAdoption(ctx context.Context) error {
	select {
	case <-p.adopted:
		return nil
	case <-ctx.Done():
		return context.Cause(ctx)
	}
}

type popups struct {
	mu   sync.Mutex
	byID map[target.ID]*popup
}

func (ps *popups) get(id target.ID) *popup {
	ps.mu.Lock()
	defer ps.mu.Unlock()
	return ps.byID[id]
}

func (ps *popups) all() []*popup {
	ps.mu.Lock()
	defer ps.mu.Unlock()
	return slices.Collect(maps.Values(ps.byID))
}

func (ps *popups) set(id target.ID, p *popup) {
	ps.mu.Lock()
	defer ps.mu.Unlock()
	if ps.byID[id] = p; p == nil {
		delete(ps.byID, id)
	}
}

// opening is a page's word that it is about to open a tab.
type opening struct {
	address string
	at      time.Time
	likely  bool // Chrome's popup blocker will let it through
	claimed bool
	done    chan struct{} // closed once there is nothing more to report
}

// openings are a tab's recent ones.
type openings struct {
	mu   sync.Mutex
	list []*opening
}

func (o *openings) add(address string, likely bool) *opening {
	const most = 100
	o.mu.Lock()
	defer o.mu.Unlock()
	o.list = slices.DeleteFunc(o.list, func(x *opening) bool { return time.Since(x.at) > activation })
	x := &opening{address: address, at: time.Now(), likely: likely, done: make(chan struct{})}
	o.list = append(o.list[max(0, len(o.list)-most):], x)
	return x
}

// claim takes the oldest opening for an address, or with "" for any.
func (o *openings) claim(address string) *opening {
	plain := func(address string) string { address, _, _ = strings.Cut(address, "#"); return address }
	o.mu.Lock()
	defer o.mu.Unlock()
	for _, likely := range []bool{true, false} {
		for _, x := range o.list {
			if !x.claimed && x.likely == likely && time.Since(x.at) < activation && (address == "" || plain(x.address) == plain(address)) {
				x.claimed = true
				return x
			}
		}
	}
	return nil
}

// await waits, for a while, until the popups that the tab has announced can be reported.
func (o *openings) await(ctx context.Context) {
	o.mu.Lock()
	list := slices.DeleteFunc(slices.Clone(o.list), func(x *opening) bool { return !x.likely && !x.claimed })
	o.mu.Unlock()
	for _, x := range list {
		select {
		case <-x.done:
		case <-time.After(min(popupPatience-time.Since(x.at), timeLeft(ctx)/2)):
		case <-ctx.Done():
		}
	}
}

func (t *Tab) followOpenings() {
	announce := func(s *cdp.Session, address string, likely bool) {
		t.browser.popupGate.hold()()
		t.overhear(s, address)
		t.openings.add(address, likely)
	}
	cdp.On(t.page.Session, page.WindowOpen, func(s *cdp.Session, e *page.EventWindowOpen) { announce(s, e.URL, e.UserGesture) })
	cdp.On(t.page.Session, page.FrameRequestedNavigation, func(s *cdp.Session, e *page.EventFrameRequestedNavigation) {
		if e.Disposition == page.ClientNavigationDispositionNewTab || e.Disposition == page.ClientNavigationDispositionNewWindow {
			announce(s, e.URL, true)
		}
	})
}

func (b *Browser) followPopups() {
	cdp.On(b.conn.Session, target.TargetCreated, func(_ *cdp.Session, e *target.EventTargetCreated) {
		if info := e.TargetInfo; info != nil && info.Type == "page" && info.Subtype == "" {
			before, _ := b.foreground.get()
			b.foreground.doubt()
			if opener, announced := b.openerOf(info); opener != nil {
				b.popupOpened(info, opener, announced, before)
			}
		}
	})
	cdp.On(b.conn.Session, target.TargetDestroyed, func(_ *cdp.Session, e *target.EventTargetDestroyed) { b.popups.set(e.TargetID, nil) })
}

// openerOf finds the attached tab that opened a new one. Chrome names none after
// a middle click or a modifier, but the page has just said which address it wants.
func (b *Browser) openerOf(info *target.Info) (*Tab, *opening) {
	// The person's requests may be waiting behind this.
	ctx, cancel := context.WithTimeout(context.Background(), 250*time.Millisecond)
	defer cancel()
	if info.OpenerID != "" {
		t := b.tabs.get(info.OpenerID)
		if p := b.popups.get(info.OpenerID); t == nil && p != nil && b.opts.Policy.LimitsOrigins() {
			return p.opener, nil // a popup that is not adopted yet has opened one
		} else if t == nil {
			return nil, nil
		}
		_ = t.page.Sync(ctx)
		return t, t.openings.claim("")
	}
	if isBlank(info.URL) {
		return nil, nil
	}
	for _, t := range b.tabs.all() {
		_ = t.page.Sync(ctx)
		if announced := t.openings.claim(info.URL); announced != nil {
			return t, announced
		}
	}
	return nil, nil
}

func (b *Browser) popupOpened(info *target.Info, opener *Tab, announced *opening, inFront []target.ID) {
	if announced == nil {
		opener.openings.add(info.URL, true)
		announced = cmp.Or(opener.openings.claim(info.URL), &opening{done: make(chan struct{})})
	}
	p := &popup{id: info.TargetID, opener: opener, address: announced.address, guarded: make(chan struct{}), adopted: make(chan struct{})}
	b.popups.set(p.id, p)
	opener.news.add(func(o *Outcome) {
		if !p.dropped.Load() {
			o.Opened = append(o.Opened, TabInfo{ID: string(p.id), URL: b.secrets.URL(p.address), Opener: opener.ID()})
		}
	})
	var work sync.WaitGroup
	// Long after our last input, it is the person who has opened it.
	if !b.kind.unseen && opener.drivenLately() {
		work.Go(func() { b.giveBack(p, inFront) })
	}
	if b.opts.Policy.LimitsOrigins() {
		release := b.popupGate.hold()
		work.Go(func() { defer release(); b.adopt(p) })
	} else {
		close(p.guarded)
		close(p.adopted)
	}
	go func() {
		work.Wait()
		close(announced.done)
	}()
}

// drivenLately reports whether a popup could come of our own input.
func (t *Tab) drivenLately() bool {
	since, busy := time.Since(t.lastAction.get()), len(t.queue) > 0
	return since < activation || busy && since < activation+callTimeout
}
