package claude_test

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"image"
	_ "image/jpeg"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/axdrive/axdrive/browser"
	"github.com/axdrive/axdrive/browser/agent"
	"github.com/axdrive/axdrive/browser/agent/claude"
	"github.com/axdrive/axdrive/browser/policy"
	"github.com/axdrive/axdrive/internal/chrometest"
)

func TestMain(m *testing.M) { chrometest.Main(m) }

var must = chrometest.Must

type object = map[string]any

// model plays Claude's side of a conversation.
type model struct {
	*testing.T
	tools   *agent.Toolset
	adapter *claude.Adapter
	calls   int
	worked  map[string]bool // the members that have succeeded
}

func connect(t *testing.T, config policy.Config) *browser.Browser {
	t.Helper()
	p, err := policy.New(config)
	must(t, err)
	b, err := browser.Connect(chrometest.Context(t), chrometest.Shared().Address, &browser.Options{Policy: p})
	must(t, err)
	t.Cleanup(func() { b.Close() })
	return b
}

func newModel(t *testing.T, b *browser.Browser, opts *agent.Options) *model {
	ctx, tools := chrometest.Context(t), agent.New(b, opts)
	t.Cleanup(func() { _ = tools.CloseOwnTabs(context.WithoutCancel(ctx)) })
	return &model{T: t, tools: tools, adapter: claude.New(tools, nil), worked: map[string]bool{}}
}

// show has a model with the default policy open one page.
func show(t *testing.T, html string) *model {
	t.Helper()
	m := newModel(t, connect(t, policy.Config{}), nil)
	m.ok("navigate", object{"url": chrometest.Serve(t, chrometest.Routes{"/": html}).URL})
	return m
}

type block struct {
	Type, Text string
	Source     struct{ Data []byte }
	Tabs       []struct {
		ID         string `json:"tab_id"`
		Title, URL string
		Active     bool
	}
	Changes []object `json:"state_changes"`
}

type result struct {
	t       *testing.T
	ID      string `json:"tool_use_id"`
	Toolset string `json:"toolset_name"`
	IsError bool   `json:"is_error"`
	Content []block
}

func (m *model) use(name string, input any) object {
	m.calls++
	use := object{"type": "tool_use", "id": fmt.Sprint("toolu_", m.calls), "name": name, "input": input}
	if name != "dialog" {
		use["toolset_name"] = "browser"
	}
	return use
}

func (m *model) send(message object) (results []result) {
	m.Helper()
	data, err := json.Marshal(message)
	must(m.T, err)
	answer, err := m.adapter.Execute(m.ctx(), data)
	must(m.T, err)
	must(m.T, json.Unmarshal(answer, &results))
	for i := range results {
		results[i].t = m.T
	}
	return results
}

// turn sends calls, and holds every result to the API's rules.
func (m *model) turn(uses ...object) []result {
	m.Helper()
	results := m.send(object{"content": uses, "stop_reason": "tool_use"})
	if len(results) != len(uses) {
		m.Fatalf("%d calls got %d results", len(uses), len(results))
	}
	for i, r := range results {
		name := uses[i]["name"].(string)
		toolset, _ := uses[i]["toolset_name"].(string)
		states := r.blocks("browser_state")
		switch {
		case r.ID != uses[i]["id"] || r.Toolset != toolset:
			m.Errorf("%v was answered as %q of %q", uses[i], r.ID, r.Toolset)
		case r.IsError || toolset == "":
			if len(states) > 0 {
				m.Errorf("%s must carry no browser_state", name)
			}
		case len(states) != 1 || states[0].Tabs == nil || states[0].Changes != nil && len(states[0].Changes) == 0:
			m.Fatalf("%s has the states %+v", name, states)
		case strings.Contains(name, "_tab") && len(r.Content) != 1:
			m.Errorf("%s must answer with its browser_state alone: %+v", name, r.Content)
		case len(states[0].Tabs) > 0 && (r.active() == "" || strings.Contains(r.active(), ",")):
			m.Errorf("after %s the active tabs are %q", name, r.active())
		default:
			m.worked[name] = true
		}
	}
	return results
}

func (m *model) ok(name string, input any) result {
	m.Helper()
	r := m.turn(m.use(name, input))[0]
	if r.IsError {
		m.Fatalf("%s: %s", name, r.text())
	}
	return r
}

func (m *model) fails(name string, input any) result {
	m.Helper()
	r := m.turn(m.use(name, input))[0]
	if !r.IsError {
		m.Fatalf("%s %v succeeded: %s", name, input, r.text())
	}
	return r
}

// ref finds an element, and returns a target for it.
func (m *model) ref(query string) object {
	m.Helper()
	found := m.ok("find", object{"query": query}).text()
	return object{"type": "ref", "ref": regexp.MustCompile(`ref_\d+`).FindString(found)}
}

func at(x, y int) object { return object{"type": "coordinate", "x": x, "y": y} }

// expect checks an expression in the active tab.
func (m *model) expect(expression, want string) {
	m.Helper()
	tab, err := m.tools.Tab(m.ctx(), "")
	must(m.T, err)
	if got := chrometest.Eval(m.T, tab.Page(), expression); got != want {
		m.Errorf("%s is %q, want %q", expression, got, want)
	}
}

// saw checks what the page has recorded since the last look.
func (m *model) saw(want string) {
	m.Helper()
	m.expect("seen.splice(0).join()", want)
}

func (r result) blocks(kind string) []block {
	return slices.DeleteFunc(slices.Clone(r.Content), func(b block) bool { return b.Type != kind })
}

func (r result) state() block { return r.blocks("browser_state")[0] }

func (r result) active() string {
	var ids []string
	for _, tab := range r.state().Tabs {
		if tab.Active {
			ids = append(ids, tab.ID)
		}
	}
	return strings.Join(ids, ",")
}

func (r result) text() string {
	return r.Content[0].Text
}

func (r result) image() image.Image {
	r.t.Helper()
	picture, _, err := image.Decode(bytes.NewReader(r.blocks("image")[0].Source.Data))
	must(r.t, err)
	return picture
}

func (r result) says(part string) result {
	r.t.Helper()
	if !strings.Contains(r.text(), part) {
		r.t.Errorf("%q is missing from:\n%s", part, r.text())
	}
	return r
}

func (r result) omits(part string) result {
	r.t.Helper()
	if strings.Contains(r.text(), part) {
		r.t.Errorf("%q is in:\n%s", part, r.text())
	}
	return r
}

// declared returns each member with whether it is on.
func (m *model) declared() map[string]struct{ Enabled bool } {
	var tools []struct {
		Configs map[string]struct{ Enabled bool }
	}
	must(m.T, json.Unmarshal(m.adapter.Tools(), &tools))
	return tools[0].Configs
}

// ctx bounds one step, since a whole conversation can take long on a busy machine.
func (m *model) ctx() context.Context { return chrometest.Context(m.T) }
