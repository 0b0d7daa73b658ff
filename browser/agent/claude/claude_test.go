package claude_test

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/chromedp/cdproto/emulation"

	"github.com/axdrive/axdrive/browser"
	"github.com/axdrive/axdrive/browser/agent"
	"github.com/axdrive/axdrive/browser/agent/claude"
	"github.com/axdrive/axdrive/browser/policy"
	"github.com/axdrive/axdrive/cdp"
	"github.com/axdrive/axdrive/internal/chrometest"
	"github.com/axdrive/axdrive/screenshot"
)

const payButton = `<button onclick="seen.push('paid')">Pay</button>`

func TestAFailureHaltsTheTurn(t *testing.T) {
	m := show(t, payButton)
	pay := object{"target": m.ref("pay")}
	results := m.turn(m.use("left_click", pay), m.use("left_click", object{"target": object{"type": "ref", "ref": "ref_99999"}}),
		m.use("left_click", pay), m.use("list_tabs", object{}), m.use("dialog", object{"accept": true}))
	if results[0].IsError || !results[1].says("ref_99999").IsError {
		t.Errorf("got %+v", results[:2])
	}
	for _, r := range results[2:] {
		if !r.IsError || r.text() != "Not executed: an earlier action in this turn failed." {
			t.Errorf("got %+v", r)
		}
	}
	m.saw("paid")
}

func TestATurnActsOnceAndOnlyIfWhole(t *testing.T) {
	m := show(t, payButton)
	pay := m.use("left_click", object{"target": m.ref("pay")})
	m.send(object{"content": []object{pay}, "stop_reason": "max_tokens"})[0].says("cut short")
	m.saw("")
	m.turn(pay)
	m.turn(pay)[0].says("nothing was done again")
	m.saw("paid")
}

func TestOtherToolsAreLeftToTheCaller(t *testing.T) {
	adapter := claude.New(offline(), nil)
	results, err := adapter.Execute(t.Context(), []byte(`{"content":[{"type":"text","text":"Hello"},
		{"type":"tool_use","id":"a","name":"navigate","input":{}},
		{"type":"tool_use","id":"b","name":"screenshot","toolset_name":"computer","input":{}}]}`))
	if results != nil || err != nil {
		t.Errorf("got %s, %v", results, err)
	}
	for _, text := range []string{"", "[]", `{"type":"tool_use"}`} {
		if _, err := adapter.Execute(t.Context(), []byte(text)); err == nil {
			t.Errorf("%q passed for a message", text)
		}
	}
}

func TestGatedMembersAreOffAndRefused(t *testing.T) {
	m := show(t, `<title>Safe</title><label>Receipt <input id=file type=file></label>`)
	for name, config := range m.declared() {
		if gated := name == "javascript_exec" || name == "file_upload"; config.Enabled == gated {
			t.Errorf("%s: enabled is %v", name, config.Enabled)
		}
	}
	m.fails("javascript_exec", object{"text": "document.title = 'Changed'"}).says("not turned this tool on")
	m.fails("file_upload", object{"target": m.ref("receipt"), "paths": []string{"receipt.txt"}}).says("not turned this tool on")
	m.expect("document.title + file.files.length", "Safe0")
}

func TestBadInputNamesItsField(t *testing.T) {
	m := show(t, payButton)
	for _, c := range []struct {
		member string
		input  any
		want   string
	}{
		{"left_click", object{}, `"target"`},
		{"left_click", object{"target": object{"x": 5}}, `"target"`},
		{"left_click", object{"target": at(5, 5), "modifiers": "hyper"}, `"modifiers"`},
		{"left_click_drag", object{"target": at(5, 5)}, `"from"`},
		{"scroll", object{"target": at(5, 5)}, `"scroll_direction"`},
		{"scroll", object{"target": at(5, 5), "scroll_direction": "up", "scroll_amount": 11}, `"scroll_amount"`},
		{"wait", object{"duration": 31}, `"duration"`},
		{"hold_key", object{"text": "a"}, `"duration"`},
		{"zoom", object{"region": []int{}}, `"region"`},
		{"close_tab", object{"tab_id": " "}, `"tab_id"`},
		{"close_tab", object{}, `"tab_id"`},
		{"navigate", []int{}, "JSON object"},
		{"teleport", object{}, `"teleport"`},
	} {
		m.fails(c.member, c.input).says(c.want)
	}
	m.saw("")
}

func TestADialogIsAnswered(t *testing.T) {
	m := show(t, `<button onclick="seen.push(prompt('Your name?'))">Greet</button>`)
	m.ok("left_click", object{"target": m.ref("greet")}).says(`prompt dialog "Your name?" is open`)
	m.fails("screenshot", object{}).says("Your name?")
	m.ok("list_tabs", object{})
	m.ok("dialog", object{"accept": true, "text": "Ann"})
	m.saw("Ann")
}

func TestAPopupIsAStateChange(t *testing.T) {
	site := chrometest.Serve(t, chrometest.Routes{
		"/":     `<button onclick="window.open('/help')">Help</button>`,
		"/help": `<title>one&#x2028;two` + strings.Repeat("x", 3000) + `</title><button>Close</button>`,
	})
	m := newModel(t, connect(t, policy.Config{}), nil)
	first := m.ok("navigate", object{"url": site.URL}).active()
	r := m.ok("left_click", object{"target": m.ref("help")})
	popup := r.state().Tabs[1].ID
	if got := fmt.Sprint(r.state().Changes); got != "[map[tab_id:"+popup+" type:tab_opened]]" || r.active() != first {
		t.Errorf("the changes are %s, and %s is active", got, r.active())
	}
	m.ok("switch_tab", object{"tab_id": popup})
	chrometest.Eventually(t, "the popup's title", func() bool {
		return strings.HasPrefix(m.ok("list_tabs", object{}).state().Tabs[1].Title, "one two")
	})
	if title := m.ok("list_tabs", object{}).state().Tabs[1].Title; len(title) > 600 {
		t.Errorf("the title has %d bytes", len(title))
	}
	tab, err := m.tools.Tab(m.ctx(), popup)
	must(t, err)
	must(t, tab.Close(m.ctx())) // as the person might
	chrometest.Eventually(t, "the opener to be active", func() bool { return m.ok("list_tabs", object{}).active() == first })
}

func TestDownloadsAreStateChanges(t *testing.T) {
	finish := make(chan bool)
	site := chrometest.Serve(t, chrometest.Routes{
		"/": `<a href="/report?whole">Whole</a> <a href="/report?broken">Broken</a>`,
		"/report": func(w http.ResponseWriter, r *http.Request) {
			w.Header().Set("Content-Type", "application/octet-stream")
			w.Header().Set("Content-Disposition", `attachment; filename="report.bin"`)
			w.Header().Set("Content-Length", "8192")
			_, _ = w.Write(make([]byte, 4096))
			w.(http.Flusher).Flush()
			if r.URL.RawQuery == "whole" {
				select {
				case <-finish:
					_, _ = w.Write(make([]byte, 4096))
				case <-r.Context().Done():
				}
			}
		},
	})
	b, err := browser.Launch(chrometest.Context(t), &browser.LaunchOptions{Options: browser.Options{DownloadDir: t.TempDir()}, Flags: []string{chrometest.LoopbackOnly}})
	must(t, err)
	t.Cleanup(func() { b.Close() })
	m := newModel(t, b, nil)
	m.ok("navigate", object{"url": site.URL})
	var changes []object
	await := func(kind string) object {
		chrometest.Eventually(t, kind, func() bool {
			changes = append(changes, m.ok("wait", object{"duration": 0}).state().Changes...)
			return len(changes) > 0 && changes[len(changes)-1]["type"] == kind
		})
		return changes[len(changes)-1]
	}
	changes = m.ok("left_click", object{"target": m.ref("whole link")}).state().Changes
	started := await("download_started")
	close(finish)
	completed := await("download_completed")
	if len(changes) != 2 || completed["download_id"] != started["download_id"] || completed["size_bytes"] != 8192.0 || completed["url"] != site.URL+"/report?whole" {
		t.Errorf("the changes are %v", changes)
	}
	changes = m.ok("left_click", object{"target": m.ref("broken link")}).state().Changes
	if failed := await("download_failed"); failed["download_id"] == started["download_id"] {
		t.Errorf("two downloads share an id: %v", failed)
	}
}

func TestThePersonsTabIsNeverChosenForTheModel(t *testing.T) {
	b, site := connect(t, policy.Config{}), chrometest.Serve(t, chrometest.Routes{"/": "Draft", "/other": "Other"})
	var ids []string
	for range 3 {
		tab, err := b.Open(t.Context(), site.URL)
		must(t, err)
		defer tab.Close(t.Context())
		ids = append(ids, tab.ID())
	}
	m := newModel(t, b, &agent.Options{Grant: ids[:2]})
	m.fails("switch_tab", object{"tab_id": ids[2]}).says("none of your tabs")
	m.ok("list_tabs", object{})
	tabs := m.ok("navigate", object{"url": site.URL + "/other"}).state().Tabs
	if len(tabs) != 3 || tabs[0].URL != site.URL+"/" || tabs[1].URL != site.URL+"/" || !tabs[2].Active {
		t.Errorf("the tabs are %+v", tabs)
	}
}

func TestImagesFitAndPixelsMapBack(t *testing.T) {
	b, err := browser.Connect(t.Context(), chrometest.Shared().Address, &browser.Options{Budget: screenshot.Large})
	must(t, err)
	t.Cleanup(func() { b.Close() })
	m := newModel(t, b, nil)
	site := chrometest.Serve(t, chrometest.Routes{"/": `<button onclick="seen.push('hit')" style="position:fixed;left:1780px;top:980px;width:40px;height:40px"></button>`})
	m.ok("navigate", object{"url": site.URL})
	tab, err := m.tools.Tab(m.ctx(), "")
	must(t, err)
	_, err = cdp.Call(m.ctx(), tab.Page().Session, emulation.SetDeviceMetricsOverride, emulation.SetDeviceMetricsOverrideParams{Width: 1920, Height: 1080, DeviceScaleFactor: 1})
	must(t, err)
	if size := m.ok("screenshot", object{}).image().Bounds().Size(); size.X != 1456 || size.Y != 819 {
		t.Errorf("the screenshot is %v", size)
	}
	if size := m.ok("zoom", object{"region": []int{0, 0, 700, 700}}).image().Bounds().Size(); screenshot.Default.Tokens(size.X, size.Y) > 1568 {
		t.Errorf("the zoom is %v", size)
	}
	m.ok("left_click", object{"target": at(1800*1456/1920, 1000*819/1080)})
	m.saw("hit")
}

func TestMiddlewareAndThePolicyApply(t *testing.T) {
	site := chrometest.Serve(t, chrometest.Routes{"/": payButton})
	var seen []string
	noClicks := func(next agent.Handler) agent.Handler {
		return func(ctx context.Context, r *agent.Request) *agent.Result {
			if seen = append(seen, r.Tool()); r.Tool() == "click" {
				return &agent.Result{Err: errors.New("no clicks today")}
			}
			return next(ctx, r)
		}
	}
	m := newModel(t, connect(t, policy.Config{Allow: []string{site.URL}}), &agent.Options{Middleware: []agent.Middleware{noClicks}})
	m.ok("navigate", object{"url": site.URL})
	m.fails("double_click", object{"target": m.ref("pay")}).says("no clicks today")
	m.fails("navigate", object{"url": site.Other}).says("not allowed")
	m.saw("")
	if want := []string{"navigate", "find", "click", "navigate"}; !slices.Equal(seen, want) || site.Count(site.Other+"/") != 0 {
		t.Errorf("the middleware saw %v, want %v", seen, want)
	}
}

func offline() *agent.Toolset {
	return agent.NewLazy(nil, func(context.Context) (*browser.Browser, error) { return nil, errors.New("no browser") }, nil)
}

func FuzzExecute(f *testing.F) {
	f.Add("zoom", `{"region":[0,0,5,5]}`)
	f.Add("scroll", `{"target":{"type":"coordinate","x":1,"y":2},"scroll_direction":"up","scroll_amount":"3"}`)
	f.Add("hold_key", `{"text":"a","duration":1e999}`)
	f.Add("left_mouse_down", `null`)
	adapter := claude.New(offline(), nil)
	f.Fuzz(func(t *testing.T, name, input string) {
		message := fmt.Sprintf(`{"content":[{"type":"tool_use","id":"a","toolset_name":"browser","name":%q,"input":%s}]}`, name, input)
		if results, _ := adapter.Execute(t.Context(), []byte(message)); results != nil && !strings.Contains(string(results), `"is_error":true`) {
			t.Errorf("without a browser, got %s", results)
		}
	})
}
