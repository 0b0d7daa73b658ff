package browser

import (
	"cmp"
	"context"
	"fmt"
	"net/url"
	"slices"
	"strings"
	"time"

	proto "github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/storage"
	"github.com/chromedp/cdproto/target"

	"github.com/axdrive/axdrive/cdp"
	"github.com/axdrive/axdrive/internal/dom"
)

// StorageOptions limit what SaveStorage writes. A nil *StorageOptions means every
// cookie, and the local storage of the origins that our tabs have shown.
type StorageOptions struct {
	// Origins keeps to the cookies that these origins' hosts get, and to their local storage.
	Origins []string
}

// SaveStorage writes cookies and local storage to a file in Playwright's storageState
// format. The file holds logins: it gets mode 0600, and is replaced atomically.
func (b *Browser) SaveStorage(ctx context.Context, path string, opts *StorageOptions) error {
	return b.workspace.SaveStorage(ctx, path, opts)
}

// LoadStorage sets the cookies and the local storage items that a storageState file
// names, and leaves all others as they are. It skips cookies that have expired.
func (b *Browser) LoadStorage(ctx context.Context, path string) error {
	return b.workspace.LoadStorage(ctx, path)
}

// SaveStorage is Browser.SaveStorage for the workspace. Unless that is isolated, it has the browser's own cookies.
func (w *Workspace) SaveStorage(ctx context.Context, path string, opts *StorageOptions) error {
	in, err := w.cookieContext(ctx)
	if err != nil {
		return err
	}
	return w.browser.saveStorage(ctx, in, path, opts)
}

// LoadStorage is Browser.LoadStorage for the workspace. Unless that is isolated, it changes the browser's own cookies.
func (w *Workspace) LoadStorage(ctx context.Context, path string) error {
	in, err := w.cookieContext(ctx)
	if err != nil {
		return err
	}
	return w.browser.loadStorage(ctx, in, path)
}

func (w *Workspace) cookieContext(ctx context.Context) (proto.BrowserContextID, error) {
	if !w.opts.Isolated {
		return "", nil
	}
	return bounded(ctx, w.browser, func(ctx context.Context) (proto.BrowserContextID, error) {
		unlock, err := w.lock(ctx)
		if err != nil {
			return "", err
		}
		in := w.context
		if unlock(); in != "" {
			return in, nil
		}
		first, in, err := w.newTarget(ctx) // the context comes with its first tab
		if err != nil {
			return "", err
		}
		return in, w.browser.closeTarget(first).Err(ctx)
	})
}

func (b *Browser) saveStorage(ctx context.Context, in proto.BrowserContextID, path string, opts *StorageOptions) error {
	var origins, hosts []string
	for _, text := range cmp.Or(opts, &StorageOptions{}).Origins {
		origin := webOrigin(strings.TrimSpace(text))
		u, err := url.Parse(origin)
		if origin == "" || err != nil || strings.Contains(origin, "*") {
			return fmt.Errorf("saving state: %q is not an origin, such as https://example.com", b.secrets.URL(text))
		}
		origins, hosts = append(origins, origin), append(hosts, u.Hostname())
	}
	if origins == nil {
		origins = slices.DeleteFunc(b.visits.list(in), func(origin string) bool { return b.opts.Policy.CheckDocument(origin) != nil })
	}
	slices.Sort(origins)
	origins = slices.Compact(origins)

	cookies, err := b.cookies(ctx, in)
	state := storageState{Cookies: []storedCookie{}, Origins: []storedOrigin{}}
	for _, c := range cookies {
		gets := func(host string) bool {
			return host == c.Domain || strings.HasPrefix(c.Domain, ".") && strings.HasSuffix("."+host, c.Domain)
		}
		if !c.PartitionKeyOpaque && (hosts == nil || slices.ContainsFunc(hosts, gets)) {
			state.Cookies = append(state.Cookies, storeCookie(c))
		}
	}
	slices.SortFunc(state.Cookies, func(x, y storedCookie) int {
		return cmp.Or(cmp.Compare(x.Domain, y.Domain), cmp.Compare(x.Path, y.Path), cmp.Compare(*x.Name, *y.Name))
	})
	if err == nil {
		err = b.onEachOrigin(ctx, in, origins, func(ctx context.Context, i int, d *dom.Doc) error {
			var items []storedItem
			err := d.Call(ctx, &items, "readStorage")
			if len(items) > 0 {
				state.Origins = append(state.Origins, storedOrigin{Origin: origins[i], LocalStorage: items})
			}
			return err
		})
	}
	if err == nil {
		err = state.write(path)
	}
	if err != nil {
		return fmt.Errorf("saving state: %w", err)
	}
	return nil
}

func (b *Browser) cookies(ctx context.Context, in proto.BrowserContextID) ([]*network.Cookie, error) {
	return bounded(ctx, b, func(ctx context.Context) ([]*network.Cookie, error) {
		got, err := cdp.Call(ctx, b.conn.Session, storage.GetCookies, storage.GetCookiesParams{BrowserContextID: in})
		return got.Cookies, err
	})
}

func storeCookie(c *network.Cookie) storedCookie {
	stored := storedCookie{
		Name: &c.Name, Value: &c.Value, Domain: c.Domain, Path: c.Path, Expires: &c.Expires,
		HTTPOnly: c.HTTPOnly, Secure: c.Secure, SameSite: cmp.Or(c.SameSite, "Lax"),
	}
	if c.PartitionKey != nil {
		stored.PartitionKey, stored.CrossSiteAncestor = c.PartitionKey.TopLevelSite, &c.PartitionKey.HasCrossSiteAncestor
	}
	return stored
}

// onEachOrigin visits origins in turn, each within a call's time.
func (b *Browser) onEachOrigin(ctx context.Context, in proto.BrowserContextID, origins []string, visit func(context.Context, int, *dom.Doc) error) error {
	var stage *backstage
	defer func() { stage.close() }()
	for i, origin := range origins {
		_, err := bounded(ctx, b, func(ctx context.Context) (none cdp.None, err error) {
			if stage == nil {
				if stage, err = b.openBackstage(ctx, in); err != nil {
					return none, err
				}
			}
			d, err := stage.standOn(ctx, origin)
			if err != nil {
				return none, err
			}
			return none, visit(ctx, i, d)
		})
		if err != nil {
			return fmt.Errorf("local storage of %s: %w", origin, err)
		}
	}
	return nil
}

func (b *Browser) loadStorage(ctx context.Context, in proto.BrowserContextID, path string) error {
	file, err := openRegular(path)
	if err != nil {
		return fmt.Errorf("loading state: %w", err)
	}
	defer file.Close()
	state, err := parseState(file)
	if err != nil {
		return fmt.Errorf("loading state from %s: %w", path, err)
	}
	state.Origins = slices.DeleteFunc(state.Origins, func(o storedOrigin) bool { return len(o.LocalStorage) == 0 })
	var origins []string
	for _, o := range state.Origins {
		if err := b.opts.Policy.CheckDocument(o.Origin); err != nil {
			return fmt.Errorf("loading state from %s: %w", path, err)
		}
		origins = append(origins, o.Origin)
	}
	if err = b.setCookies(ctx, in, state.Cookies); err == nil {
		err = b.onEachOrigin(ctx, in, origins, func(ctx context.Context, i int, d *dom.Doc) error {
			b.visits.add(in, origins[i])
			return d.Call(ctx, nil, "writeStorage", state.Origins[i].LocalStorage)
		})
	}
	if err != nil {
		return fmt.Errorf("%s may be only partly loaded: %w", path, err)
	}
	return nil
}

func (b *Browser) setCookies(ctx context.Context, in proto.BrowserContextID, cookies []storedCookie) error {
	var live []*network.CookieParam
	for _, c := range cookies {
		param := &network.CookieParam{
			Name: *c.Name, Value: *c.Value, URL: c.URL, Domain: c.Domain, Path: c.Path, Secure: c.Secure, HTTPOnly: c.HTTPOnly, SameSite: c.SameSite,
		}
		if c.Expires != nil && *c.Expires != -1 {
			if *c.Expires <= float64(time.Now().Unix()+1) {
				continue // setting it would delete a newer cookie of that name
			}
			param.Expires = proto.TimeSinceEpoch(*c.Expires)
		}
		if c.PartitionKey != "" {
			param.PartitionKey = &network.CookiePartitionKey{TopLevelSite: c.PartitionKey, HasCrossSiteAncestor: *cmp.Or(c.CrossSiteAncestor, new(true))}
		}
		live = append(live, param)
	}
	if len(live) == 0 {
		return nil
	}
	_, err := bounded(ctx, b, func(ctx context.Context) (cdp.None, error) {
		// One at a time, since Chrome does not say which cookie it refuses.
		replies := make([]cdp.Reply[cdp.None], len(live))
		for i := range live {
			replies[i] = cdp.Send(b.conn.Session, storage.SetCookies, storage.SetCookiesParams{Cookies: live[i : i+1], BrowserContextID: in})
		}
		for i, reply := range replies {
			if err := reply.Err(ctx); err != nil {
				return cdp.None{}, fmt.Errorf("the cookie %q: %w", live[i].Name, err)
			}
		}
		return cdp.None{}, nil
	})
	if err != nil {
		return err
	}
	// Some it drops without a word.
	kept, err := b.cookies(ctx, in)
	has := map[[2]string]bool{}
	for _, c := range kept {
		has[[2]string{c.Name, c.Domain}], has[[2]string{c.Name, "." + c.Domain}], has[[2]string{c.Name, ""}] = true, true, true
	}
	if lost := slices.IndexFunc(live, func(c *network.CookieParam) bool { return !has[[2]string{c.Name, c.Domain}] }); lost >= 0 && err == nil {
		return fmt.Errorf("the cookie %q of %s was not kept by Chrome", live[lost].Name, live[lost].Domain)
	}
	return err
}

// cookieContext names the context that holds the tab's cookies, which may also
// be a private window or another profile of the person's.
func (t *Tab) cookieContext(ctx context.Context) (proto.BrowserContextID, error) {
	if owned := t.context; owned != "" || t.browser.sole != nil {
		return owned, nil
	}
	browser := t.browser.conn.Session
	contexts := cdp.Send(browser, target.GetBrowserContexts, cdp.None{})
	got, err := cdp.Call(ctx, browser, target.GetTargetInfo, target.GetTargetInfoParams{TargetID: t.page.ID()})
	if err != nil || got.TargetInfo == nil {
		return "", err
	}
	all, err := contexts.Wait(ctx)
	if got.TargetInfo.BrowserContextID == all.DefaultBrowserContextID || all.DefaultBrowserContextID == "" && len(all.BrowserContextIDs) == 0 {
		return "", err
	}
	return got.TargetInfo.BrowserContextID, err
}
