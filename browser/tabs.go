package browser

import (
	"context"
	"errors"
	"fmt"
	"sync"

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

// followTabs hears of new tabs, to tell their openers. It touches none of them.
func (b *Browser) followTabs() {
	b.tabs.byID = map[target.ID]*Tab{}
	cdp.On(b.conn.Session, target.TargetCreated, func(_ *cdp.Session, e *target.EventTargetCreated) {
		if e.TargetInfo == nil || e.TargetInfo.Type != "page" {
			return
		}
		if opener := b.tabs.get(e.TargetInfo.OpenerID); opener != nil {
			opener.news.add(func(o *Outcome) { o.Opened = append(o.Opened, b.infoOf(e.TargetInfo)) })
		}
	})
	cdp.Send(b.conn.Session, target.SetDiscoverTargets, target.SetDiscoverTargetsParams{Discover: true, Filter: pagesOnly})
}

func (b *Browser) infoOf(info *target.Info) TabInfo {
	return TabInfo{ID: string(info.TargetID), Title: b.secrets.URL(info.Title), URL: b.secrets.URL(info.URL), Opener: string(info.OpenerID)}
}

func (b *Browser) lookUp(ctx context.Context, id string) (TabInfo, error) {
	got, err := cdp.Call(ctx, b.conn.Session, target.GetTargetInfo, target.GetTargetInfoParams{TargetID: target.ID(id)})
	if _, refused := errors.AsType[*cdp.Error](err); refused || err == nil && got.TargetInfo == nil {
		err = ErrTabClosed
	}
	if err != nil {
		return TabInfo{}, err
	}
	return b.infoOf(got.TargetInfo), nil
}

// Tabs lists every tab of the browser, the person's own too.
func (b *Browser) Tabs(ctx context.Context) ([]TabInfo, error) {
	return bounded(ctx, b, func(ctx context.Context) ([]TabInfo, error) {
		got, err := cdp.Call(ctx, b.conn.Session, target.GetTargets, target.GetTargetsParams{Filter: pagesOnly})
		var infos []TabInfo
		for _, info := range got.TargetInfos {
			if info.Type == "page" && info.Subtype == "" {
				infos = append(infos, b.infoOf(info))
			}
		}
		return infos, err
	})
}

// Attach returns the tab with an id from Tabs. The tab cannot notice until it is driven.
func (b *Browser) Attach(ctx context.Context, id string) (*Tab, error) {
	return bounded(ctx, b, func(ctx context.Context) (*Tab, error) { return b.attach(ctx, target.ID(id)) })
}

func (b *Browser) attach(ctx context.Context, id target.ID) (*Tab, error) {
	if t := b.tabs.get(id); t != nil {
		return t, nil
	}
	p, err := b.conn.Attach(ctx, id)
	if _, refused := errors.AsType[*cdp.Error](err); refused {
		return nil, fmt.Errorf("there is no tab %q: %w", id, ErrTabClosed)
	} else if errors.Is(err, context.DeadlineExceeded) {
		return nil, fmt.Errorf("%w; it may be asleep or showing a dialog", err)
	} else if err != nil {
		return nil, err
	}
	t := newTab(b, p)
	if first := b.tabs.add(t); first != t {
		p.Detach()
		return first, nil
	}
	return t, nil
}

// NewTab opens an empty tab in the background.
func (b *Browser) NewTab(ctx context.Context) (*Tab, error) {
	return bounded(ctx, b, func(ctx context.Context) (*Tab, error) {
		created, err := cdp.Call(ctx, b.conn.Session, target.CreateTarget, target.CreateTargetParams{URL: blank, Background: new(true)})
		if err != nil {
			return nil, fmt.Errorf("opening a tab: %w", err)
		}
		t, err := b.attach(ctx, created.TargetID)
		if err != nil {
			cdp.Send(b.conn.Session, target.CloseTarget, target.CloseTargetParams{TargetID: created.TargetID})
		}
		return t, err
	})
}

// Open loads an address in a new background tab. If that fails, the tab is closed again.
func (b *Browser) Open(ctx context.Context, address string) (*Tab, error) {
	t, err := b.NewTab(ctx)
	if err != nil {
		return nil, err
	}
	unread := &Baseline{}
	unread.Hold(true)
	if _, err := t.Navigate(unread.With(ctx), address); err != nil {
		_ = t.Close(context.WithoutCancel(ctx)) // the navigation's error is the one that matters
		return nil, err
	}
	return t, nil
}

func (ts *tabs) holds(id string) bool { return ts.get(target.ID(id)) != nil }
