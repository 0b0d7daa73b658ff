package agent

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/axdrive/axdrive/browser/policy"
	"github.com/axdrive/axdrive/internal/redact"
)

// Tabs is the tool tabs. The tab to select or close is the call's TabID.
type Tabs struct {
	Action string `json:"action,omitempty" enum:"list new select close"`
	URL    string `json:"url,omitempty" about:"For new"`
}

func (in Tabs) address() string { return in.URL }

func (in Tabs) check() error {
	switch {
	case in.Action != "" && in.Action != "list" && in.Action != "new" && in.Action != "select" && in.Action != "close":
		return errors.New(`"action" must be one of list, new, select, close`)
	case in.URL == "":
		return nil
	case in.Action != "new" || Navigate{in.URL}.move() != "":
		return errors.New(`"url" is an address, and goes with the action new`)
	}
	return Navigate{in.URL}.check()
}

func (in Tabs) permitted(p *policy.Policy) error {
	if in.URL == "" {
		return nil
	}
	return Navigate{in.URL}.permitted(p)
}

func (in Tabs) run(ctx context.Context, r *Request, res *Result) (err error) {
	if r.noTab != nil {
		return r.noTab
	}
	tabs := &r.set.tabs
	var loading error
	switch in.Action {
	case "new":
		if r.Tab, err = tabs.open(ctx, r.browser); err == nil && in.URL != "" {
			loading = Navigate{in.URL}.run(ctx, r, res)
		}
	case "select":
		if r.TabID == "" {
			return errors.New(`give the "tab_id" to select`)
		}
		if _, err = r.Tab.Info(ctx); err == nil {
			tabs.choose(r.Tab)
		}
	case "close":
		err = tabs.close(ctx, r.Tab)
	}
	if err == nil {
		res.Tabs, err = tabs.list(ctx, r.browser)
	}
	if err == nil {
		res.Text = strings.TrimSpace(listing(res.Tabs) + "\n" + res.Text)
	}
	return errors.Join(loading, err)
}

func listing(tabs []Tab) string {
	if len(tabs) == 0 {
		return "you have no tabs; navigate opens one"
	}
	lines := make([]string, len(tabs))
	for i, tab := range tabs {
		title, _ := cut(tab.Title, 100)
		address, more := cut(tab.URL, 200)
		if more != "" {
			address += "…"
		}
		if lines[i] = fmt.Sprintf("tab %s %s %s", tab.ID, redact.Quote(title), redact.Quote(address)); tab.Current {
			lines[i] += " (current)"
		}
	}
	return strings.Join(lines, "\n")
}
