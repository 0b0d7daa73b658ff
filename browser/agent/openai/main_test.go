package openai_test

import (
	"bytes"
	"context"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"image"
	_ "image/jpeg"
	"strings"
	"testing"

	"github.com/axdrive/axdrive/browser"
	"github.com/axdrive/axdrive/browser/agent"
	"github.com/axdrive/axdrive/browser/agent/openai"
	"github.com/axdrive/axdrive/browser/policy"
	"github.com/axdrive/axdrive/internal/chrometest"
)

func TestMain(m *testing.M) { chrometest.Main(m) }

var must = chrometest.Must

type object = map[string]any

// model plays the model's side of a conversation.
type model struct {
	*testing.T
	tools   *agent.Toolset
	adapter *openai.Adapter
	calls   int
}

func newModel(t *testing.T, config policy.Config) *model {
	t.Helper()
	ctx := chrometest.Context(t)
	p, err := policy.New(config)
	must(t, err)
	b, err := browser.Connect(ctx, chrometest.Shared().Address, &browser.Options{Policy: p})
	must(t, err)
	tools := agent.New(b, nil)
	t.Cleanup(func() {
		_ = tools.CloseOwnTabs(context.WithoutCancel(ctx))
		b.Close()
	})
	return &model{T: t, tools: tools, adapter: openai.New(tools, nil)}
}

// show opens a page, from which /two can be reached.
func (m *model) show(html string) *model {
	m.Helper()
	site := chrometest.Serve(m.T, chrometest.Routes{"/": html, "/two": "<title>Two</title>"})
	m.send(m.function("navigate", object{"url": site.URL}))
	return m
}

func (m *model) computer(actions ...object) object {
	m.calls++
	return object{"type": "computer_call", "call_id": fmt.Sprint("call_", m.calls), "status": "completed", "actions": actions}
}

func (m *model) function(name string, arguments object) object {
	m.calls++
	text, _ := json.Marshal(arguments)
	return object{"type": "function_call", "call_id": fmt.Sprint("call_", m.calls), "name": name, "arguments": string(text)}
}

func (m *model) execute(calls ...object) (json.RawMessage, error) {
	response, _ := json.Marshal(object{"output": calls})
	return m.adapter.Execute(m.ctx(), response)
}

// answer is what the model gets back.
type answer struct {
	t            *testing.T
	text         string // of the functions' outputs and the message
	picture      image.Image
	acknowledged []object
}

// send checks that every call gets its output, and every computer call a picture.
func (m *model) send(calls ...object) answer {
	m.Helper()
	input, err := m.execute(calls...)
	must(m.T, err)
	var items []struct {
		Type, Content string
		CallID        string `json:"call_id"`
		Output        any
		Checks        []object `json:"acknowledged_safety_checks"`
	}
	must(m.T, json.Unmarshal(input, &items))
	a := answer{t: m.T}
	for i, call := range calls {
		if items[i].CallID != call["call_id"] || items[i].Type != call["type"].(string)+"_output" {
			m.Fatalf("%v was answered with %s for %s", call, items[i].Type, items[i].CallID)
		}
		a.acknowledged = append(a.acknowledged, items[i].Checks...)
		if call["type"] == "function_call" {
			a.text += items[i].Output.(string) + "\n"
			continue
		}
		_, encoded, _ := strings.Cut(items[i].Output.(object)["image_url"].(string), ";base64,")
		data, err := base64.StdEncoding.DecodeString(encoded)
		must(m.T, err)
		a.picture, _, err = image.Decode(bytes.NewReader(data))
		must(m.T, err)
	}
	for _, message := range items[len(calls):] {
		a.text += message.Content
	}
	return a
}

// do sends actions of which there must be nothing to tell.
func (m *model) do(actions ...object) answer {
	m.Helper()
	a := m.send(m.computer(actions...))
	if a.text != "" {
		m.Errorf("%v: %s", actions, a.text)
	}
	return a
}

func (a answer) says(parts ...string) answer {
	a.t.Helper()
	for _, part := range parts {
		if !strings.Contains(a.text, part) {
			a.t.Errorf("%q is missing from:\n%s", part, a.text)
		}
	}
	return a
}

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

func click(x, y int, button string, keys ...string) object {
	return object{"type": "click", "x": x, "y": y, "button": button, "keys": keys}
}

func keypress(keys ...string) object { return object{"type": "keypress", "keys": keys} }

// ctx bounds one step, since a whole conversation can take long on a busy machine.
func (m *model) ctx() context.Context { return chrometest.Context(m.T) }
