package browser_test

import (
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"runtime"
	"slices"
	"strings"
	"testing"

	chrome "github.com/chromedp/cdproto/browser"
	targets "github.com/chromedp/cdproto/target"
	"github.com/chromedp/chromedp/device"

	"github.com/axdrive/axdrive/browser"
	"github.com/axdrive/axdrive/cdp"
	"github.com/axdrive/axdrive/input"
	"github.com/axdrive/axdrive/internal/chrometest"
	"github.com/axdrive/axdrive/internal/launcher"
)

// popup returns the one tab that an action opened.
func (s story) popup(o *browser.Outcome, err error) story {
	s.Helper()
	if err != nil || len(o.Opened) != 1 || o.Opened[0].Opener != s.ID() {
		s.Fatalf("want one popup of %s, got %v, %v", s.ID(), o, err)
	}
	tab, err := s.Browser().Attach(s.ctx, o.Opened[0].ID)
	must(s.T, err)
	s.Cleanup(func() { tab.Close(context.WithoutCancel(s.ctx)) })
	return story{s.T, tab, s.ctx, s.site}
}

func tabsNamed(t *testing.T, b *browser.Browser, pattern string) []string {
	t.Helper()
	found, err := b.FindTabs(chrometest.Context(t), pattern)
	must(t, err)
	var ids []string
	for _, info := range found {
		ids = append(ids, info.ID)
	}
	return ids
}

func windowOf(t *testing.T, c *chrometest.Chrome, id string) chrome.WindowID {
	t.Helper()
	got, err := cdp.Call(chrometest.Context(t), c.Conn.Session, chrome.GetWindowForTarget, chrome.GetWindowForTargetParams{TargetID: targets.ID(id)})
	must(t, err)
	return got.WindowID
}

// The test has a Chrome of its own, since other tests move the shared one's foreground.
func TestThePersonKeepsTheForeground(t *testing.T) {
	t.Parallel()
	site := chrometest.Serve(t, chrometest.Routes{
		"/": `<a id=plain href=/next>x</a> <a id=noopener target=_blank rel=noopener href=/next>x</a>
			<button id=script onclick="window.open('/next')">x</button> <p id=idle>x</p>`,
		"/next": "Next",
	})
	ctx, c := chrometest.Context(t), chrometest.Start(t, launcher.Options{})
	theirs := []*cdp.Page{c.Open(t, site.URL+"/next"), c.Open(t, site.URL+"/next")}
	bridge := relayTo(t, c.Address, nil)
	b, err := browser.Connect(ctx, bridge.address, nil)
	must(t, err)
	t.Cleanup(func() { b.Close() })
	s := visitWith(t, b, site)

	t.Run("other tabs cost nothing", func(t *testing.T) {
		s.ok(s.Click(ctx, css("#idle"), nil))
		lists := bridge.count("Target.getTargets")
		s.ok(s.Click(ctx, css("#idle"), nil))
		if more, attached := bridge.count("Target.getTargets")-lists, bridge.count("Target.attachToTarget"); more != 0 || attached != 1 {
			t.Errorf("a click listed all tabs %d times, and %d tabs were attached to", more, attached)
		}
	})

	t.Run("popups", func(t *testing.T) {
		newTab := input.Control
		if runtime.GOOS == "darwin" {
			newTab = input.Meta
		}
		for i, way := range []struct {
			id   string
			opts *browser.ClickOptions
		}{
			{"script", nil}, {"noopener", nil},
			{"plain", &browser.ClickOptions{Button: "middle"}}, {"plain", &browser.ClickOptions{Modifiers: newTab}},
		} {
			on := theirs[i%2].ID()
			_, err := cdp.Call(ctx, c.Conn.Session, targets.ActivateTarget, targets.ActivateTargetParams{TargetID: on})
			must(t, err)
			o, err := s.Click(ctx, css("#"+way.id), way.opts)
			popup := story{t, s.Tab, ctx, site}.popup(o, err)
			if info, err := popup.Info(ctx); err != nil || info.Opener != s.ID() || o.Opened[0].URL != site.URL+"/next" {
				t.Errorf("%v: %v, %v, %v", way, o.Opened, info, err)
			}
			chrometest.Eventually(t, "the person's tab is in front", func() bool { return slices.Equal(tabsNamed(t, b, "active"), []string{string(on)}) })
		}
	})

	t.Run("a window of its own", func(t *testing.T) {
		before := tabsNamed(t, b, "*")
		w, err := b.NewWorkspace(&browser.WorkspaceOptions{Window: true})
		must(t, err)
		first, err := w.Open(ctx, site.URL)
		must(t, err)
		second, err := w.Open(ctx, site.URL)
		must(t, err)
		ours := windowOf(t, c, first.ID())
		if ours != windowOf(t, c, second.ID()) || ours == windowOf(t, c, s.ID()) || len(tabsNamed(t, b, "*")) != len(before)+2 {
			t.Error("the two tabs are not alone in a window")
		}
		o, err := second.Click(ctx, css("#script"), nil)
		story{t, second, ctx, site}.popup(o, err)
		must(t, w.Close(ctx))
		chrometest.Eventually(t, "its tabs are closed", func() bool { return len(tabsNamed(t, b, "*")) == len(before) })
	})
}

func TestIsolatedWorkspacesShareNothing(t *testing.T) {
	site := chrometest.Serve(t, chrometest.Routes{"/": `<p>Direct</p>`})
	proxy := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { fmt.Fprint(w, "Proxied ", r.Host) }))
	defer proxy.Close()
	one := visitWith(t, connect(t, &browser.Options{Workspace: browser.WorkspaceOptions{Isolated: true}}), site)
	one.js(`document.cookie = "who=one"`)
	visitWith(t, one.Browser(), site).expect("document.cookie", "who=one")
	visitWith(t, connect(t, nil), site).expect(`document.cookie.includes("who=")`, "false")

	w, err := one.Browser().NewWorkspace(&browser.WorkspaceOptions{Proxy: proxy.URL, ProxyBypass: []string{"<-loopback>"}})
	must(t, err)
	tab, err := w.Open(one.ctx, site.URL)
	must(t, err)
	two := story{t, tab, one.ctx, site}
	two.expect("document.cookie", "")
	told{t: t, text: two.readAll()}.says("Proxied 127.0.0.1")
	must(t, w.Close(one.ctx))
	<-two.Page().Gone()
	if _, err := w.NewTab(one.ctx); err == nil {
		t.Error("a closed workspace opened a tab")
	}
	told{t: t, text: one.readAll()}.says("Direct")
}

func TestOnlyOurTabsAreSetUp(t *testing.T) {
	site := chrometest.Serve(t, chrometest.Routes{
		"/":    `<script>seen.push(window.early)</script><iframe src="{{other}}/far"></iframe>`,
		"/far": `<script>parent.postMessage(window.early, "*")</script>`,
	})
	s := visitWith(t, connect(t, &browser.Options{Workspace: browser.WorkspaceOptions{InitScripts: []string{`early = "a"`}, Device: browser.Viewport(500, 400)}}), site)
	s.expect("[innerWidth, innerHeight]+''", "500,400")
	must(t, s.AddInitScript(s.ctx, `early += "b"`))
	s.ok(s.Reload(s.ctx, nil))
	chrometest.Until(t, s.Page(), `seen.join() == "ab,ab"`)
	must(t, s.Emulate(s.ctx, nil))
	chrometest.Until(t, s.Page(), `innerWidth > 500`)
	failure(t, s.SetViewport(s.ctx, 0, 400)).says("1 to 10000")
	_, err := browser.DeviceNamed("Abacus")
	failure(t, err).says("no device")
	for _, name := range []string{"iphone15", "Pixel 5", "iPad Mini landscape"} {
		_, err := browser.DeviceNamed(name)
		must(t, err)
	}

	theirs, err := s.Browser().Attach(s.ctx, string(chrometest.Page(t, "Mine").ID()))
	must(t, err)
	failure(t, theirs.Emulate(s.ctx, device.Pixel5)).is(browser.ErrNotOurTab)
	failure(t, theirs.AddInitScript(s.ctx, "1")).is(browser.ErrNotOurTab)
}

func TestClicksLandOnAPhoneAtAnyPageScale(t *testing.T) {
	b := connect(t, &browser.Options{Workspace: browser.WorkspaceOptions{Device: device.Pixel5}})
	for name, head := range map[string]string{
		"zoomed out": ``,
		"zoomed in":  `<meta name=viewport content="width=980,initial-scale=2">`,
	} {
		t.Run(name, func(t *testing.T) {
			s := visitWith(t, b, chrometest.Serve(t, chrometest.Routes{"/": head + `<style>button{position:absolute;width:40px;height:30px}</style>
				<body onclick="seen.push(event.target.textContent)"><button style="left:100px;top:100px">Near</button><button style="left:800px;top:900px">Far</button>`}))
			s.expect(`visualViewport.scale != 1 && /Android/.test(navigator.userAgent) && navigator.maxTouchPoints > 0`, "true")
			s.ok(s.Click(s.ctx, browser.Point{X: 120, Y: 115}, nil))
			s.click("Near")
			s.saw("Near,Near")
			s.click("Far")
			s.saw("Near,Near,Far")
		})
	}
}

func TestALaunchedChromeStartsWithNoTabs(t *testing.T) {
	ctx := chrometest.Context(t)
	b, err := browser.Launch(ctx, &browser.LaunchOptions{Flags: []string{chrometest.LoopbackOnly, "--disable-gpu"}})
	must(t, err)
	defer b.Close()
	tab, err := b.NewTab(ctx)
	must(t, err)
	if got := strings.Join(tabsNamed(t, b, "*"), " "); got != tab.ID() {
		t.Errorf("the tabs are %s, want %s", got, tab.ID())
	}
}
