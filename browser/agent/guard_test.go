package agent_test

import (
	"context"
	"errors"
	"testing"

	"github.com/axdrive/axdrive/browser"
	"github.com/axdrive/axdrive/browser/agent"
	"github.com/axdrive/axdrive/browser/policy"
	"github.com/axdrive/axdrive/internal/chrometest"
)

func TestRefusalsOpenNoTab(t *testing.T) {
	m := newModel(t, connect(t, policy.Config{}), nil)
	for _, address := range []string{"file:///", "chrome://version", "data:text/html,x", "javascript:void(0)", "view-source:http://127.0.0.1"} {
		wantError(t, m.try("navigate", `{"url":%q}`, address), policy.ErrNotAllowed)
		wantError(t, m.try("tabs", `{"action":"new","url":%q}`, address), policy.ErrNotAllowed)
	}
	wantError(t, m.try("javascript_exec", `{"script":"1"}`), policy.ErrNotAllowed)
	wantText(t, m.do("tabs", `{}`), "no tabs")
}

func TestConfirmRulesGoByToolNames(t *testing.T) {
	yes := false
	m := newModel(t, connect(t, policy.Config{
		AllowJS: true, Confirm: []string{"form_input", "javascript_exec", "click"},
		Ask: func(context.Context, policy.Request) (bool, error) { return yes, nil },
	}), nil)
	m.do("navigate", `{"url":%q}`, chrometest.Serve(t, chrometest.Routes{"/": `<input id=f aria-label=To onmousedown="seen.push('down')">`}).URL)
	wantError(t, m.try("form_input", `{"ref":%q,"value":"Bob"}`, m.ref("#f")), policy.ErrNotAllowed, "said no")
	wantError(t, m.try("javascript_exec", `{"script":"seen.push('script')"}`), policy.ErrNotAllowed)
	press := agent.MouseDown{Spot: agent.Spot{Ref: browser.Ref(m.ref("#f"))}}
	wantError(t, m.Do(chrometest.Context(t), agent.Call{Input: press}), policy.ErrNotAllowed)
	m.wantPage("[f.value, seen]", ",")
	yes = true
	m.do("form_input", `{"ref":%q,"value":"Bob"}`, m.ref("#f"))
	m.wantPage("f.value", "Bob")
}

func TestARequestIDActsOnce(t *testing.T) {
	m := onPage(t, `<button onclick="o.textContent='Order '+seen.push(1)">Buy</button><p id=o></p>`)
	buy := m.ref("button")
	m.do("click", `{"ref":%q,"request_id":"a"}`, buy)
	again := m.do("click", `{"request_id":"a","ref":"[%s]"}`, buy)
	if wantText(t, again, "nothing was done again", "Order 1"); !again.Repeated {
		t.Error("the repeat is not marked")
	}
	wantError(t, m.try("click", `{"ref":%q,"count":2,"request_id":"a"}`, buy), policy.ErrIDReused)
	for range 2 {
		wantText(t, m.do("batch", `{"request_id":"b","steps":[{"tool":"click","ref":%q}]}`, buy), "Order 2")
	}
	m.wantPage("seen.length", "2")
}

func TestNoToolWorksAfterStop(t *testing.T) {
	m := onPage(t, `<h1>Here</h1>`)
	m.browser.Stop()
	for tool, arguments := range map[string]string{
		"read_console": `{}`, "tabs": `{"action":"new"}`, "navigate": `{"url":"reload"}`, "batch": `{"steps":[{"tool":"read_page"}]}`,
	} {
		wantError(t, m.try(tool, "%s", arguments), browser.ErrStopped)
	}
	m.browser.Resume()
	wantText(t, m.do("read_page", `{}`), "Here")
}

func TestOnlyAFirstConnectionIsTriedAgain(t *testing.T) {
	b, notYet, tries := connect(t, policy.Config{}), errors.New("not yet"), 0
	m := &model{t: t, Toolset: agent.NewLazy(nil, func(context.Context) (*browser.Browser, error) {
		if tries++; tries == 1 {
			return nil, notYet
		}
		return b, nil
	}, nil)}
	wantError(t, m.try("tabs", `{}`), notYet)
	m.do("tabs", `{}`)
	chrometest.Must(t, b.Close())
	for range 2 {
		wantError(t, m.try("tabs", `{}`), browser.ErrDisconnected)
	}
	if tries != 2 {
		t.Errorf("connected %d times", tries)
	}
}
