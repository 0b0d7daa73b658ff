package browser

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"sync"

	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/target"

	"github.com/axdrive/axdrive/cdp"
)

// TabInfo describes a tab, without attaching to it.
type TabInfo struct {
	ID    string `json:"id"`
	Title string `json:"title"`
	URL   string `json:"url"`
	// Opener is the id of the tab that opened this one, if any.
	Opener string `json:"opener,omitempty"`
	// Active is set for the tab in front of each window, by Tabs and FindTabs only.
	Active bool `json:"active,omitempty"`
}

// tabs holds the attached tabs.
type tabs struct {
	mu   sync.Mutex
	byID map[target.ID]*Tab
}

func (ts *tabs) get(id target.ID) *Tab {
	ts.mu.Lock()
	defer ts.mu.Unlock()
	return ts.byID[id]
}

func (ts *tabs) holds(id string) bool { return ts.get(target.ID(id)) != nil }

func (ts *tabs) all() []*Tab {
	ts.mu.Lock()
	defer ts.mu.Unlock()
	return slices.Collect(maps.Values(ts.byID))
}

// add returns the tab that is held under t's id, which is t unless another got there first.
func (ts *tabs) add(t *Tab) *Tab {
	ts.mu.Lock()
	defer ts.mu.Unlock()
	id := t.page.ID()
	if first := ts.byID[id]; first != nil {
		return first
	}
	ts.byID[id] = t
	go func() {
		<-t.page.Gone()
		ts.mu.Lock()
		defer ts.mu.Unlock()
		delete(ts.byID, id)
	}()
	return t
}

var pagesOnly = target.Filter{{Type: "page"}}

func (b *Browser) infoOf(info *target.Info) TabInfo {
	opener := info.OpenerID
	if p := b.popups.get(info.TargetID); p != nil {
		opener = p.opener.page.ID() // Chrome names none for a middle click
	}
	return TabInfo{ID: string(info.TargetID), Title: b.secrets.URL(info.Title), URL: b.secrets.URL(info.URL), Opener: string(opener)}
}

// pages lists the targets that are tabs.
func (b *Browser) pages(ctx context.Context) ([]*target.Info, error) {
	if b.sole != nil {
		history, err := cdp.Call(ctx, b.sole.page.Session, page.GetNavigationHistory, cdp.None{})
		info := &target.Info{TargetID: b.sole.page.ID(), URL: b.sole.page.Main().URL}
		if at := history.CurrentIndex; at >= 0 && at < int64(len(history.Entries)) {
			info.Title = history.Entries[at].Title
		}
		if err != nil && !refused(err) {
			return nil, err
		}
		return []*target.Info{info}, nil
	}
	got, err := cdp.Call(ctx, b.conn.Session, target.GetTargets, target.GetTargetsParams{Filter: pagesOnly})
	return slices.DeleteFunc(got.TargetInfos, func(info *target.Info) bool { return info == nil || info.Type != "page" || info.Subtype != "" }), err
}

func (b *Browser) lookUp(ctx context.Context, id string) (TabInfo, error) {
	if b.sole == nil {
		got, err := cdp.Call(ctx, b.conn.Session, target.GetTargetInfo, target.GetTargetInfoParams{TargetID: target.ID(id)})
		if err == nil && got.TargetInfo != nil {
			return b.infoOf(got.TargetInfo), nil
		} else if err != nil && !refused(err) {
			return TabInfo{}, err
		}
	}
	// Either the tab has gone, or this is a bridge that lacks that command.
	pages, err := b.pages(ctx)
	if i := slices.IndexFunc(pages, func(info *target.Info) bool { return string(info.TargetID) == id }); i >= 0 {
		return b.infoOf(pages[i]), nil
	}
	return TabInfo{}, cmp.Or(err, ErrTabClosed)
}

// Tabs lists every tab of the browser, the person's own too.
func (b *Browser) Tabs(ctx context.Context) ([]TabInfo, error) {
	return bounded(ctx, b, func(ctx context.Context) ([]TabInfo, error) {
		inFront := b.askFrontTabs()
		pages, err := b.pages(ctx)
		if err != nil {
			return nil, err
		}
		active := b.activePages(ctx, pages, inFront)
		_ = b.conn.Sync(ctx) // so that openers are known
		var infos []TabInfo
		for _, p := range pages {
			info := b.infoOf(p)
			info.Active = active[p.TargetID]
			// A new Chrome needs a first tab, and a window of our own one that holds it open.
			first := b.kind.own && p.URL == blank && info.Opener == "" && !b.tabs.holds(info.ID)
			if !first && p.URL != anchorAddress {
				infos = append(infos, info)
			}
		}
		return infos, nil
	})
}

// Attach returns the tab with an id from Tabs. The tab cannot notice until it is driven.
func (b *Browser) Attach(ctx context.Context, id string) (*Tab, error) {
	return bounded(ctx, b, func(ctx context.Context) (*Tab, error) {
		own := ownership{owned: b.kind.own || b.kind.session}
		_ = b.conn.Sync(ctx) // it may be a popup that has only just been announced
		if p := b.popups.get(target.ID(id)); p != nil {
			if err := p.awaitAdoption(ctx); err != nil {
				return nil, fmt.Errorf("tab %s is still waiting for its server: %w", id, err)
			}
			own = p.opener.ownership
		}
		return b.attach(ctx, target.ID(id), own, nil)
	})
}

// attach calls guarded, if it is not nil, once the policy covers the tab's new requests.
func (b *Browser) attach(ctx context.Context, id target.ID, own ownership, guarded func()) (*Tab, error) {
	if t := b.tabs.get(id); t != nil {
		return t, nil
	}
	if b.sole != nil {
		return nil, fmt.Errorf("there is no tab %q: %w", id, ErrTabClosed)
	}
	var t *Tab
	var enforced func(context.Context) error
	_, err := b.conn.AttachWith(ctx, id, func(p *cdp.Page) {
		t = newTab(b, p, own)
		enforced = t.enforce()
		if guarded != nil {
			guarded()
		}
	})
	switch {
	case refused(err):
		return nil, fmt.Errorf("there is no tab %q: %w", id, ErrTabClosed)
	case errors.Is(err, context.DeadlineExceeded):
		return nil, fmt.Errorf("%w; it may be asleep or showing a dialog", err)
	case err != nil:
		return nil, err
	}
	if err := enforced(ctx); err != nil {
		t.page.Detach()
		return nil, err
	}
	first := b.tabs.add(t)
	if first != t {
		t.page.Detach()
	}
	return first, nil
}

// NewTab opens an empty tab in the background, where Options.Workspace says.
// An endpoint that opens none fails with ErrNoNewTabs.
func (b *Browser) NewTab(ctx context.Context) (*Tab, error) { return b.workspace.NewTab(ctx) }

// Open loads an address in a new background tab. If that fails, the tab is closed again.
func (b *Browser) Open(ctx context.Context, address string) (*Tab, error) {
	return b.workspace.Open(ctx, address)
}
