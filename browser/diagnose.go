package browser

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	chrome "github.com/chromedp/cdproto/browser"

	"github.com/axdrive/axdrive/cdp"
	"github.com/axdrive/axdrive/internal/endpoint"
	"github.com/axdrive/axdrive/internal/launcher"
)

// Check is one step of Diagnose.
type Check struct {
	// Name is "program", "address", "connection", "tabs", "new tab" or "screenshot".
	Name string `json:"name"`
	OK   bool   `json:"ok"`
	// Optional is set if attaching and working can do without it.
	Optional bool `json:"optional,omitempty"`
	// Detail is what was found, or the cause and the ways out.
	Detail string `json:"detail"`
}

// Diagnose tries each step from finding Chrome to driving a tab, as Connect would
// with the same arguments, and stops at the first that the rest depend on. It
// connects once, and works only in an empty background tab, which it closes.
func Diagnose(ctx context.Context, address string, opts *Options) (checks []Check) {
	passes := func(name, detail string, err error) bool {
		if err != nil {
			detail = err.Error()
		}
		checks = append(checks, Check{Name: name, OK: err == nil, Detail: detail, Optional: name == "program" || errors.Is(err, ErrNoNewTabs)})
		return err == nil
	}
	path, err := launcher.Find()
	passes("program", path+", for --launch", err)

	o := opts.filled()
	address, source, err := locate(address, o)
	where, malformed := endpoint.Parse(strings.TrimPrefix(address, webDriverPrefix))
	if err = cmp.Or(err, malformed); err != nil {
		passes("address", "", err)
		return checks
	}
	passes("address", fmt.Sprintf("%s://%s, from %s", where.Scheme, where.Host, source), nil) // the rest can be a token
	o.Profile = ""
	b, err := Connect(ctx, address, &o)
	if err != nil {
		passes("connection", "", err)
		return checks
	}
	defer b.Close()
	passes("connection", b.product(ctx), nil)

	tabs, err := b.Tabs(ctx)
	if !passes("tabs", fmt.Sprintf("%d open", len(tabs)), err) {
		return checks
	}
	t, err := b.NewTab(ctx)
	if err == nil {
		defer t.Close(context.WithoutCancel(ctx))
		_, err = t.Snapshot(ctx, nil)
	}
	if passes("new tab", "opened in the background, and read", err) {
		_, err = t.Screenshot(ctx, nil)
		passes("screenshot", "taken in the background", err)
	}
	return checks
}

func (b *Browser) product(ctx context.Context) string {
	version, err := bounded(ctx, b, func(ctx context.Context) (chrome.GetVersionResult, error) {
		return cdp.Call(ctx, b.conn.Session, chrome.GetVersion, cdp.None{})
	})
	if err != nil {
		return "an endpoint that gives no version"
	}
	return version.Product
}
