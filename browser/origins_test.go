package browser_test

import (
	"bytes"
	"errors"
	"image"
	"io"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/chromedp/cdproto/runtime"

	"github.com/axdrive/axdrive/browser"
	"github.com/axdrive/axdrive/browser/policy"
	"github.com/axdrive/axdrive/cdp"
	"github.com/axdrive/axdrive/internal/chrometest"
)

// allowing returns options that allow a site, and the same server as the sites *.localhost.
func allowing(t *testing.T, site *chrometest.Site) *browser.Options {
	t.Helper()
	p, err := policy.New(policy.Config{Allow: []string{site.URL, strings.Replace(site.Other, "localhost", "*.localhost", 1)}})
	must(t, err)
	return &browser.Options{Policy: p}
}

func hopOutside(w http.ResponseWriter, r *http.Request) {
	_, port, _ := strings.Cut(r.Host, ":")
	http.Redirect(w, r, "http://localhost:"+port+"/out", http.StatusFound)
}

func (s story) nothingGotOut() {
	s.Helper()
	if n := s.site.Count(s.site.Other + "/out"); n > 0 {
		s.Errorf("%d requests reached the other site", n)
	}
}

func TestNoDocumentLoadsFromOutsideTheList(t *testing.T) {
	site := chrometest.Serve(t, chrometest.Routes{
		"/": `<script>const frame = src => document.body.append(Object.assign(document.createElement("iframe"), {src}))</script>
			<a id=link href="{{other}}/out">x</a> <a id=redirect href=/hop>x</a>
			<button id=script onclick="location = '{{other}}/out'">x</button>
			<form method=post action="{{other}}/out"><button id=form>x</button><button id=formInTab formtarget=_blank>x</button></form>
			<button id=iframe onclick="frame('{{other}}/out')">x</button>
			<button id=nested onclick="frame('http://a.localhost:' + location.port + '/holder')">x</button>
			<a id=blank target=_blank href="{{other}}/out">x</a> <a id=blankRedirect target=_blank href=/hop>x</a>
			<button id=open onclick="window.open('{{other}}/out', '', 'width=200')">x</button>
			<button id=later onclick="window.open().location = '{{other}}/out'">x</button>
			<button id=written onclick="window.open().document.write('<iframe src={{other}}/out></iframe>')">x</button>
			<a id=popupFrame target=_blank href=/holder>x</a>`,
		"/holder": `<iframe src="{{other}}/out"></iframe>`,
		"/hop":    hopOutside,
	})
	s := visitWith(t, connect(t, allowing(t, site)), site)
	try := func(id string, opts *browser.ClickOptions, atOnce, opens bool) {
		t.Helper()
		o, err := s.Click(s.ctx, css("#"+id), opts)
		must(t, err)
		text, opened := o.String(), o.Opened
		if !atOnce {
			chrometest.Eventually(t, id+" is reported", func() bool {
				o, err := s.Changes(s.ctx)
				must(t, err)
				text += o.String()
				return strings.Contains(text, "not allowed")
			})
		}
		if !strings.Contains(text, "not allowed") || !opens && len(opened) > 0 {
			t.Errorf("%s: %s", id, text)
		}
		for _, info := range opened {
			if popup, err := s.Browser().Attach(s.ctx, info.ID); err == nil {
				must(t, popup.Close(s.ctx))
			}
		}
		if s.URL() != site.URL+"/" || site.Count(site.Other+"/out") > 0 {
			t.Fatalf("%s got out; the tab is at %s", id, s.URL())
		}
	}
	for _, id := range []string{"link", "redirect", "script", "form", "formInTab", "iframe", "blank", "blankRedirect", "open"} {
		try(id, nil, true, false)
	}
	try("link", &browser.ClickOptions{Button: "middle"}, true, false)
	try("redirect", &browser.ClickOptions{Button: "middle"}, true, false)
	for _, id := range []string{"nested", "later", "written", "popupFrame"} {
		try(id, nil, false, true)
	}

	for _, address := range []string{site.Other + "/out", site.URL + "/hop"} {
		if _, err := s.Navigate(s.ctx, address); !isRefusal(err) {
			t.Errorf("navigating to %s: %v", address, err)
		}
	}
	s.ok(s.Navigate(s.ctx, site.URL+"/holder"))
	s.nothingGotOut()
}

func isRefusal(err error) bool {
	_, ok := errors.AsType[*policy.Refusal](err)
	return ok
}

func TestThePolicyFollowsPopupsAndTheirs(t *testing.T) {
	site := chrometest.Serve(t, chrometest.Routes{
		"/":      `<a target=_blank href=/popup>Next</a>`,
		"/popup": `<a href="{{other}}/out">Leave</a> <a target=_blank href="{{other}}/out">Open</a>`,
	})
	s := visitWith(t, connect(t, allowing(t, site)), site)
	popup := s.popup(s.Click(s.ctx, s.ref("Next"), nil))
	chrometest.Until(t, popup.Page(), `document.links.length == 2`)
	popup.click("Leave").says("not allowed")
	popup.click("Open").says("not allowed").omits("opened tab")
	s.nothingGotOut()
}

func TestThePolicyLeavesThePersonsTabsAlone(t *testing.T) {
	t.Parallel()
	site := chrometest.Serve(t, chrometest.Routes{
		"/":     `<button>Work</button>`,
		"/mine": `<iframe src="{{other}}/far"></iframe>`,
		"/far":  `<script>parent.postMessage("far", "*")</script>`,
	})
	bridge := relayTo(t, chrometest.Shared().Address, nil)
	b, err := browser.Connect(chrometest.Context(t), bridge.address, allowing(t, site))
	must(t, err)
	defer b.Close()

	// While we do nothing, their documents do not even wait for us.
	chrometest.Eventually(t, "the trial is over", func() bool { return bridge.count("Fetch.disable") == 1 })
	bridge.frozen.Lock()
	chrometest.Until(t, chrometest.Shared().Open(t, site.Other+"/mine"), `seen[0] == "far"`)
	bridge.frozen.Unlock()

	s := visitWith(t, b, site)
	s.click("Work")
	chrometest.Until(t, chrometest.Shared().Open(t, site.Other+"/mine"), `seen[0] == "far"`)
	s.click("Work").omits("not allowed")

	chrometest.Eventually(t, "the browser is let go", func() bool { return bridge.count("Fetch.disable") == 2 })
	bridge.frozen.Lock()
	chrometest.Until(t, chrometest.Shared().Open(t, site.Other+"/mine"), `seen[0] == "far"`)
	bridge.frozen.Unlock()
	must(t, s.Close(s.ctx))
}

func TestWhatHadLoadedBeforeIsNeitherReadNorDriven(t *testing.T) {
	site := chrometest.Serve(t, chrometest.Routes{
		"/": `<p><input id=first aria-label=First></p><div id=wrapper onclick="" style="position:absolute;top:100px;left:0"><iframe style="display:block;border:0" src="{{other}}/far"></iframe></div>
			<iframe style="margin-left:400px" srcdoc="<p>Inline</p>"></iframe><iframe src="data:text/html,<p>Data</p>"></iframe>`,
		"/far": `<body style="margin:0"><input style="width:100%;height:100vh;background:red" value=Hidden1><p>Hidden2</p><iframe srcdoc="<p>Hidden3</p>"></iframe>
			<script>for (const type of ["mousedown", "input"]) addEventListener(type, () => parent.postMessage(type, "*"))</script>`,
	})
	ctx, b := chrometest.Context(t), connect(t, allowing(t, site))
	attach := func(address string) story {
		tab, err := b.Attach(ctx, string(chrometest.Shared().Open(t, address).ID()))
		must(t, err)
		return story{t, tab, ctx, site}
	}

	outside := attach(site.Other + "/far")
	if _, err := outside.Snapshot(ctx, nil); !isRefusal(err) {
		t.Errorf("reading: %v", err)
	}
	outside.fails(outside.Click(ctx, css("input"), nil)).is(policy.ErrNotAllowed)
	outside.ok(outside.Navigate(ctx, site.URL+"/far"))
	outside.fails(outside.Back(ctx)).is(policy.ErrNotAllowed)
	// The back/forward cache makes no request.
	cdp.Send(outside.Page().Session, runtime.Evaluate, runtime.EvaluateParams{Expression: "history.back()"})
	chrometest.Eventually(t, "the way back is refused", func() bool {
		o, err := outside.Changes(ctx)
		return isRefusal(err) || err == nil && len(o.Refused) > 0
	})

	s := attach(site.URL + "/")
	text, err := s.Text(ctx, nil)
	must(t, err)
	found, err := s.Search(ctx, css("p, input"))
	must(t, err)
	for _, read := range []string{s.readAll(), text.String(), found.String()} {
		told{t: t, text: read}.says("Inline", "Data").omits("Hidden")
	}
	for _, target := range []browser.Target{browser.Point{X: 50, Y: 150}, css("#wrapper"), css("#wrapper iframe")} {
		s.fails(s.Click(ctx, target, nil)).is(policy.ErrNotAllowed)
	}
	s.saw("")
	s.ok(s.Fill(ctx, css("#first"), "fine"))
	s.fails(s.Press(ctx, "Tab x", nil)).is(policy.ErrNotAllowed)
	s.fails(s.Type(ctx, "a\tb")).is(policy.ErrNotAllowed)
	s.fails(s.Press(ctx, "x", nil)).is(policy.ErrNotAllowed)
	s.saw("")
	shot, err := s.Screenshot(ctx, nil)
	must(t, err)
	img, _, err := image.Decode(bytes.NewReader(shot.Data))
	must(t, err)
	if r, g, _, _ := img.At(200, 130).RGBA(); r > 0xc000 && g < 0x4000 {
		t.Error("the frame shows in the screenshot")
	}
}

func TestAnAllowedPDFIsShown(t *testing.T) {
	site := chrometest.Serve(t, chrometest.Routes{"/": func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "application/pdf")
		_, _ = io.WriteString(w, "%PDF-1.1\n")
	}})
	s := visitWith(t, connect(t, allowing(t, site)), site)
	chrometest.Eventually(t, "the viewer is there", func() bool {
		return slices.ContainsFunc(s.Page().Frames(), func(f cdp.Frame) bool {
			return strings.HasPrefix(f.URL, "chrome-extension:") && f.Session.Err() == nil
		})
	})
	s.ok(s.Changes(s.ctx)).omits("not allowed")
}

func TestAServiceWorkerIsNoWayOut(t *testing.T) {
	site := chrometest.Serve(t, chrometest.Routes{
		"/":        `<a href="{{other}}/out">Here</a> <a target=_blank href="{{other}}/cached">There</a>`,
		"/install": `<script>navigator.serviceWorker.register("/worker.js")</script>`,
		"/worker.js": func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Content-Type", "text/javascript")
			_, _ = io.WriteString(w, `onactivate = () => clients.claim()
				onfetch = e => e.respondWith(e.request.url.endsWith("/cached") ? new Response("cached") : fetch(e.request))`)
		},
	})
	chrometest.Until(t, chrometest.Shared().Open(t, site.Other+"/install"), `navigator.serviceWorker.controller`)
	s := visitWith(t, connect(t, allowing(t, site)), site)
	s.click("Here").says("not allowed")
	s.click("There").says("not allowed").omits("opened tab")
	s.nothingGotOut()
}

func TestWithoutAListNothingIsIntercepted(t *testing.T) {
	bridge := relayTo(t, chrometest.Shared().Address, nil)
	site := chrometest.Serve(t, chrometest.Routes{"/": `<a href="{{other}}/out">Go</a>`, "/out": "out"})
	b, err := browser.Connect(chrometest.Context(t), bridge.address, nil)
	must(t, err)
	t.Cleanup(func() { b.Close() })
	s := visitWith(t, b, site)
	s.click("Go").says("out")
	if bridge.count("Fetch.enable") > 0 {
		t.Error("interception was turned on")
	}
}
