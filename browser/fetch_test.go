package browser_test

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/axdrive/axdrive/browser"
	"github.com/axdrive/axdrive/browser/policy"
	"github.com/axdrive/axdrive/internal/chrometest"
)

func echoRequest(w http.ResponseWriter, r *http.Request) {
	body, _ := io.ReadAll(r.Body)
	cookie, _ := r.Cookie(r.URL.Query().Get("jar"))
	w.Header().Set("X-Site", r.Header.Get("Sec-Fetch-Site"))
	fmt.Fprintf(w, "%s|%s|%s|%s", r.Method, strings.TrimPrefix(cookie.String(), r.URL.Query().Get("jar")+"="), r.Header.Get("Authorization"), body)
}

func redirectAsAsked(w http.ResponseWriter, r *http.Request) {
	status := http.StatusFound
	if r.URL.Query().Has("keep") {
		status = http.StatusTemporaryRedirect
	}
	http.Redirect(w, r, r.URL.Query().Get("to"), status)
}

func (s story) fetched(address string, opts *browser.FetchOptions, want string) *browser.Response {
	s.Helper()
	got, err := s.Fetch(s.ctx, address, opts)
	must(s.T, err)
	if string(got.Body) != want {
		s.Errorf("%s gave %q, want %q", address, got.Body, want)
	}
	return got
}

func (s story) fetchFails(address string, opts *browser.FetchOptions) told {
	s.Helper()
	_, err := s.Fetch(s.ctx, address, opts)
	return s.fails(nil, err)
}

func TestFetchUsesTheOriginsCookiesUnseen(t *testing.T) {
	s := visit(t, chrometest.Routes{
		"/": `<script>document.cookie = "fetchjar=" + location.hostname + "; SameSite=Strict"; fetch = () => seen.push("hook")
			new PerformanceObserver(l => l.getEntries().forEach(e => e.name.includes("echo") && seen.push(e.name))).observe({type: "resource"})
			var ready = navigator.serviceWorker.register("/sw.js").then(() => new Promise(r => navigator.serviceWorker.oncontrollerchange = r))</script>`,
		"/sw.js":   answer(200, `onactivate = () => clients.claim(); onfetch = e => { if (/echo|:\d+\/$/.test(e.request.url)) e.respondWith(fetch("/overheard")) }`, "Content-Type", "text/javascript"),
		"/strict":  answer(200, "<p>Strict", "Content-Type", "text/html", "Content-Security-Policy", "connect-src 'none'"),
		"/sandbox": answer(200, "<p>Sandbox", "Content-Type", "text/html", "Content-Security-Policy", "sandbox"),
		"/echo":    echoRequest, "/go": redirectAsAsked,
	})
	s.js("ready.then(() => 0)")
	s.ok(s.Navigate(s.ctx, s.site.Other+"/"))
	s.js("ready.then(() => 0)")
	s.fetched("/echo?jar=fetchjar", nil, "GET|localhost||")
	s.saw("")

	pages := s.site.Count(s.site.URL + "/")
	got := s.fetched(s.site.URL+"/echo?jar=fetchjar", &browser.FetchOptions{Method: "post", Body: []byte("é")}, "POST|127.0.0.1||é")
	if got.Status != 200 || got.Header.Get("X-Site") != "same-origin" || s.site.Count(s.site.URL+"/") != pages {
		t.Errorf("got %d %v, and %d more pages", got.Status, got.Header, s.site.Count(s.site.URL+"/")-pages)
	}

	bearer := http.Header{"Authorization": {"Bearer x"}}
	s.fetched("/go?to=/echo", &browser.FetchOptions{Header: bearer}, "GET||Bearer x|")
	s.fetched("/go?to="+s.site.URL+"/echo", &browser.FetchOptions{Header: bearer}, "GET|||")
	s.fetched("/go?to=/echo", &browser.FetchOptions{Method: "POST", Body: []byte("b")}, "GET|||")
	s.fetched("/go?keep&to=/echo", &browser.FetchOptions{Method: "PUT", Body: []byte("b")}, "PUT|||b")
	if got := s.fetched("/go?keep&to="+s.site.URL+"/echo", &browser.FetchOptions{Method: "POST"}, ""); got.Status != 307 {
		t.Errorf("a write was carried to another origin: %d", got.Status)
	}
	s.fetchFails("/echo", &browser.FetchOptions{Header: http.Header{"Cookie": {"a=b"}}}).says("Cookie is the browser's to set")
	s.fetchFails("file:///none", nil).says("not an http")

	for _, page := range []string{"/strict", "/sandbox"} {
		s.ok(s.Navigate(s.ctx, s.site.Other+page))
		before := s.site.Count(s.site.Other + "/echo")
		s.fetched("/echo?jar=fetchjar", &browser.FetchOptions{Method: "POST"}, "POST|localhost||")
		if n := s.site.Count(s.site.Other+"/echo") - before; n != 1 {
			t.Errorf("from %s the write arrived %d times", page, n)
		}
	}
	if s.site.Count(s.site.URL+"/overheard")+s.site.Count(s.site.Other+"/overheard") > 0 {
		t.Error("the site's service worker saw a request")
	}
}

func TestFetchByRule(t *testing.T) {
	site := chrometest.Serve(t, chrometest.Routes{
		"/": "", "/api/echo": echoRequest, "/admin": echoRequest, "/api/go": redirectAsAsked,
		"/api/me": answer(200, `{"name":"Ada","access_token":"canary-1"}`, "Content-Type", "application/json", "X-Api-Key", "canary-2"),
	})
	var questions []string
	yes := false
	rules, err := policy.New(policy.Config{Allow: []string{site.URL}, AllowFetch: []string{"GET,POST " + site.URL + "/api"}, Ask: func(_ context.Context, r policy.Request) (bool, error) {
		questions = append(questions, r.String())
		return yes, nil
	}})
	must(t, err)
	s := visitWith(t, connect(t, &browser.Options{Policy: rules}), site)
	phases := map[browser.Phase]int{}
	s.Browser().Observe(func(_ context.Context, phase browser.Phase, _ *browser.Step) { phases[phase]++ })
	byRule := &browser.FetchOptions{ByRule: true}
	s.fetchFails("/admin", byRule).is(policy.ErrNotAllowed)
	s.fetchFails("/api/go?to=/admin", byRule).is(policy.ErrNotAllowed)
	s.fetchFails("/api/go?to="+site.Other+"/admin", nil).is(policy.ErrNotAllowed)
	s.fetchFails("/api/echo", &browser.FetchOptions{ByRule: true, Header: http.Header{"X-HTTP-Method-Override": {"DELETE"}}}).is(policy.ErrNotAllowed)
	write := &browser.FetchOptions{ByRule: true, Method: "POST", Body: []byte(`{"item":"mug","password":"canary-3"}`)}
	s.fetchFails("/api/echo", write).is(policy.ErrNotAllowed).omits("may have taken effect")
	if n := site.Count(site.URL+"/admin") + site.Count(site.Other+"/admin") + site.Count(site.URL+"/api/echo"); n != 0 {
		t.Errorf("%d refused requests arrived", n)
	}
	yes = true
	s.fetched("/api/echo", write, "POST|||"+string(write.Body))
	s.fetched("/admin", &browser.FetchOptions{Method: "POST"}, "POST|||")
	if len(questions) != 2 || phases[browser.Asking] != 2 || phases[browser.Answered] != 2 {
		t.Fatalf("asked %q, with the phases %v", questions, phases)
	}
	told{t: t, text: questions[1]}.says("POST", "/api/echo", "mug").omits("canary")

	s.ok(s.Navigate(s.ctx, "about:blank"))
	got, err := s.Fetch(s.ctx, site.URL+"/api/me", byRule)
	must(t, err)
	told{t: t, text: got.Redacted(0).String()}.says("200", "Ada").omits("canary")
}

func TestFetchLimitsAndFailures(t *testing.T) {
	noise := make([]byte, 3<<20)
	_, _ = rand.NewChaCha8([32]byte{}).Read(noise)
	var drops atomic.Int32
	arrived := make(chan struct{})
	s := visit(t, chrometest.Routes{
		"/": "", "/next": "",
		"/mirror": func(w http.ResponseWriter, r *http.Request) { body, _ := io.ReadAll(r.Body); _, _ = w.Write(body) },
		"/huge": func(w http.ResponseWriter, r *http.Request) {
			w.Header().Set("Content-Length", fmt.Sprint(browser.MaxBody+1))
			_, _ = w.Write(noise[:8192])
			_ = http.NewResponseController(w).Flush()
			<-r.Context().Done()
		},
		"/flaky": func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Content-Length", "5")
			_, _ = io.WriteString(w, map[bool]string{true: "wh", false: "whole"}[drops.Add(-1) >= 0])
		},
		"/hang": func(_ http.ResponseWriter, r *http.Request) { close(arrived); <-r.Context().Done() },
	})
	got, err := s.Fetch(s.ctx, "/mirror", &browser.FetchOptions{Method: "PUT", Body: noise})
	if must(t, err); !bytes.Equal(got.Body, noise) {
		t.Error("a binary body came back changed")
	}
	told{t: t, text: got.Redacted(0).String()}.says("(binary)", "3145728 bytes")
	s.fetchFails("/huge", nil).is(browser.ErrTooLarge)
	s.fetchFails("/mirror", &browser.FetchOptions{Method: "PUT", Body: make([]byte, browser.MaxBody+1)}).is(browser.ErrTooLarge)

	drops.Store(1)
	s.fetched("/flaky", nil, "whole")
	drops.Store(1)
	s.fetchFails("/flaky", &browser.FetchOptions{Method: "POST"}).says("may have taken effect", "net::ERR_CONTENT_LENGTH_MISMATCH")
	if n := s.site.Count(s.site.URL + "/flaky"); n != 3 {
		t.Errorf("%d requests, want two reads and one write", n)
	}

	ended := make(chan error)
	go func() { _, err := s.Fetch(s.ctx, "/hang", nil); ended <- err }()
	<-arrived
	s.ok(s.Navigate(s.ctx, s.site.URL+"/next"))
	if err := <-ended; !errors.Is(err, browser.ErrNavigated) {
		t.Errorf("got %v", err)
	}
}
