package agent

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/axdrive/axdrive/browser"
	"github.com/axdrive/axdrive/browser/policy"
)

// Navigate is the tool navigate.
type Navigate struct {
	URL string `json:"url" about:"Or back, forward, reload"`
}

func (in Navigate) address() string { return in.URL }

// move returns back, forward or reload, or "" for an address.
func (in Navigate) move() string {
	if word := strings.ToLower(strings.TrimSpace(in.URL)); word == "back" || word == "forward" || word == "reload" {
		return word
	}
	return ""
}

func (in Navigate) check() error {
	if _, err := browser.Address(in.URL); err != nil {
		return fmt.Errorf(`"url" is %w`, err)
	}
	return nil
}

func (in Navigate) permitted(p *policy.Policy) error {
	if in.move() != "" {
		return nil
	}
	address, _ := browser.Address(in.URL) // check has passed
	return p.CheckOpen(address)
}

// ensureTab opens a tab if the request names none and there is no current one.
func (r *Request) ensureTab(ctx context.Context) error {
	if errors.Is(r.noTab, ErrNoTab) {
		r.Tab, r.noTab = r.set.tabs.currentOrOpen(ctx, r.browser)
	}
	return r.noTab
}

func (in Navigate) run(ctx context.Context, r *Request, res *Result) error {
	if in.move() != "" && r.noTab != nil {
		return r.noTab
	}
	if err := r.ensureTab(ctx); err != nil {
		return err
	}
	switch in.move() {
	case "back":
		return r.report(res)(r.Tab.Back(ctx))
	case "forward":
		return r.report(res)(r.Tab.Forward(ctx))
	case "reload":
		return r.report(res)(r.Tab.Reload(ctx, nil))
	}
	return r.report(res)(r.Tab.Navigate(ctx, in.URL))
}
