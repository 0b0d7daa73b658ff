package browser

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/chromedp/cdproto/target"

	"github.com/axdrive/axdrive/cdp"
)

var (
	// ErrNoNewTabs means that the endpoint opens no tabs, as with an Electron app or a single-page bridge.
	ErrNoNewTabs = errors.New("this endpoint cannot open tabs; attach to one that it has, with --tab")
	// ErrUnenforceable means that the endpoint lacks what a list of allowed origins needs.
	ErrUnenforceable = errors.New("this endpoint cannot enforce a list of allowed origins; connect to a whole browser, or leave out --allow")
)

// refused reports whether the endpoint said no, as opposed to saying nothing.
func refused(err error) bool {
	_, ok := errors.AsType[*cdp.Error](err)
	return ok
}

// survey learns, in one round trip, whether the connection leads to a whole
// browser, and starts to hear of new tabs. It touches none of them.
func (b *Browser) survey(ctx context.Context) error {
	root := b.conn.Session
	b.followPopups()
	discovery := cdp.Send(root, target.SetDiscoverTargets, target.SetDiscoverTargetsParams{Discover: true, Filter: pagesOnly})
	got, err := cdp.Call(ctx, root, target.GetTargetInfo, target.GetTargetInfoParams{})
	if err != nil && !refused(err) {
		return fmt.Errorf("the endpoint does not answer as Chrome would: %w", err)
	}
	self := cmp.Or(got.TargetInfo, &target.Info{})
	deaf := discovery.Err(ctx)
	// The tabs that are there already must not pass for new ones.
	if err := b.conn.Sync(ctx); err != nil {
		return err
	}
	if b.opts.Policy.LimitsOrigins() {
		if self.Type != "browser" || deaf != nil {
			return fmt.Errorf("%w (it does not show popups before they load)", ErrUnenforceable)
		}
		return b.enforce(ctx)
	}
	if b.kind.wrapped || self.Type == "browser" {
		return nil
	}
	if self.Type == "" {
		if _, err := b.pages(ctx); !refused(err) {
			return err
		}
	}
	p, err := b.conn.Sole(ctx, cmp.Or(self.TargetID, "page"))
	if err != nil {
		return err
	}
	b.sole = b.tabs.add(newTab(b, p, ownership{}))
	return nil
}
