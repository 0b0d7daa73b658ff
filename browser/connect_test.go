package browser_test

import (
	"errors"
	"fmt"
	"net"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/remote"

	"github.com/axdrive/axdrive/browser"
	"github.com/axdrive/axdrive/internal/chrometest"
)

func failure(t *testing.T, err error) told {
	t.Helper()
	if err == nil {
		t.Fatal("success was reported")
	}
	return told{t, err.Error(), err}
}

// profileOf makes a profile folder that names a DevTools address.
func profileOf(t *testing.T, address string) string {
	u, err := url.Parse(address)
	must(t, err)
	dir := t.TempDir()
	must(t, os.WriteFile(filepath.Join(dir, "DevToolsActivePort"), []byte(u.Port()+"\n"+u.Path), 0o600))
	return dir
}

func TestChromeIsFoundOrTheFailureSaysWhatToDo(t *testing.T) {
	ctx, address := chrometest.Context(t), chrometest.Shared().Address
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	must(t, err)
	closed := "ws://" + listener.Addr().String() + "/devtools/browser/x"
	must(t, listener.Close())
	try := func(address, profile string) error {
		b, err := browser.Connect(ctx, address, &browser.Options{Profile: profile})
		if err == nil {
			b.Close()
		}
		return err
	}

	t.Setenv("AXDRIVE_CDP", address)
	must(t, try("", ""))
	t.Setenv("AXDRIVE_CDP", closed)
	must(t, try("", profileOf(t, address)))
	failure(t, try("", "")).is(browser.ErrNoChrome).says("chrome://inspect", "--launch")
	failure(t, try("", t.TempDir())).is(browser.ErrNoChrome).says("DevToolsActivePort", "--cdp")
	failure(t, try(address, t.TempDir())).says("not both")
	failure(t, try(address[:len(address)-4], "")).says("give its port")
	failure(t, try(relayTo(t, address, nil).address+"-wrong", "")).says("check the token").omits("s3cret", "approved")
}

func TestDiagnoseChecksEachStep(t *testing.T) {
	summary := func(address, profile string) string {
		var steps []string
		for _, c := range browser.Diagnose(chrometest.Context(t), address, &browser.Options{Profile: profile}) {
			told{t: t, text: c.Detail}.omits("s3cret")
			steps = append(steps, fmt.Sprint(c.Name, "=", c.OK))
		}
		return strings.Join(steps[1:], ",")
	}
	address := chrometest.Shared().Address
	bridge := relayTo(t, address, func(method string) bool { return method == "Target.createTarget" })
	for _, c := range [][3]string{
		{"", profileOf(t, address), "address=true,connection=true,tabs=true,new tab=true,screenshot=true"},
		{"", t.TempDir(), "address=false"},
		{bridge.address + "x", "", "address=true,connection=false"},
		{bridge.address, "", "address=true,connection=true,tabs=true,new tab=false"},
	} {
		if got := summary(c[0], c[1]); got != c[2] {
			t.Errorf("got %s, want %s", got, c[2])
		}
	}
}

func TestASinglePageBridgeIsDriven(t *testing.T) {
	site := chrometest.Serve(t, chrometest.Routes{"/": `<title>App</title><button onclick="this.textContent='Saved'">Save</button>`, "/next": "Next page"})
	whole := chrometest.Shared().Address
	among := func(prefixes ...string) func(string) bool {
		return func(method string) bool {
			for _, prefix := range prefixes {
				if strings.HasPrefix(method, prefix) {
					return true
				}
			}
			return false
		}
	}
	for name, addressOf := range map[string]func(page string) string{
		"a page socket":      func(page string) string { return page },
		"no browser domains": func(page string) string { return relayTo(t, page, among("Target.", "Browser.")).address },
		"a few Target commands": func(string) string {
			return relayTo(t, whole, among("Target.create", "Target.setDiscover", "Target.getTargetInfo", "Browser.")).address
		},
		"no interception": func(string) string { return relayTo(t, whole, among("Target.create", "Fetch.")).address },
	} {
		t.Run(name, func(t *testing.T) {
			ctx, app := chrometest.Context(t), chrometest.Shared().Open(t, site.URL+"/?"+url.QueryEscape(name))
			base, _, _ := strings.Cut(whole, "/devtools/")
			address := addressOf(base + "/devtools/page/" + string(app.ID()))
			_, err := browser.Connect(ctx, address, allowing(t, site))
			failure(t, err).is(browser.ErrUnenforceable)

			b, err := browser.Connect(ctx, address, nil)
			must(t, err)
			defer b.Close()
			_, err = b.Open(ctx, site.URL)
			failure(t, err).is(browser.ErrNoNewTabs).says("--tab")
			found, err := b.FindTabs(ctx, site.URL+"/?"+url.QueryEscape(name))
			if err != nil || len(found) != 1 {
				t.Fatal(found, err)
			}
			tab, err := b.Attach(ctx, found[0].ID)
			must(t, err)
			s := story{t, tab, ctx, site}
			s.click("Save").says("Saved")
			if info, err := s.Info(ctx); err != nil || info.Title != "App" {
				t.Error(info, err)
			}
			_, err = s.Screenshot(ctx, nil)
			must(t, err)
			s.ok(s.Navigate(ctx, site.Other+"/next")).says("Next page")
		})
	}
}

func TestAChromedpProgramActsByRef(t *testing.T) {
	site := chrometest.Serve(t, chrometest.Routes{"/": `<button onclick="document.title='Clicked'">Go</button>`})
	allocator, stop := remote.NewAllocator(chrometest.Context(t), chrometest.Shared().Address)
	defer stop()
	ctx, closeTab := chromedp.NewContext(allocator)
	defer closeTab()
	must(t, chromedp.Do(ctx, chromedp.Navigate(site.URL)))
	if _, err := browser.Wrap(ctx, allowing(t, site)); !errors.Is(err, browser.ErrUnenforceable) {
		t.Errorf("with a list of origins: %v", err)
	}

	tab, err := browser.Wrap(ctx, nil)
	must(t, err)
	story{t, tab, ctx, site}.click("Go")
	must(t, tab.SetViewport(ctx, 1920, 1080))
	img, err := tab.Screenshot(ctx, nil)
	must(t, err)
	if img.Width != 1456 || img.Height != 819 {
		t.Errorf("the screenshot is %dx%d", img.Width, img.Height)
	}
	must(t, tab.Browser().Close())
	if title, err := chromedp.Run(ctx, chromedp.Title()); err != nil || title != "Clicked" {
		t.Errorf("afterwards chromedp reads %q, %v", title, err)
	}
}
