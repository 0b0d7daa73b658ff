package agent

import (
	"context"
	"errors"
	"slices"

	"github.com/axdrive/axdrive/browser"
)

// Tabs lists the tabs that the tools may use, oldest first. At most one is current.
func (s *Toolset) Tabs(ctx context.Context) ([]Tab, error) {
	b, err := s.Browser(ctx)
	if err != nil {
		return nil, err
	}
	return s.tabs.list(ctx, b)
}

// Tab returns the tab with an id that tools take, or with "" the current one.
func (s *Toolset) Tab(ctx context.Context, id string) (*browser.Tab, error) {
	b, err := s.Browser(ctx)
	if err != nil {
		return nil, err
	}
	return s.tabs.find(ctx, b, id)
}

// CloseOwnTabs closes the tabs that the tools opened, and their popups. Granted
// tabs stay, and so does one that holds an action whose outcome is unknown.
func (s *Toolset) CloseOwnTabs(ctx context.Context) error {
	b := s.ready.Load()
	if b == nil {
		return nil
	}
	tabs, err := s.tabs.list(ctx, b)
	for _, tab := range tabs {
		s.tabs.mu.Lock()
		at := slices.IndexFunc(s.tabs.members, func(m *member) bool { return m.short == tab.ID })
		own, id := s.tabs.members[at].own, s.tabs.members[at].id
		s.tabs.mu.Unlock()
		if !own || s.opts.Journal.CheckTab(id) != nil {
			continue
		}
		t, failed := s.tabs.find(ctx, b, id)
		if failed == nil {
			failed = s.tabs.close(ctx, t)
		}
		if !errors.Is(failed, browser.ErrTabClosed) {
			err = errors.Join(err, failed)
		}
	}
	return err
}

// EnsureCurrent is [Toolset.Tabs] for models that take it for granted that one tab
// is current. If there are tabs and none is, it selects the newest that the tools
// opened or have used. Failing that it opens an empty one, since a guess among the
// person's tabs would let the next navigate replace their page.
func (s *Toolset) EnsureCurrent(ctx context.Context) ([]Tab, error) {
	tabs, err := s.Tabs(ctx)
	if err != nil || len(tabs) == 0 || slices.ContainsFunc(tabs, func(tab Tab) bool { return tab.Current }) {
		return tabs, err
	}
	call := Call{Input: Tabs{Action: "new"}}
	for _, tab := range tabs {
		if s.tabs.familiar(tab.ID) {
			call = Call{Input: Tabs{Action: "select"}, TabID: tab.ID}
		}
	}
	res := s.Do(ctx, call)
	return res.Tabs, res.Err
}

func (ts *tabSet) familiar(id string) bool {
	m := ts.named(id)
	ts.mu.Lock()
	defer ts.mu.Unlock()
	return m != nil && (m.own || m.tab != nil)
}
