package agent

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"

	"golang.org/x/sync/semaphore"

	"github.com/axdrive/axdrive/browser"
	"github.com/axdrive/axdrive/browser/policy"
)

// ErrNoTab means that a call needs a tab and there is no current one.
var ErrNoTab = errors.New("there is no current tab; navigate to open one, or select one with tabs")

// Tab is a tab that the tools may use.
type Tab struct {
	// ID is the start of Chrome's id, so it never comes to mean another tab.
	ID      string `json:"id"`
	Title   string `json:"title"`
	URL     string `json:"url"`
	Current bool   `json:"current,omitempty"`
}

const shortIDLength = 4

// tabSet knows which tabs a Toolset may use, and which is current.
type tabSet struct {
	all bool
	// opening keeps two first calls from opening a tab each.
	opening *semaphore.Weighted

	mu      sync.Mutex
	members []*member // in the order in which they became known
	current *member
}

type member struct {
	id, short string
	// own is set for a tab that the tools opened, and for its popups.
	own bool
	// app is set for a tab that was granted by name while it showed no web page.
	app  bool
	tab  *browser.Tab // once attached
	view view
	// read is how far each log has been read, by tool.
	read map[string]time.Time
}

func (ts *tabSet) init(all bool) { ts.all, ts.opening = all, semaphore.NewWeighted(1) }

// get, add and letGoOfClosed need mu.
func (ts *tabSet) get(id string) *member {
	for _, m := range ts.members {
		if m.id == id {
			return m
		}
	}
	return nil
}

func (ts *tabSet) add(id string) *member {
	if m := ts.get(id); m != nil {
		return m
	}
	ts.letGoOfClosed()
	m := &member{id: id, short: id}
	for n := shortIDLength; n < len(id); n++ {
		if !slices.ContainsFunc(ts.members, func(other *member) bool { return other.short == id[:n] }) {
			m.short = id[:n]
			break
		}
	}
	ts.members = append(ts.members, m)
	return m
}

// letGoOfClosed drops the logs and captures that closed tabs hold. Their ids stay taken.
func (ts *tabSet) letGoOfClosed() {
	for _, m := range ts.members {
		if m.tab != nil && m != ts.current && errors.Is(m.tab.Page().Err(), browser.ErrTabClosed) {
			m.tab, m.view, m.read = nil, view{}, nil
		}
	}
}

func (ts *tabSet) shortID(id string) string {
	ts.mu.Lock()
	defer ts.mu.Unlock()
	return ts.add(id).short
}

func (ts *tabSet) grant(ctx context.Context, b *browser.Browser, names []string) error {
	if len(names) == 0 {
		return nil
	}
	open, err := b.Tabs(ctx)
	if err != nil {
		return err
	}
	var granted []browser.TabInfo
	for _, name := range names {
		matches, err := match(ctx, b, open, strings.TrimSpace(name))
		if err != nil {
			return err
		}
		if len(matches) == 0 {
			return fmt.Errorf("the tab %q was granted, but no open tab has that id or address; ask the user to open it", name)
		}
		granted = append(granted, matches...)
	}
	ts.mu.Lock()
	defer ts.mu.Unlock()
	for _, info := range granted {
		ts.add(info.ID).app = !isWeb(info.URL)
	}
	if len(ts.members) == 1 {
		ts.current = ts.members[0]
	}
	return nil
}

func match(ctx context.Context, b *browser.Browser, open []browser.TabInfo, name string) ([]browser.TabInfo, error) {
	matches := slices.DeleteFunc(slices.Clone(open), func(info browser.TabInfo) bool {
		return len(name) < shortIDLength || !strings.HasPrefix(info.ID, strings.ToUpper(name))
	})
	if len(matches) > 1 {
		return nil, fmt.Errorf("the ids of %d tabs start with %q; give more of the id", len(matches), name)
	} else if len(matches) == 1 {
		return matches, nil
	}
	matches, err := b.FindTabs(ctx, name)
	if len(matches) > 1 && strings.EqualFold(name, "active") { // the person meant one, and Chrome does not say which
		return nil, fmt.Errorf("the active tab was granted, but %d windows have one; ask the user to grant it by id or address", len(matches))
	}
	return matches, err
}

var webAddress = regexp.MustCompile(`^(https?:|blob:https?:|about:blank|chrome-error:|$)`)

func isWeb(address string) bool { return webAddress.MatchString(address) }

// admit keeps the tools off files and the browser's own pages, such as its saved
// passwords, which the person or the history can bring a tab to.
func (ts *tabSet) admit(t *browser.Tab) error {
	ts.mu.Lock()
	defer ts.mu.Unlock()
	if ts.add(t.ID()).app || isWeb(t.URL()) {
		return nil
	}
	return &policy.Refusal{What: "this tab's page", Reason: "tools use http and https pages only"}
}

// adopt takes in the tabs that a tab opened, and returns them with their short ids.
func (ts *tabSet) adopt(opener *browser.Tab, opened []browser.TabInfo) []browser.TabInfo {
	ts.mu.Lock()
	defer ts.mu.Unlock()
	opened = slices.Clone(opened)
	for i, info := range opened {
		parent, m := ts.add(opener.ID()), ts.add(info.ID)
		m.own = parent.own
		opened[i].ID, opened[i].Opener = m.short, parent.short
	}
	return opened
}

// list returns the open tabs that the tools may use, and learns of new ones.
func (ts *tabSet) list(ctx context.Context, b *browser.Browser) ([]Tab, error) {
	open, err := b.Tabs(ctx)
	if err != nil {
		return nil, err
	}
	ts.mu.Lock()
	defer ts.mu.Unlock()
	for known := -1; known != len(ts.members); { // a popup may be listed before its opener
		known = len(ts.members)
		for _, info := range open {
			if opener := ts.get(info.Opener); opener != nil && opener.own {
				ts.add(info.ID).own = true
			} else if ts.all && isWeb(info.URL) && b.Policy().CheckDocument(info.URL) == nil {
				ts.add(info.ID)
			}
		}
	}
	tabs := []Tab{}
	for _, m := range ts.members {
		at := slices.IndexFunc(open, func(info browser.TabInfo) bool { return info.ID == m.id })
		if at < 0 {
			continue
		}
		tab := Tab{ID: m.short, Title: open[at].Title, URL: open[at].URL, Current: m == ts.current}
		if tab.URL != "" && (!m.app && !isWeb(tab.URL) || b.Policy().CheckDocument(tab.URL) != nil) {
			tab.Title, tab.URL = "(a page that is not allowed)", ""
		}
		tabs = append(tabs, tab)
	}
	return tabs, nil
}

func (ts *tabSet) named(id string) *member {
	ts.mu.Lock()
	defer ts.mu.Unlock()
	if id == "" {
		return ts.current
	}
	for _, m := range ts.members {
		if strings.EqualFold(m.short, id) || strings.EqualFold(m.id, id) {
			return m
		}
	}
	return nil
}

// find returns the tab with an id, or the current one, and attaches to it if need be.
func (ts *tabSet) find(ctx context.Context, b *browser.Browser, id string) (*browser.Tab, error) {
	id = strings.TrimSpace(id)
	m := ts.named(id)
	if m == nil && id == "" {
		return nil, ErrNoTab
	} else if m == nil {
		if _, err := ts.list(ctx, b); err != nil {
			return nil, err
		}
		if m = ts.named(id); m == nil {
			return nil, fmt.Errorf("\"tab_id\" %.40q is none of your tabs; list them with tabs, or leave it out for the current one", id)
		}
	}
	ts.mu.Lock()
	t := m.tab
	ts.mu.Unlock()
	if t != nil {
		return t, nil
	}
	t, err := b.Attach(ctx, m.id)
	ts.mu.Lock()
	defer ts.mu.Unlock()
	m.tab = t
	return t, err
}

// open opens an empty tab and makes it current.
func (ts *tabSet) open(ctx context.Context, b *browser.Browser) (*browser.Tab, error) {
	t, err := b.NewTab(ctx)
	if err != nil {
		return nil, err
	}
	ts.mu.Lock()
	defer ts.mu.Unlock()
	ts.current = ts.add(t.ID())
	ts.current.own, ts.current.tab = true, t
	return t, nil
}

// currentOrOpen opens a tab only if there is no current one. One that has gone away still counts.
func (ts *tabSet) currentOrOpen(ctx context.Context, b *browser.Browser) (*browser.Tab, error) {
	if err := ts.opening.Acquire(ctx, 1); err != nil {
		return nil, err
	}
	defer ts.opening.Release(1)
	if ts.named("") != nil {
		return ts.find(ctx, b, "")
	}
	return ts.open(ctx, b)
}

func (ts *tabSet) choose(t *browser.Tab) {
	ts.mu.Lock()
	defer ts.mu.Unlock()
	ts.current = ts.add(t.ID())
}

func (ts *tabSet) close(ctx context.Context, t *browser.Tab) error {
	if err := t.Close(ctx); err != nil {
		return err
	}
	ts.mu.Lock()
	defer ts.mu.Unlock()
	m := ts.add(t.ID())
	if m.view = (view{}); m == ts.current {
		ts.current = nil
	}
	return nil
}
