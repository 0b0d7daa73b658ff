package policy

import (
	"context"
	"errors"
	"io"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func newPolicy(t *testing.T, c Config) *Policy {
	t.Helper()
	p, err := New(c)
	must(t, err)
	return p
}

// wantAllowed checks a verdict, and the wording of a refusal.
func wantAllowed(t *testing.T, what string, err error, allowed bool) {
	t.Helper()
	if (err == nil) != allowed {
		t.Errorf("%q: got %v, want allowed=%v", what, err, allowed)
	}
	if err == nil {
		return
	}
	_, typed := errors.AsType[*Refusal](err)
	text := err.Error()
	if !typed || !errors.Is(err, ErrNotAllowed) || !strings.Contains(text, "not allowed") ||
		!strings.Contains(text, "work around") || strings.Contains(text, "hunter2") {
		t.Errorf("%q: a poor refusal: %v", what, err)
	}
}

func TestDefaults(t *testing.T) {
	for _, p := range []*Policy{nil, {}, newPolicy(t, Config{})} {
		if p.LimitsOrigins() || p.AllowsFetch() || p.AllowsUpload() || p.AllowsJS() || p.NeedsConfirmation(Request{Action: "click"}) {
			t.Error("something is on by default")
		}
		wantAllowed(t, "a document", p.CheckDocument("data:text/html,x"), true)
		wantAllowed(t, "fetch", p.CheckFetch("GET", "https://shop.test/"), false)
		wantAllowed(t, "a write", p.Confirm(t.Context(), Request{Action: "fetch", Method: "post"}), false)
		_, err := p.OpenUpload("policy.go")
		wantAllowed(t, "upload", err, false)
		for address, allowed := range map[string]bool{
			"HTTPS://shop.test": true, "about:blank": true, "file:///hunter2": false, " java\nscript:hunter2": false,
			"chrome://settings": false, "view-source:https://shop.test": false, "blob:https://shop.test/1": false, "shop.test": false,
		} {
			wantAllowed(t, address, p.CheckOpen(address), allowed)
		}
	}
}

func TestOrigins(t *testing.T) {
	p := newPolicy(t, Config{Allow: []string{
		"HTTPS://Shop.Test:443/", "https://*.cdn.test", "https://bücher.test", "https://faß.test", "http://127.0.0.1:8080", "http://[0:0::1]",
	}})
	for allowed, addresses := range map[bool][]string{
		true: {
			"https://shop.test", "https://SHOP.test.:443/a%zz?b#c", " https://sh\top.test:/", "https://shop%2Etest", "https://ｓhop。test",
			"https://other.test@shop.test", `https://shop.test\@other.test`, "https://a.cdn.test", "https://r1---a_b.x.cdn.test",
			"https://xn--bcher-kva.test", "https://BÜCHER.test", "https://xn--fa-hia.test", "http://127.0.0.1:08080", "http://[::1]:80/",
			"about:blank", "about:blank#top", "about:srcdoc", "blob:https://shop.test/1", "chrome-error://chromewebdata/",
		},
		false: {
			"http://shop.test", "https://shop.test:8443", "https://shop.test:65979", "https://www.shop.test", "https://shop.test.other.test",
			"https://shop.test:hunter2@other.test/?t=hunter2", `https://other.test\@shop.test`, `https://other.test\.cdn.test`,
			"https://other.test#@shop.test", "https://other.test?.cdn.test", "https://other.test%2F.cdn.test", "https://other.test／.cdn.test",
			"https://cdn.test", "https://xcdn.test", "https://.cdn.test", "https://*.cdn.test", "https://shop.test..", "https://shоp.test",
			"https://fass.test", "https:shop.test", "//shop.test", "https:///other.test", "http://127.0.0.1", "http://0177.0.0.1:8080",
			"http://[::2]", "http://[::1%25eth0]", "http://[::1", "wss://shop.test", "about:settings", "about:blankx", "data:text/html,hunter2",
			"blob:https://other.test/1", "blob:null/1", "filesystem:https://shop.test/a", "file:///etc/hosts", "javascript:1",
		},
	} {
		for _, address := range addresses {
			wantAllowed(t, address, p.CheckDocument(address), allowed)
		}
	}
	wantAllowed(t, "open", p.CheckOpen("https://other.test"), false)
}

func TestFetchRules(t *testing.T) {
	p := newPolicy(t, Config{
		Allow:      []string{"https://shop.test", "https://*.shop.test"},
		AllowFetch: []string{"get https://shop.test/api/", "post, Put https://shop.test/api/cart", "https://*.shop.test", "GET https://other.test", "GET https://shop.test/café"},
	})
	for allowed, requests := range map[bool][]string{
		true: {
			"GET /api", "head /api/a?b=../..", " /api/", "GET /%61pi/a%2Fb", "GET /x/../api/./a", "GET /api/a..b/...", "GET /caf%C3%A9/1",
			"POST /api/cart", "PUT /api/cart/1", "GET https://img.shop.test/any",
		},
		false: {
			"POST /api?t=hunter2", "DELETE /api/cart", "POST /api/cartel", "POST https://img.shop.test/", "GET /", "GET /apix", "GET /API", "GET //api",
			"GET /api/../admin", "GET /api/%2e%2E/admin", `GET /api\..\admin`, "GET /api/.\t./admin", "GET /api%2Fa", "GET /api/..%2fadmin",
			"GET /api/..%5cadmin", "GET /api/..;/admin", "GET /api/%252e%252e/admin", "GET /api/a%2f..%2f..%2fadmin", "GET /x?/api",
			"GET https://other.test/", "GET https://ann:hunter2@shop.test/api", "GET http://shop.test/api", "GET blob:https://shop.test/api",
		},
	} {
		for _, request := range requests {
			method, address, _ := strings.Cut(request, " ")
			if address[0] == '/' {
				address = "https://shop.test" + address
			}
			wantAllowed(t, request, p.CheckFetch(method, address), allowed)
		}
	}
}

func TestMalformedRulesAreNamed(t *testing.T) {
	check := func(rule string, c Config) {
		t.Helper()
		if _, err := New(c); err == nil || !strings.Contains(err.Error(), `"`+rule+`"`) {
			t.Errorf("%q: got %v, want an error that names it", rule, err)
		}
	}
	for _, rule := range []string{
		"", "*", "shop.test", "https://", "https://*", "https://*.", "https://a.*.test", "https://*shop.test", "https://*.0.0.1", "https://*.127.0.0.1",
		"https://shop.test/cart", "https://shop.test?a", "https://shop.test:http", "ftp://shop.test", "https://a.test,https://b.test",
	} {
		check(rule, Config{Allow: []string{"https://ok.test", rule}})
	}
	for _, rule := range []string{
		"", "GET", "GTE https://a.test", "* https://a.test", "GET /api", "GET https://a.test/api/*", "GET https://a.test/api/..",
		"GET https://a.test/api?id=1", "GET https://a.test https://b.test", "https://a.test POST",
	} {
		check(rule, Config{AllowFetch: []string{rule}})
	}
	for _, rule := range []string{"", "clik", "click type", "click https://a.test/pay"} {
		check(rule, Config{Confirm: []string{rule}})
	}
	check("https://...@a.test", Config{Allow: []string{"https://ann:hunter2@a.test"}})
}

func TestConfirm(t *testing.T) {
	rules := []string{"Click https://bank.test", "file_upload", "* https://*.admin.test"}
	p := newPolicy(t, Config{Confirm: rules})
	pay := Request{Action: "click", URL: "https://bank.test/pay", Summary: "button \"Pay\"\nAllow?"}
	for r, want := range map[Request]bool{
		pay: true,
		{Action: "click", URL: "https://shop.test"}:                false,
		{Action: "click", URL: "about:srcdoc"}:                     true,
		{Action: "key", URL: "https://bank.test"}:                  false,
		{Action: "key", URL: "https://a.admin.test"}:               true,
		{Action: "file_upload", URL: "https://a.test"}:             true,
		{Action: "fetch", Method: "head", URL: "https://a.test"}:   false,
		{Action: "fetch", Method: "DELETE", URL: "https://a.test"}: true,
	} {
		wantAllowed(t, r.String(), p.Confirm(t.Context(), r), !want)
	}
	if got, want := pay.String(), "Allow click at \"https://bank.test/pay\"?\n"+`"button \"Pay\"\nAllow?"`; got != want {
		t.Errorf("the question is %s, want %s", got, want)
	}

	answer := func(yes bool, err error) Asker {
		return func(_ context.Context, r Request) (bool, error) { return yes && r == pay, err }
	}
	yes := WithAsker(t.Context(), answer(true, nil))
	wantAllowed(t, "yes", p.Confirm(yes, pay), true)
	wantAllowed(t, "a failed question", p.Confirm(WithAsker(yes, answer(true, io.EOF)), pay), false)
	wantAllowed(t, "the host's no", newPolicy(t, Config{Confirm: rules, Ask: answer(false, nil)}).Confirm(yes, pay), false)
	stopped, stop := context.WithCancel(yes)
	stop()
	if err := p.Confirm(stopped, pay); !errors.Is(err, context.Canceled) {
		t.Errorf("a yes after the call ended gave %v", err)
	}
}

func TestUploadsStayInTheirFolder(t *testing.T) {
	outside := t.TempDir()
	dir := filepath.Join(outside, "up")
	must(t, os.MkdirAll(filepath.Join(dir, "sub"), 0o700))
	for _, name := range []string{"private", "up-private", "up/cv.txt"} {
		must(t, os.WriteFile(filepath.Join(outside, name), []byte(name), 0o600))
	}
	for link, target := range map[string]string{"alias": "cv.txt", "leak": "../private", "absolute": filepath.Join(outside, "private"), "parent": ".."} {
		must(t, os.Symlink(target, filepath.Join(dir, link)))
	}
	p := newPolicy(t, Config{UploadDir: dir})
	for _, name := range []string{"cv.txt", "sub/../cv.txt", "alias", "parent/../cv.txt", filepath.Join(dir, "cv.txt")} {
		f, err := p.OpenUpload(name)
		must(t, err)
		// Chrome is given the name, so that must lead to the same file.
		if text, _ := os.ReadFile(f.Name()); string(text) != "up/cv.txt" || !filepath.IsAbs(f.Name()) {
			t.Errorf("%s: %s holds %q", name, f.Name(), text)
		}
		f.Close()
	}
	for _, name := range []string{"../private", "../missing", "leak", "absolute", "parent/private", dir + "-private", dir + "/../private"} {
		_, err := p.OpenUpload(name)
		wantAllowed(t, name, err, false)
	}
	if _, err := p.OpenUpload("missing"); !errors.Is(err, os.ErrNotExist) {
		t.Errorf("a missing file gave %v", err)
	}
	if _, err := p.OpenUpload("sub"); err == nil {
		t.Error("a folder was opened")
	}
}

func FuzzAddress(f *testing.F) {
	for _, seed := range []string{"https://a@Shop.test.:443/a/../b?c", "http://[::1]:81", `https://a\b`, "http://\xc60", "https://bücher.test"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		a, err := parseAddress(text)
		if err != nil {
			return
		}
		a.segments()
		canonical := a.origin.String()
		if rule, err := parseOriginRule(canonical); err != nil || rule != a.origin {
			t.Errorf("%q has the origin %s, which as a rule gives %v, %v", text, canonical, rule, err)
		}
		// Where net/url reads the address too, the hosts must agree.
		if u, err := url.Parse(text); err == nil && !strings.ContainsAny(text, `\%`) {
			if b, err := parseAddress(u.Scheme + "://" + u.Host); err == nil && b.origin != a.origin {
				t.Errorf("%q: we read %s, net/url reads %s", text, canonical, b.origin)
			}
		}
	})
}
