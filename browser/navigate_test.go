package browser_test

import (
	"context"
	"errors"
	"io"
	"net"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/cdproto/page"

	"github.com/axdrive/axdrive/browser"
	"github.com/axdrive/axdrive/cdp"
	"github.com/axdrive/axdrive/internal/chrometest"
)

func answer(status int, body string, headers ...string) func(http.ResponseWriter, *http.Request) {
	return func(w http.ResponseWriter, _ *http.Request) {
		for i := 0; i < len(headers); i += 2 {
			w.Header().Set(headers[i], headers[i+1])
		}
		w.WriteHeader(status)
		_, _ = io.WriteString(w, body)
	}
}

func TestEveryKindOfNavigationEnds(t *testing.T) {
	t.Parallel()
	routes := chrometest.Routes{
		"/end": `<h1>Arrived</h1>`, "/hop": answer(302, "", "Location", "/end"), "/script": `<script>location = "{{other}}/end"</script>`,
		"/data":  `<script>fetch("/slow?for=200ms&say=Fetched").then(r => r.text()).then(text => document.body.append(text))</script><body>`,
		"/empty": answer(204, ""), "/lost": answer(404, "No such thing"), "/broken": answer(500, ""),
		"/paper": answer(200, "%PDF-1.4\n", "Content-Type", "application/pdf"),
	}
	want := map[string]string{
		"/hop": "Arrived", "/script": "Arrived", "/data": "Fetched", "/empty": "HTTP 204 and no page", "/lost": "HTTP 404 Not Found",
		"/broken": "HTTP 500", "/paper": "PDF", "/#part": "/#part",
	}
	links := ""
	for path := range want {
		links += `<a href="` + path + `">link</a> `
	}
	routes["/"] = links
	for path, text := range want {
		t.Run(path, func(t *testing.T) {
			t.Parallel()
			s := visit(t, routes)
			s.ok(s.Click(s.ctx, css(`a[href="`+path+`"]`), nil)).says(text).omits("pending")
			s.ok(s.Navigate(s.ctx, s.site.URL)).says("link")
			s.ok(s.Navigate(s.ctx, s.site.URL+path)).says(text).omits("pending")
		})
	}
}

func TestAFailedLoadNamesItsCause(t *testing.T) {
	t.Parallel()
	closed, err := net.Listen("tcp", "127.0.0.1:0")
	must(t, err)
	must(t, closed.Close())
	s := show(t, `<a href="http://`+closed.Addr().String()+`">Dead end</a>`)
	s.click("Dead end").says("ERR_CONNECTION_REFUSED")
	failure := s.fails(s.Navigate(s.ctx, closed.Addr().String()+"/?token=canary")).says("ERR_CONNECTION_REFUSED").omits("canary")
	if _, ok := errors.AsType[*browser.LoadError](failure.err); !ok {
		t.Error("no LoadError")
	}
	s.fails(s.Navigate(s.ctx, "two words")).says("not a web address")
	s.fails(s.Navigate(s.ctx, "http://[")).says("invalid URL")

	soon, cancel := context.WithTimeout(s.ctx, time.Second)
	defer cancel()
	s.fails(s.Navigate(soon, s.site.URL+"/slow?for=1h")).says("did not answer in time")
	s.ok(s.Navigate(s.ctx, s.site.URL)).says("Dead end")
}

func TestHistoryAndReload(t *testing.T) {
	t.Parallel()
	s := visit(t, chrometest.Routes{
		"/":     `<a href="/next">Onward</a><iframe src="{{other}}/part"></iframe><script>onpageshow = e => seen.push(e.persisted)</script>`,
		"/part": `<button onclick="this.textContent = 'Pressed'">Inside</button>`, "/next": `<h1>Second</h1><script src="/kept.js"></script>`,
		"/kept.js": answer(200, "", "Cache-Control", "max-age=999"),
	})
	s.fails(s.Back(s.ctx)).is(browser.ErrNoHistory)
	s.click("Onward").says("Second")
	s.ok(s.Back(s.ctx)).says("Onward", "Inside")
	s.saw("false,true")
	s.click("Inside").says("Pressed")
	s.ok(s.Forward(s.ctx)).says("Second")
	s.ok(s.Reload(s.ctx, nil)).says("Second")
	s.ok(s.Reload(s.ctx, &browser.ReloadOptions{BypassCache: true}))
	if pages, scripts := s.site.Count(s.site.URL+"/next"), s.site.Count(s.site.URL+"/kept.js"); pages != 3 || scripts != 2 {
		t.Errorf("the page was loaded %d times and its script %d", pages, scripts)
	}
}

func TestACrashIsNamedAndAReloadMendsIt(t *testing.T) {
	t.Parallel()
	s := show(t, `<button onclick="this.textContent = 'Alive'">Go</button>`)
	for _, mend := range []func() (*browser.Outcome, error){
		func() (*browser.Outcome, error) { return s.Reload(s.ctx, nil) },
		func() (*browser.Outcome, error) { return s.Navigate(s.ctx, s.site.URL) },
	} {
		button := s.ref("button")
		_, _ = cdp.Call(s.ctx, s.Page().Session, page.Crash, cdp.None{})
		s.fails(s.Click(s.ctx, button, nil)).is(browser.ErrTabCrashed)
		s.ok(mend()).says("Go")
		s.click("Go").says("Alive")
	}
	must(t, s.Close(s.ctx))
	s.fails(s.Press(s.ctx, "a", nil)).is(browser.ErrTabClosed)
}

func TestAddressesAsPeopleTypeThem(t *testing.T) {
	for text, want := range map[string]string{
		" shop.test/a?b ": "https://shop.test/a?b", "shop.test:8443": "https://shop.test:8443", "localhost:3000/x": "http://localhost:3000/x",
		"127.0.0.1": "http://127.0.0.1", "[::1]:80": "http://[::1]:80", "//shop.test": "https://shop.test", "about:blank": "about:blank", "HTTP://A": "HTTP://A",
	} {
		if got, err := browser.Address(text); got != want || err != nil {
			t.Errorf("%q = %q, %v", text, got, err)
		}
	}
}

func TestEvaluate(t *testing.T) {
	t.Parallel()
	s := show(t, "")
	const hostile = `"); throw 1 //` + "\u2028${x}"
	for script, want := range map[string]any{
		"1 + 1": 2.0, "const a = await 'x'; a": "x", "Promise.resolve(true)": true, "undefined": nil, "NaN": "NaN",
		"(text, o) => text + o.n": hostile + "3", "async function (text) { return text.length > 0 }": true, "new Date(0)": "1970-01-01T00:00:00.000Z",
	} {
		var got any
		if err := s.Evaluate(s.ctx, script, &got, hostile, map[string]int{"n": 3}); err != nil || got != want {
			t.Errorf("%s = %#v, %v", script, got, err)
		}
	}
	thrown, ok := errors.AsType[*browser.ScriptError](s.Evaluate(s.ctx, "null.x", nil))
	if !ok || !strings.Contains(thrown.Text, "TypeError") {
		t.Errorf("a throw gives %v", thrown)
	}
}
