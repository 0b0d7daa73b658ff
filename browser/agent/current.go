package agent

import (
	"context"
	"slices"
)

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
