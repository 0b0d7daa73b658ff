package browser

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/chromedp/cdproto/page"

	"github.com/axdrive/axdrive/cdp"
	"github.com/axdrive/axdrive/waiting"
)

const blank = "about:blank"

// ErrNoHistory means that there is no page to go back or forward to.
var ErrNoHistory = errors.New("the tab's history has no page there")

// LoadError is a page that failed to load. An HTTP error status is not one.
type LoadError struct {
	// Reason is Chrome's name for it, such as net::ERR_CONNECTION_REFUSED.
	Reason string
}

func (e *LoadError) Error() string { return "the page did not load: " + e.Reason }

// Navigate loads an address, and answers with the default read of the new page.
// A network failure is a *LoadError; an HTTP status is in the Outcome.
func (t *Tab) Navigate(ctx context.Context, address string) (*Outcome, error) {
	address, err := Address(address)
	if err != nil {
		return nil, err
	}
	if strings.HasPrefix(strings.ToLower(address), "javascript:") {
		return nil, errors.New("a javascript: address is not a page; use Evaluate")
	}
	if err := t.browser.opts.Policy.CheckDocument(address); err != nil {
		return nil, err
	}
	return t.travel(ctx, address, func(ctx context.Context, u *turn) error {
		got, err := cdp.Call(ctx, t.page.Session, page.Navigate, page.NavigateParams{URL: address})
		if refusal, ok := errors.AsType[*cdp.Error](err); ok {
			u.sent = false
			return &LoadError{refusal.Message}
		}
		if err != nil || got.ErrorText == "" || got.IsDownload {
			return err
		}
		if err := t.page.Sync(ctx); err != nil {
			return err
		}
		if n := u.watch.Navigation(); n != nil && (n.Status == 204 || n.Status == 205 || n.Status >= 400) {
			return nil
		}
		return &LoadError{got.ErrorText}
	})
}

// Back goes to the previous page of the tab's history.
func (t *Tab) Back(ctx context.Context) (*Outcome, error) { return t.traverse(ctx, "back", -1) }

// Forward goes to the next page of the tab's history.
func (t *Tab) Forward(ctx context.Context) (*Outcome, error) { return t.traverse(ctx, "forward", 1) }

func (t *Tab) traverse(ctx context.Context, direction string, by int64) (*Outcome, error) {
	return t.travel(ctx, direction, func(ctx context.Context, u *turn) error {
		u.sent = false
		history, err := cdp.Call(ctx, t.page.Session, page.GetNavigationHistory, cdp.None{})
		if err != nil {
			return err
		}
		to := history.CurrentIndex + by
		if to < 0 || to >= int64(len(history.Entries)) || to == 0 && history.Entries[0].URL == blank {
			return ErrNoHistory
		}
		// A page from the back/forward cache makes no request that could be refused.
		if err := t.browser.opts.Policy.CheckDocument(history.Entries[to].URL); err != nil {
			return err
		}
		u.sent = true
		_, err = cdp.Call(ctx, t.page.Session, page.NavigateToHistoryEntry, page.NavigateToHistoryEntryParams{EntryID: history.Entries[to].ID})
		return err
	})
}

// ReloadOptions choose how to reload. A nil *ReloadOptions is a plain reload.
type ReloadOptions struct{ BypassCache bool }

// Reload loads the page again. It also brings back a tab that has crashed.
func (t *Tab) Reload(ctx context.Context, opts *ReloadOptions) (*Outcome, error) {
	return t.travel(ctx, "reload", func(ctx context.Context, _ *turn) error {
		_, err := cdp.Call(ctx, t.page.Session, page.Reload, page.ReloadParams{IgnoreCache: new(opts != nil && opts.BypassCache)})
		return err
	})
}

// travel is act for a command that leaves the page, and so needs nothing from it.
func (t *Tab) travel(ctx context.Context, where string, command func(context.Context, *turn) error) (*Outcome, error) {
	return do(ctx, t, call{name: "navigate", timeout: navigationTimeout, leaves: true}, func(ctx context.Context, step *Step) (*Outcome, error) {
		u := t.newTurn(ctx, step)
		step.Detail, u.showPage = t.browser.secrets.URL(where), true
		asked := where
		if !hasScheme.MatchString(where) {
			asked = t.page.Main().URL
		}
		if err := u.confirm(ctx, asked); err != nil {
			return nil, u.failure(err, false)
		}
		u.watch, u.sent = waiting.BeginNavigation(t.page), true
		document := t.page.Main().Document
		err := command(ctx, u)
		if errors.Is(err, context.DeadlineExceeded) && waiting.Loading(t.page) != "" {
			cdp.Send(t.page.Session, page.StopLoading, cdp.None{})
			u.abandon()
			// The server has the request, and its answer may cross our order to stop.
			return nil, u.failure(fmt.Errorf("%w (%w)", &LoadError{"the server did not answer in time"}, context.DeadlineExceeded), true)
		}
		o, err := u.finish(ctx, err)
		if refusal := t.refusedSince(step.Began, document); refusal != nil && ctx.Err() == nil {
			return nil, u.failure(refusal, false)
		}
		if err == nil && o.Navigation != nil && o.Navigation.Error != "" && o.Navigation.Status < 400 {
			err = u.failure(&LoadError{o.Navigation.Error}, false)
		}
		return o, err
	})
}
