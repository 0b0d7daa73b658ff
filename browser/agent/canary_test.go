package agent_test

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"log/slog"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"testing"

	"github.com/axdrive/axdrive/browser"
	"github.com/axdrive/axdrive/browser/agent"
	"github.com/axdrive/axdrive/browser/policy"
	"github.com/axdrive/axdrive/internal/chrometest"
)

// Every secret holds the word canary: one told to the browser, one in a field from
// the start, two entered, one marked by a selector, and credentials in transit.
const (
	told       = `told "canary" <&> 1`
	canaryPage = `<title>Account</title><input id=p type=password aria-label=Password value="stored-canary">
		<input id=q type=password aria-label="New password"><input id=r autocomplete=one-time-code aria-label=Code>
		<input class=private aria-label=Key value="marked-canary"><input id=f type=file aria-label=File>
		<a href="/next?access_token=link-canary">Next</a><p id=o></p>
		<button id=show onclick="p.type = q.type = 'text'; spill()">Show</button>
		<button id=ask onclick="confirm('Use ' + q.value + '?')">Ask</button>
		<button id=pop onclick="open('/next?q=' + encodeURIComponent(q.value))">Pop</button>
		<script>
		const told = 'told "canary" <&> 1'
		function spill() {
			const all = [told, q.value, r.value].join(" / ")
			document.title = o.textContent = all
			console.log(all, {all})
			fetch("/api?say=" + encodeURIComponent(all), {method: "POST", headers: {Authorization: "Bearer header-canary"}, body: JSON.stringify({password: p.value, all})}).then(r => r.text())
			throw Error(all)
		}</script>`
)

type transcript struct {
	mu   sync.Mutex
	text bytes.Buffer
}

func (tr *transcript) Write(p []byte) (int, error) {
	tr.mu.Lock()
	defer tr.mu.Unlock()
	return tr.text.Write(p)
}

func TestNoToolLeaksASecret(t *testing.T) {
	ctx, dir := chrometest.Context(t), t.TempDir()
	site := chrometest.Serve(t, chrometest.Routes{"/": canaryPage, "/next": `<h1>Next</h1>`, "/api": func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Set-Cookie", "account=cookie-canary; Path=/api")
		w.Header().Set("X-Api-Key", "reply-canary")
		w.Header().Set("Content-Type", "application/json")
		_ = json.NewEncoder(w).Encode(map[string]string{"access_token": "token-canary", "said": r.URL.Query().Get("say"), "told": told})
	}})
	chrometest.Must(t, os.WriteFile(filepath.Join(dir, "a.txt"), []byte("text"), 0o600))

	var all transcript
	p, err := policy.New(policy.Config{
		AllowJS: true, UploadDir: dir, AllowFetch: []string{"GET,POST " + site.URL + "/api"}, Confirm: []string{"*"},
		Ask: func(_ context.Context, r policy.Request) (bool, error) {
			fmt.Fprintln(&all, "asked:", r)
			return true, nil
		},
	})
	chrometest.Must(t, err)
	b, err := browser.Connect(ctx, chrometest.Shared().Address, &browser.Options{
		Policy: p, Secrets: []string{told}, SecretSelectors: []string{".private"},
		Logger: slog.New(slog.NewTextHandler(&all, &slog.HandlerOptions{Level: slog.LevelDebug})),
	})
	chrometest.Must(t, err)
	t.Cleanup(func() { _ = b.Close() })
	journal, err := policy.OpenJournal(filepath.Join(dir, "journal"))
	chrometest.Must(t, err)
	used := map[string]bool{}
	m := newModel(t, b, &agent.Options{Journal: journal, Middleware: []agent.Middleware{func(next agent.Handler) agent.Handler {
		return func(ctx context.Context, r *agent.Request) *agent.Result {
			res := next(ctx, r)
			used[r.Tool()] = used[r.Tool()] || res.Err == nil
			typed, err := json.Marshal([]any{res.Outcome, res.Snapshot, res.Element, res.Tabs, res.PageText})
			chrometest.Must(t, err)
			fmt.Fprintf(&all, "%s: %v\n%s\n", r.Tool(), res, typed)
			return res
		}
	}}})

	m.do("navigate", `{"url":%q}`, site.URL+"/?token=address-canary")
	m.do("form_input", `{"ref":%q,"value":"filled canary+1","request_id":"a"}`, m.ref("#q"))
	m.do("batch", `{"request_id":"b","steps":[{"tool":"key","text":"Tab"},{"tool":"type","text":"typed-canary"}]}`)
	trace, err := m.tab().Trace(ctx, &browser.TraceOptions{RequestBodies: true, Headers: true}, func(context.Context) error {
		return m.try("click", `{"ref":%q}`, m.ref("#show")).Err
	})
	chrometest.Must(t, err)
	chrometest.Must(t, json.NewEncoder(&all).Encode(trace))
	if len(trace.Requests) == 0 {
		t.Fatalf("the trace has no request: %v", trace)
	}
	m.wantPage(`o.textContent.match(/canary/g).length`, "3")

	m.do("read_page", `{"filter":"all"}`)
	m.do("find", `{"query":"password"}`)
	m.do("find", `{"selector":"*"}`)
	m.do("get_page_text", `{}`)
	m.do("screenshot", `{"marks":true}`)
	m.do("hover", `{"ref":%q}`, m.ref("#p"))
	m.do("drag", `{"ref":%q,"to_ref":%q}`, m.ref("#o"), m.ref("#p"))
	m.do("scroll", `{"ref":%q}`, m.ref("#p"))
	m.do("wait", `{"text":"Show"}`)
	m.do("read_console", `{}`)
	m.do("read_network", `{}`)
	m.do("read_network", `{"id":%d}`, trace.Requests[0].ID)
	m.do("file_upload", `{"ref":%q,"paths":["a.txt"]}`, m.ref("#f"))
	m.do("fetch", `{"url":"/api?api_key=query-canary","method":"POST","body":{"password":"body-canary"}}`)
	m.do("javascript_exec", `{"script":"[told, q.value, r.value, document.title]"}`)
	m.do("click", `{"ref":%q}`, m.ref("#ask"))
	m.do("dialog", `{"accept":false}`)
	m.do("click", `{"ref":%q}`, m.ref("#pop"))
	m.do("tabs", `{}`)
	for _, failing := range [][2]string{
		{"wait", `{"text":"never","timeout":0.1}`},
		{"javascript_exec", `{"script":"throw q.value"}`},
		{"find", `{"selector":"[[typed-canary"}`},
		{"key", `{"text":"unknown-canary"}`},
		{"file_upload", `{"paths":["../typed-canary"]}`},
		{"read_page", `{"tab_id":"typed-canary"}`},
		{"fetch", `{"url":"/typed-canary?token=refused-canary"}`},
		{"navigate", `{"url":"ftp://ann:user-canary@127.0.0.1/"}`},
	} {
		res := m.try(failing[0], "%s", failing[1])
		wantError(t, res, nil)
		fmt.Fprintln(&all, res)
	}

	for _, tool := range m.Tools() {
		if !used[tool.Name] {
			t.Errorf("%s was not run", tool.Name)
		}
	}
	chrometest.Must(t, journal.Close())
	log, err := os.ReadFile(filepath.Join(dir, "journal"))
	chrometest.Must(t, err)
	_, _ = all.Write(log)
	all.mu.Lock()
	defer all.mu.Unlock()
	for _, part := range []string{"asked:", "level=DEBUG", `"event":"finish"`, "[value redacted]"} {
		if !strings.Contains(all.text.String(), part) {
			t.Errorf("the transcript lacks %q", part)
		}
	}
	for _, leak := range regexp.MustCompile(`(?i).{0,150}canary.{0,30}`).FindAllString(all.text.String(), 20) {
		t.Errorf("leaked: %s", leak)
	}
}
