package agent_test

import (
	"runtime"
	"strings"
	"sync"
	"testing"
	"weak"

	"github.com/axdrive/axdrive/browser"
	"github.com/axdrive/axdrive/browser/agent"
	"github.com/axdrive/axdrive/browser/policy"
	"github.com/axdrive/axdrive/internal/chrometest"
)

var tabPages = chrometest.Routes{
	"/":      `<title>Work</title><a target=_blank href=/popup>More</a>`,
	"/popup": `<title>Popup</title><h1>Details</h1>`,
	"/mine":  `<title>Letter</title><h1>Dear Bob</h1>`,
}

func TestToolsSeeOnlyTheirOwnTabsAndPopups(t *testing.T) {
	site := chrometest.Serve(t, tabPages)
	persons := chrometest.Shared().Open(t, site.URL+"/mine")
	b := connect(t, policy.Config{})
	m, other := newModel(t, b, nil), newModel(t, b, nil)
	wantError(t, m.try("read_page", `{}`), agent.ErrNoTab)

	var first sync.WaitGroup
	for range 2 {
		first.Go(func() { m.try("navigate", `{"url":%q}`, strings.TrimPrefix(site.URL, "http://")) })
	}
	first.Wait()
	opened := m.do("click", `{"ref":%q}`, m.ref("a"))
	if len(opened.Outcome.Opened) != 1 || len(opened.Outcome.Opened[0].ID) > 6 {
		t.Fatalf("want one tab with a short id:\n%v", opened)
	}
	popup := opened.Outcome.Opened[0].ID
	m.do("wait", `{"text":"Details","tab_id":%q}`, popup)
	if tabs := m.do("tabs", `{}`).Tabs; len(tabs) != 2 || !tabs[0].Current || tabs[1].ID != popup {
		t.Errorf("tabs: %+v", tabs)
	}
	for _, id := range []string{popup, string(persons.ID())} {
		wantError(t, other.try("read_page", `{"tab_id":%q}`, id), nil, "none of your tabs")
		wantError(t, other.try("tabs", `{"action":"close","tab_id":%q}`, id), nil, "none of your tabs")
	}

	// The person closes the current tab.
	m.do("tabs", `{"action":"select","tab_id":%q}`, popup)
	chrometest.Must(t, m.tab().Close(chrometest.Context(t)))
	wantError(t, m.try("read_page", `{}`), browser.ErrTabClosed, "use tabs")
	wantError(t, m.try("read_console", `{}`), browser.ErrTabClosed)
	wantError(t, m.try("navigate", `{"url":%q}`, site.URL), browser.ErrTabClosed)
	wantText(t, m.do("tabs", `{"action":"new","url":%q}`, site.URL+"/popup"), "(current)", "Details")
	if tabs := m.do("tabs", `{"action":"close"}`).Tabs; len(tabs) != 1 || tabs[0].Current {
		t.Errorf("after closing: %+v", tabs)
	}
}

func TestClosedTabsAreLetGo(t *testing.T) {
	m := onPage(t, `<h1>First</h1>`)
	first, id := weak.Make(m.tab()), m.tab().ID()
	m.do("tabs", `{"action":"close"}`)
	m.do("tabs", `{"action":"new"}`)
	chrometest.Eventually(t, "the closed tab to be collected", func() bool { runtime.GC(); return first.Value() == nil })
	wantError(t, m.try("read_page", `{"tab_id":%q}`, id), browser.ErrTabClosed)
}

func TestGrants(t *testing.T) {
	site := chrometest.Serve(t, tabPages)
	host := strings.TrimPrefix(site.URL, "http://")
	persons := chrometest.Shared().Open(t, site.URL+"/mine")
	chrometest.Shared().Open(t, site.Other+"/popup?from="+host+"/mine")
	b, id := connect(t, policy.Config{}), string(persons.ID())
	for _, name := range []string{id, strings.ToLower(id[:8]), host + "/mine", "127.0.*/m*e", site.URL} {
		m := newModel(t, b, &agent.Options{Grant: []string{name}})
		wantText(t, m.do("read_page", `{}`), "Dear Bob")
		chrometest.Must(t, m.CloseOwnTabs(chrometest.Context(t)))
	}
	for _, name := range []string{"mine", "127.0.0", "https://" + host} {
		wantError(t, newModel(t, b, &agent.Options{Grant: []string{name}}).try("tabs", `{}`), nil, "no open tab")
	}
}

func TestGrantTheActiveTab(t *testing.T) {
	ctx, b := chrometest.Context(t), connect(t, policy.Config{})
	persons := chrometest.Shared().Open(t, chrometest.Serve(t, tabPages).URL+"/mine")
	tab, err := b.Attach(ctx, string(persons.ID()))
	chrometest.Must(t, err)
	chrometest.Must(t, tab.Activate(ctx))
	wantText(t, newModel(t, b, &agent.Options{Grant: []string{"active"}}).do("read_page", `{}`), "Dear Bob")
}

func TestAllTabsMeansWebPages(t *testing.T) {
	site := chrometest.Serve(t, tabPages)
	persons := chrometest.Shared().Open(t, site.URL+"/mine")
	b := connect(t, policy.Config{})
	m := newModel(t, b, &agent.Options{AllTabs: true})
	wantText(t, m.do("read_page", `{"tab_id":%q}`, persons.ID()), "Dear Bob")
	wantError(t, m.try("read_page", `{}`), agent.ErrNoTab)

	tab, err := b.Attach(chrometest.Context(t), string(persons.ID()))
	chrometest.Must(t, err)
	_, err = tab.Navigate(chrometest.Context(t), "chrome://version")
	chrometest.Must(t, err)
	wantError(t, m.try("read_page", `{"tab_id":%q}`, persons.ID()), policy.ErrNotAllowed)
	wantError(t, m.try("navigate", `{"url":"reload","tab_id":%q}`, persons.ID()), policy.ErrNotAllowed)
	if res := m.do("tabs", `{}`); strings.Contains(res.Text, "chrome:") {
		t.Errorf("the browser's own page is listed:\n%v", res)
	}
}
