package a11y_test

import (
	"net/http"
	"strconv"
	"strings"
	"testing"

	"github.com/axdrive/axdrive/a11y"

	"github.com/axdrive/axdrive/internal/chrometest"
)

func TestFramesOfEveryKindAreRead(t *testing.T) {
	site := chrometest.Serve(t, chrometest.Routes{
		"/": `<iframe title=Pay src="{{other}}/outer"></iframe><iframe srcdoc="<p id=a>Inline</p><script>a.onclick=()=>{}</script>"></iframe>
			<iframe sandbox srcdoc="<button>Sandboxed</button>"></iframe><iframe src="/refused"></iframe><iframe hidden srcdoc="Hidden"></iframe>`,
		"/outer": `<iframe width=200 height=90 src="{{self}}/inner"></iframe>`,
		"/inner": `<div id=a></div><script>a.attachShadow({mode: "closed"}).innerHTML = "<button>Deep</button>"</script>`,
		"/refused": func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Content-Security-Policy", "frame-ancestors 'none'")
			_, _ = w.Write([]byte("no"))
		},
	})
	p := chrometest.Shared().Open(t, site.URL)
	chrometest.Eval(t, p, `new Promise(onload => document.body.append(Object.assign(document.createElement("iframe"), {onload, srcdoc: "Late"})))`)
	wantText(t, bodyOf(take(t, p, everything)), `
		iframe "Pay" [ref]
		  iframe [ref]
		    button "Deep" [ref]
		iframe [ref]
		  clickable "Inline" [ref]
		iframe [ref]
		  button "Sandboxed" [ref]
		iframe [ref] (unreadable)
		iframe [ref]
		  "Late"`)
}

func TestOnlyTheVisiblePartOfAFrameIsInTheViewport(t *testing.T) {
	p := chrometest.Page(t, `<iframe height=5000 srcdoc="<p>Top</p><p style='margin-top:3000px'>Bottom</p>"></iframe><br><iframe srcdoc="Below"></iframe>`)
	text := take(t, p, nil).String()
	wantParts(t, text, true, "Top")
	wantParts(t, text, false, "Bottom", "Below")
	wantParts(t, take(t, p, everything).String(), true, "Bottom", "Below")
}

func TestAFrozenFrameIsMarkedAndTheRestIsRead(t *testing.T) {
	thaw := make(chan struct{})
	site := chrometest.Serve(t, chrometest.Routes{
		"/":      `<button>Outside</button><iframe src="{{other}}/ad"></iframe>`,
		"/ad":    `Advert<script>onmessage = () => { const r = new XMLHttpRequest; r.open("GET", "/stall", false); r.send() }</script>`,
		"/stall": func(http.ResponseWriter, *http.Request) { <-thaw },
	})
	p := chrometest.Shared().Open(t, site.URL)
	chrometest.Eval(t, p, `frames[0].postMessage("", "*")`)
	chrometest.Eventually(t, "the frame freezes", func() bool { return site.Count(site.Other+"/stall") > 0 })
	text := bodyOf(take(t, p, nil))
	close(thaw)
	wantText(t, text, `button "Outside" [ref]
		iframe [ref] (unreadable)`)
	chrometest.Eventually(t, "the frame is read again", func() bool { return strings.Contains(take(t, p, nil).String(), "Advert") })
}

func TestAStrictPolicyAndRedefinedBuiltInsChangeNothing(t *testing.T) {
	site := chrometest.Serve(t, chrometest.Routes{"/": func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Security-Policy", "default-src 'none'; script-src 'nonce-a'; require-trusted-types-for 'script'")
		_, _ = w.Write([]byte(`<!doctype html><button>Save</button><script nonce=a>
			getComputedStyle = Element.prototype.getBoundingClientRect = WeakMap.prototype.get = () => { throw 1 }</script>`))
	}})
	p := chrometest.Shared().Open(t, site.URL)
	const state = `document.documentElement.outerHTML + Object.keys(window) + Object.keys(document.querySelector("button"))`
	before := chrometest.Eval(t, p, state)
	wantText(t, bodyOf(take(t, p, nil)), `button "Save" [ref]`)
	if chrometest.Eval(t, p, state) != before {
		t.Error("the page can tell that it was read")
	}
}

func TestDepthOfFramesAndElementsIsNoLimit(t *testing.T) {
	const frames = 16
	site := chrometest.Serve(t, chrometest.Routes{"/": `<body><script>
		const depth = Number(location.search.slice(1))
		let at = document.body
		if (depth < ` + strconv.Itoa(frames) + `) at.innerHTML = "<iframe src=/?" + (depth + 1) + "></iframe>"
		else {
			for (let i = 0; i < 500; i++) at = at.appendChild(document.createElement("div"))
			at.innerHTML = "<button>Bottom</button>"
		}</script>`})
	p := chrometest.Shared().Open(t, site.URL)
	wantParts(t, take(t, p, everything).String(), true, "\n"+strings.Repeat("  ", frames)+`button "Bottom"`)
	wantParts(t, take(t, p, &a11y.Options{Filter: a11y.All}).String(), true, "2 lines too deep")
	if got := findLines(t, p, "bottom"); got[0] != `button "Bottom"` {
		t.Errorf("got %q", got)
	}
}
