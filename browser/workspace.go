package browser

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	proto "github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/target"

	"github.com/axdrive/axdrive/cdp"
)

// WorkspaceOptions say where new tabs open, and how they start out. The zero
// value is background tabs among the person's own, with the person's cookies.
type WorkspaceOptions struct {
	// Window keeps the tabs to a window of their own, which Chrome raises for a moment for each new tab.
	Window bool
	// Isolated gives the tabs a window, cookies, storage and a cache of their own.
	// All of that, and the tabs, are discarded when the connection ends.
	Isolated bool
	// Proxy, such as "http://host:3128" or "socks5://host:1080", implies Isolated.
	Proxy string
	// ProxyBypass lists the hosts to reach directly, as Chrome's --proxy-bypass-list does.
	ProxyBypass []string
	// InitScripts are added to each new tab. See Tab.AddInitScript.
	InitScripts []string
	// Device, if not nil, is emulated in each new tab. See Tab.Emulate.
	Device Device
}

// Workspace is a place for new tabs: a window, or an isolated context. It opens
// nothing until its first tab. It is safe for concurrent use.
type Workspace struct {
	browser *Browser
	opts    WorkspaceOptions

	turn    chan struct{} // guards the rest
	context proto.BrowserContextID
	window  *window
	closed  bool
}

// ownership says what may be changed about a tab. Its popups inherit it.
type ownership struct {
	owned     bool
	workspace *Workspace // nil unless a workspace opened the tab
	context   proto.BrowserContextID
}

// workspaces are those that have a window to let go of.
type workspaces struct {
	mu      sync.Mutex
	windows []*window
}

// NewWorkspace returns another place for tabs. opts may be nil.
func (b *Browser) NewWorkspace(opts *WorkspaceOptions) (*Workspace, error) {
	o := *cmp.Or(opts, &WorkspaceOptions{})
	if strings.Contains(o.Proxy, "@") {
		return nil, errors.New("the proxy address holds a user name or password, which Chrome does not take: give only scheme://host:port")
	}
	if o.Device != nil {
		if err := checkDevice(o.Device); err != nil {
			return nil, err
		}
	}
	o.Isolated = o.Isolated || o.Proxy != ""
	return &Workspace{browser: b, opts: o, turn: make(chan struct{}, 1)}, nil
}

func (w *Workspace) lock(ctx context.Context) (unlock func(), err error) {
	select {
	case w.turn <- struct{}{}:
		return func() { <-w.turn }, nil
	case <-ctx.Done():
		return nil, context.Cause(ctx)
	}
}

// NewTab opens an empty tab in the background.
func (w *Workspace) NewTab(ctx context.Context) (*Tab, error) {
	b := w.browser
	return bounded(ctx, b, func(ctx context.Context) (*Tab, error) {
		id, in, err := w.newTarget(ctx)
		if err != nil {
			return nil, err
		}
		t, err := b.attach(ctx, id, ownership{owned: true, workspace: w, context: in}, nil)
		for _, script := range w.opts.InitScripts {
			if err == nil {
				err = t.addInitScript(ctx, script)
			}
		}
		if err == nil && w.opts.Device != nil {
			err = t.emulate(ctx, w.opts.Device)
		}
		if err != nil {
			b.closeTarget(id)
			return nil, err
		}
		return t, nil
	})
}

func (w *Workspace) newTarget(ctx context.Context) (id target.ID, in proto.BrowserContextID, err error) {
	b := w.browser
	unlock, err := w.lock(ctx)
	if err != nil {
		return "", "", err
	}
	unlock = sync.OnceFunc(unlock)
	defer unlock()
	switch {
	case w.closed:
		return "", "", errors.New("the workspace is closed")
	case b.sole != nil:
		return "", "", ErrNoNewTabs
	case w.opts.Isolated && w.context == "":
		made, err := cdp.Call(ctx, b.conn.Session, target.CreateBrowserContext, target.CreateBrowserContextParams{
			DisposeOnDetach: new(true), ProxyServer: w.opts.Proxy, ProxyBypassList: strings.Join(w.opts.ProxyBypass, ";"),
		})
		if err != nil {
			return "", "", fmt.Errorf("making an isolated context: %w", err)
		}
		w.context = made.BrowserContextID
	}
	if needed := w.opts.Isolated && !b.kind.unseen || w.opts.Window && !w.opts.Isolated; needed && !w.window.usable() {
		opened, err := openWindow(ctx, b, w.context)
		if err != nil {
			return "", "", err
		}
		w.window = opened
		b.workspaces.add(opened)
	}
	if w.opts.Window && !w.opts.Isolated {
		id, err = w.window.newTarget(ctx, b)
		return id, "", err
	}
	in = w.context
	unlock()
	id, err = b.createTarget(ctx, target.CreateTargetParams{BrowserContextID: in})
	return id, in, err
}

// Open loads an address in a new background tab. If that fails, the tab is closed again.
func (w *Workspace) Open(ctx context.Context, address string) (*Tab, error) {
	t, err := w.NewTab(ctx)
	if err != nil {
		return nil, err
	}
	unread := &Baseline{}
	unread.Hold(true)
	if _, err := t.Navigate(unread.With(ctx), address); err != nil {
		// The navigation's error is the one that matters. After Stop, Close is refused.
		if t.Close(context.WithoutCancel(ctx)) != nil {
			w.browser.closeTarget(t.page.ID())
		}
		return nil, err
	}
	return t, nil
}

// Close closes the workspace's tabs and their popups, and discards an isolated
// context's data. Tabs that the person opened in a window of ours stay.
func (w *Workspace) Close(ctx context.Context) error {
	b := w.browser
	_, err := bounded(ctx, b, func(ctx context.Context) (none cdp.None, err error) {
		unlock, err := w.lock(ctx)
		if err != nil {
			return none, err
		}
		defer unlock()
		w.closed = true
		if in := w.context; in != "" {
			w.context = ""
			return cdp.Call(ctx, b.conn.Session, target.DisposeBrowserContext, target.DisposeBrowserContextParams{BrowserContextID: in})
		}
		for _, p := range b.popups.all() {
			if p.opener.workspace == w {
				b.closeTarget(p.id)
			}
		}
		for _, t := range b.tabs.all() {
			if t.workspace == w {
				err = errors.Join(err, t.Close(ctx))
			}
		}
		if w.window.usable() {
			err = errors.Join(err, b.closeTarget(w.window.anchor.ID()).Err(ctx))
		}
		return none, err
	})
	return err
}

func (ws *workspaces) add(w *window) {
	ws.mu.Lock()
	defer ws.mu.Unlock()
	ws.windows = append(slices.DeleteFunc(ws.windows, func(w *window) bool { return !w.usable() }), w)
}

func (ws *workspaces) all() []*window {
	ws.mu.Lock()
	defer ws.mu.Unlock()
	return slices.Clone(ws.windows)
}

// closeAnchors closes the tabs that only held our windows open.
func (b *Browser) closeAnchors() {
	ctx, cancel := context.WithTimeout(context.Background(), 2*time.Second)
	defer cancel()
	for _, w := range b.workspaces.all() {
		if w.usable() {
			_ = b.closeTarget(w.anchor.ID()).Err(ctx) // at worst the tab stays
		}
	}
}

func (b *Browser) createTarget(ctx context.Context, params target.CreateTargetParams) (target.ID, error) {
	params.URL, params.Background = blank, new(true)
	reply := cdp.Send(b.conn.Session, target.CreateTarget, params)
	created, err := reply.Wait(ctx)
	switch {
	case err == nil:
		return created.TargetID, nil
	case refused(err):
		return "", fmt.Errorf("%w (%w)", ErrNoNewTabs, err)
	}
	go func() { // a tab that comes too late would be left behind
		if late, err := reply.Wait(context.WithoutCancel(ctx)); err == nil {
			b.closeTarget(late.TargetID)
		}
	}()
	return "", fmt.Errorf("opening a tab: %w", err)
}

func (b *Browser) closeTarget(id target.ID) cdp.Reply[cdp.None] {
	return cdp.Send(b.conn.Session, target.CloseTarget, target.CloseTargetParams{TargetID: id})
}
