package agent_test

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"strings"
	"testing"

	"github.com/axdrive/axdrive/browser"
	"github.com/axdrive/axdrive/browser/agent"
	"github.com/axdrive/axdrive/browser/policy"
	"github.com/axdrive/axdrive/internal/chrometest"
)

func TestMain(m *testing.M) { chrometest.Main(m) }

// A model calls tools with JSON, as a real one does.
type model struct {
	*agent.Toolset
	t       *testing.T
	browser *browser.Browser
}

func connect(t *testing.T, config policy.Config) *browser.Browser {
	t.Helper()
	p, err := policy.New(config)
	chrometest.Must(t, err)
	b, err := browser.Connect(chrometest.Context(t), chrometest.Shared().Address, &browser.Options{Policy: p})
	chrometest.Must(t, err)
	t.Cleanup(func() { _ = b.Close() })
	return b
}

func newModel(t *testing.T, b *browser.Browser, opts *agent.Options) *model {
	m := &model{agent.New(b, opts), t, b}
	ctx := chrometest.Context(t)
	t.Cleanup(func() {
		b.Resume()
		chrometest.Must(t, m.CloseOwnTabs(context.WithoutCancel(ctx)))
	})
	return m
}

// onPage returns a model that has opened a page.
func onPage(t *testing.T, html string) *model {
	t.Helper()
	m := newModel(t, connect(t, policy.Config{}), nil)
	m.do("navigate", `{"url":%q}`, chrometest.Serve(t, chrometest.Routes{"/": html}).URL)
	return m
}

func (m *model) try(tool, arguments string, values ...any) *agent.Result {
	return m.Call(chrometest.Context(m.t), tool, fmt.Appendf(nil, arguments, values...))
}

func (m *model) do(tool, arguments string, values ...any) *agent.Result {
	m.t.Helper()
	res := m.try(tool, arguments, values...)
	if res.Err != nil {
		m.t.Fatalf("%s %s: %v", tool, arguments, res)
	}
	return res
}

var refIn = regexp.MustCompile(`ref_\d+`)

func (m *model) ref(selector string) string {
	m.t.Helper()
	res := m.do("find", `{"selector":%q}`, selector)
	ref := refIn.FindString(res.Text)
	if ref == "" {
		m.t.Fatalf("no ref for %s in %v", selector, res)
	}
	return ref
}

func (m *model) tab() *browser.Tab {
	m.t.Helper()
	tab, err := m.Tab(chrometest.Context(m.t), "")
	chrometest.Must(m.t, err)
	return tab
}

// wantPage checks an expression in the current tab.
func (m *model) wantPage(expression, want string) {
	m.t.Helper()
	if got := chrometest.Eval(m.t, m.tab().Page(), "String("+expression+")"); got != want {
		m.t.Errorf("%s = %q, want %q", expression, got, want)
	}
}

func wantText(t *testing.T, res *agent.Result, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(res.String(), part) {
			t.Errorf("no %q in:\n%v", part, res)
		}
	}
}

func wantError(t *testing.T, res *agent.Result, kind error, parts ...string) {
	t.Helper()
	if res.Err == nil || kind != nil && !errors.Is(res.Err, kind) {
		t.Errorf("want an error (%v), got:\n%v", kind, res)
	}
	wantText(t, res, parts...)
}
