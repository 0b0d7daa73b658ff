package chrometest

import (
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"
	"time"
)

// Routes maps a path to HTML or to a func(http.ResponseWriter, *http.Request).
//
// In HTML, {{self}} and {{other}} stand for Site.URL and Site.Other. Each page
// starts with an array `seen`, which also gets the messages posted to its window.
type Routes map[string]any

// Site is a test's own web site. Beside its routes it serves /slow?for=200ms&say=text.
type Site struct {
	URL   string // on 127.0.0.1
	Other string // the same server as another site, on localhost

	mu       sync.Mutex
	requests []string
}

const preamble = `<!doctype html><meta charset=utf-8><script>var seen = []; addEventListener("message", e => seen.push(e.data))</script>`

// Serve serves routes until the test ends.
func Serve(t testing.TB, routes Routes) *Site {
	site := &Site{}
	server := httptest.NewUnstartedServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		site.mu.Lock()
		site.requests = append(site.requests, "http://"+r.Host+r.URL.Path)
		site.mu.Unlock()
		switch route := routes[r.URL.Path].(type) {
		case string:
			w.Header().Set("Content-Type", "text/html; charset=utf-8")
			_, _ = io.WriteString(w, preamble+strings.NewReplacer("{{self}}", site.URL, "{{other}}", site.Other).Replace(route))
		case func(http.ResponseWriter, *http.Request):
			route(w, r)
		case http.Handler:
			route.ServeHTTP(w, r)
		default:
			builtIn(w, r)
		}
	}))
	site.URL = "http://" + server.Listener.Addr().String()
	site.Other = strings.Replace(site.URL, "127.0.0.1", "localhost", 1)
	server.Start()
	t.Cleanup(func() { _ = server.Config.Close() }) // server.Close would wait for open streams
	return site
}

func builtIn(w http.ResponseWriter, r *http.Request) {
	switch r.URL.Path {
	case "/slow":
		delay, _ := time.ParseDuration(r.FormValue("for"))
		select {
		case <-time.After(delay):
		case <-r.Context().Done():
		}
		w.Header().Set("Cache-Control", "no-store")
		w.Header().Set("Content-Type", "text/plain; charset=utf-8")
		_, _ = io.WriteString(w, r.FormValue("say"))
	case "/favicon.ico":
		w.WriteHeader(http.StatusNoContent)
	default:
		http.NotFound(w, r)
	}
}

// Count says how often an address, without its query, was requested.
func (s *Site) Count(url string) int {
	s.mu.Lock()
	defer s.mu.Unlock()
	n := 0
	for _, got := range s.requests {
		if got == url {
			n++
		}
	}
	return n
}
