package browser

import (
	"context"
	"encoding/json"
	"slices"
	"sync"
	"time"

	chrome "github.com/chromedp/cdproto/browser"
	"github.com/chromedp/cdproto/target"

	"github.com/axdrive/axdrive/cdp"
)

// foreground remembers the tab in front of each window. Chrome sends no event when
// that changes, and by the time a popup is announced it is too late to ask.
type foreground struct {
	mu    sync.Mutex
	tabs  []target.ID // of type "tab"
	fresh bool        // no window can have opened since
}

func (f *foreground) get() ([]target.ID, bool) {
	f.mu.Lock()
	defer f.mu.Unlock()
	return f.tabs, f.fresh
}

func (f *foreground) set(tabs []target.ID) {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.tabs, f.fresh = tabs, true
}

func (f *foreground) doubt() {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.fresh = false
}

func inFront(info *target.Info) bool {
	var strip struct{ TabActive bool }
	return info != nil && json.Unmarshal(info.EmbedderData, &strip) == nil && strip.TabActive
}

// frontTabs lists the targets of type "tab" that are in front. An endpoint that cannot tell has none.
func (b *Browser) frontTabs(ctx context.Context) []*target.Info { return b.askFrontTabs()(ctx) }

// askFrontTabs sends the question, and returns the wait for its answer.
func (b *Browser) askFrontTabs() func(context.Context) []*target.Info {
	asked := cdp.Send(b.conn.Session, target.GetTargets, target.GetTargetsParams{Filter: target.Filter{{Type: "tab"}}})
	return func(ctx context.Context) []*target.Info {
		got, _ := asked.Wait(ctx)
		return slices.DeleteFunc(got.TargetInfos, func(info *target.Info) bool { return !inFront(info) })
	}
}

// activePages says which of the pages are in front of their windows.
func (b *Browser) activePages(ctx context.Context, pages []*target.Info, inFront func(context.Context) []*target.Info) map[target.ID]bool {
	if len(pages) == 1 {
		return map[target.ID]bool{pages[0].TargetID: true}
	}
	active := map[target.ID]bool{}
	for _, tab := range inFront(ctx) {
		alike := slices.DeleteFunc(slices.Clone(pages), func(p *target.Info) bool { return p.URL != tab.URL })
		if len(alike) == 1 {
			active[alike[0].TargetID] = true
		} else if id, err := b.conn.PageOfTab(ctx, tab.TargetID); err == nil {
			active[id] = true
		}
	}
	return active
}

// noteForeground brings the record up to date; call wait before sending input.
// It asks about one tab a window, and lists them all only after a change.
func (b *Browser) noteForeground() (wait func(context.Context)) {
	if b.kind.unseen || b.sole != nil {
		return func(context.Context) {}
	}
	tabs, fresh := b.foreground.get()
	var asked []cdp.Reply[target.GetTargetInfoResult]
	for _, id := range tabs {
		asked = append(asked, cdp.Send(b.conn.Session, target.GetTargetInfo, target.GetTargetInfoParams{TargetID: id}))
	}
	return func(ctx context.Context) {
		for _, reply := range asked {
			got, _ := reply.Wait(ctx) // a tab that has gone is not in front
			fresh = fresh && inFront(got.TargetInfo)
		}
		if fresh {
			return
		}
		var now []target.ID
		for _, info := range b.frontTabs(ctx) {
			now = append(now, info.TargetID)
		}
		if ctx.Err() == nil {
			b.foreground.set(now)
		}
	}
}

// giveBack returns the foreground, if a popup took it from the tabs that had it before.
func (b *Browser) giveBack(p *popup, before []target.ID) {
	ctx, cancel := context.WithTimeout(context.Background(), 5*time.Second)
	defer cancel()
	now := b.frontTabs(ctx)
	took := slices.ContainsFunc(now, func(tab *target.Info) bool {
		return !slices.Contains(before, tab.TargetID) && (tab.OpenerID == p.opener.page.ID() || tab.URL == "" || tab.URL == p.address)
	})
	if !took {
		return
	}
	for _, w := range b.workspaces.all() {
		if !w.shown.Load() && b.windowOf(ctx, w.anchor.ID()) == b.windowOf(ctx, p.id) {
			w.awaitShown(ctx, b)
		}
	}
	b.restore(ctx, before, p.opener.page.ID(), p.id)
}

// restore brings back the tab that a new one has covered, and then raises the window
// where the person is most likely to be: the opener's, unless that is one of ours.
func (b *Browser) restore(ctx context.Context, before []target.ID, opener, opened target.ID) {
	notTheirs := map[chrome.WindowID]bool{0: true}
	for _, w := range b.workspaces.all() {
		notTheirs[b.windowOf(ctx, w.anchor.ID())] = true
	}
	from, to := b.windowOf(ctx, opener), b.windowOf(ctx, opened)
	var covered, persons target.ID
	for _, id := range before {
		in := b.windowOf(ctx, id)
		if in == to && in != 0 {
			covered = id
		}
		if !notTheirs[in] && (in == from || persons == "") {
			persons = id
		}
	}
	for _, id := range slices.Compact([]target.ID{covered, persons}) {
		if id != "" {
			// It fails only if the person has closed that tab meanwhile.
			_, _ = cdp.Call(ctx, b.conn.Session, target.ActivateTarget, target.ActivateTargetParams{TargetID: id})
		}
	}
}
