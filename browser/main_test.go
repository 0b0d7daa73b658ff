package browser_test

import (
	"context"
	"errors"
	"regexp"
	"strings"
	"testing"

	"github.com/axdrive/axdrive/a11y"
	"github.com/axdrive/axdrive/browser"
	"github.com/axdrive/axdrive/internal/chrometest"
)

func TestMain(m *testing.M) { chrometest.Main(m) }

var must = chrometest.Must

// story is a user with a connection and a tab of their own.
type story struct {
	*testing.T
	*browser.Tab
	ctx  context.Context
	site *chrometest.Site
}

func connect(t *testing.T, opts *browser.Options) *browser.Browser {
	t.Helper()
	b, err := browser.Connect(chrometest.Context(t), chrometest.Shared().Address, opts)
	must(t, err)
	t.Cleanup(func() { b.Close() })
	return b
}

// show opens one page.
func show(t *testing.T, html string) story {
	t.Helper()
	return visit(t, chrometest.Routes{"/": html})
}

// visit opens the page at / of a site.
func visit(t *testing.T, routes chrometest.Routes) story {
	t.Helper()
	return visitWith(t, connect(t, nil), chrometest.Serve(t, routes))
}

func visitWith(t *testing.T, b *browser.Browser, site *chrometest.Site) story {
	t.Helper()
	ctx := chrometest.Context(t)
	tab, err := b.Open(ctx, site.URL+"/")
	must(t, err)
	t.Cleanup(func() { tab.Close(context.WithoutCancel(ctx)) })
	return story{t, tab, ctx, site}
}

func (s story) readAll() string {
	s.Helper()
	snap, err := s.Snapshot(s.ctx, &a11y.Options{Filter: a11y.All})
	must(s.T, err)
	return snap.String()
}

var refInLine = regexp.MustCompile(`\[(ref_\d+)\]`)

// ref reads the page, and returns the ref on the first line that has both it and the text.
func (s story) ref(text string) browser.Ref {
	s.Helper()
	all := s.readAll()
	for line := range strings.Lines(all) {
		if m := refInLine.FindStringSubmatch(line); m != nil && strings.Contains(line, text) {
			return browser.Ref(m[1])
		}
	}
	s.Fatalf("no ref for %q in\n%s", text, all)
	return ""
}

func css(selector string) browser.Query { return browser.Query{Selector: selector} }

// js returns the value of an expression in the page, as text.
func (s story) js(expression string) string {
	s.Helper()
	return chrometest.Eval(s.T, s.Page(), expression)
}

func (s story) expect(expression, want string) {
	s.Helper()
	if got := s.js(expression); got != want {
		s.Errorf("%s is %q, want %q", expression, got, want)
	}
}

// saw checks what the page has recorded.
func (s story) saw(want string) {
	s.Helper()
	s.expect("seen.join()", want)
}

// told is the text of a result, to check.
type told struct {
	t    *testing.T
	text string
	err  error
}

func (s story) ok(o *browser.Outcome, err error) told {
	s.Helper()
	if err != nil {
		s.Fatalf("%v\n%v", err, o)
	}
	return told{t: s.T, text: o.String()}
}

func (s story) fails(o *browser.Outcome, err error) told {
	s.Helper()
	if err == nil {
		s.Fatalf("success was reported: %v", o)
	}
	return told{s.T, err.Error(), err}
}

func (r told) says(parts ...string) told {
	r.t.Helper()
	for _, part := range parts {
		if !strings.Contains(r.text, part) {
			r.t.Errorf("%q is missing from:\n%s", part, r.text)
		}
	}
	return r
}

func (r told) omits(parts ...string) told {
	r.t.Helper()
	for _, part := range parts {
		if strings.Contains(r.text, part) {
			r.t.Errorf("%q is in:\n%s", part, r.text)
		}
	}
	return r
}

func (r told) is(want error) told {
	r.t.Helper()
	if !errors.Is(r.err, want) {
		r.t.Errorf("got %v, want %v", r.err, want)
	}
	return r
}

func (s story) click(text string) told {
	s.Helper()
	return s.ok(s.Click(s.ctx, s.ref(text), nil))
}
