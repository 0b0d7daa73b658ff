package browser

import (
	"context"
	"maps"
	"sync"

	"github.com/axdrive/axdrive/a11y"
)

// Baseline remembers each tab as one reader last saw it in an Outcome. Calls
// whose context carries it report all that changed since then, and not only what
// changed during the call. The zero value is ready, and safe for concurrent use.
type Baseline struct {
	mu   sync.Mutex
	seen map[*Tab]*a11y.Snapshot
	held bool
}

type baselineKey struct{}

// With returns a context that carries the baseline.
func (bl *Baseline) With(ctx context.Context) context.Context {
	return context.WithValue(ctx, baselineKey{}, bl)
}

// Hold leaves the changes out of outcomes while it is on, so that a series of
// actions can report them once, with Tab.Changes.
func (bl *Baseline) Hold(on bool) {
	bl.mu.Lock()
	defer bl.mu.Unlock()
	bl.held = on
}

func baselineOf(ctx context.Context) *Baseline {
	if bl, ok := ctx.Value(baselineKey{}).(*Baseline); ok {
		return bl
	}
	return &Baseline{}
}

func (bl *Baseline) get(t *Tab) (seen *a11y.Snapshot, held bool) {
	bl.mu.Lock()
	defer bl.mu.Unlock()
	return bl.seen[t], bl.held
}

func (bl *Baseline) set(t *Tab, seen *a11y.Snapshot) {
	bl.mu.Lock()
	defer bl.mu.Unlock()
	if bl.seen == nil {
		bl.seen = map[*Tab]*a11y.Snapshot{}
	}
	bl.seen[t] = seen
	maps.DeleteFunc(bl.seen, func(t *Tab, seen *a11y.Snapshot) bool { return seen == nil || t.page.Err() != nil })
}

// compare puts into an outcome how the page differs from before, or from the
// baseline. With fresh, or with nothing to compare to, it reads the viewport.
// It returns the capture that it made, if any.
func (t *Tab) compare(ctx context.Context, o *Outcome, before *a11y.Snapshot, fresh bool) (after *a11y.Snapshot, err error) {
	baseline := baselineOf(ctx)
	seen, held := baseline.get(t)
	if seen == nil {
		seen = before
	}
	switch {
	case held && fresh:
		baseline.set(t, unread)
		return nil, nil
	case held:
		baseline.set(t, seen)
		return nil, nil
	case fresh || seen == nil || seen == unread:
		baseline.set(t, nil)
		o.Page, err = a11y.Take(ctx, t.page, nil)
		return nil, err
	}
	after, err = a11y.Capture(ctx, t.page)
	if err != nil {
		return nil, err
	}
	baseline.set(t, after)
	o.Changes = a11y.Diff(seen, after)
	if before != nil && seen != before && !o.Changes.Empty() && a11y.Diff(before, after).Empty() {
		o.Earlier = true
	}
	return after, nil
}

// unread stands for a page that the reader has not seen at all.
var unread = &a11y.Snapshot{}

// Changes reports what has happened in the tab since the context's Baseline last
// saw it. Without one, it reads the viewport.
func (t *Tab) Changes(ctx context.Context) (*Outcome, error) {
	return do(ctx, t, call{name: "changes", readOnly: true}, func(ctx context.Context, _ *Step) (*Outcome, error) {
		o := &Outcome{}
		if _, err := t.compare(ctx, o, nil, false); err != nil {
			return nil, err
		}
		t.deliverNews(ctx, o)
		return o, nil
	})
}
