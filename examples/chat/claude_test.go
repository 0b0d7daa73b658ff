package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"image"
	_ "image/jpeg"
	"reflect"
	"regexp"
	"strings"
	"testing"

	"github.com/anthropics/anthropic-sdk-go/v2"
	"github.com/anthropics/anthropic-sdk-go/v2/option"

	"github.com/axdrive/axdrive/browser/agent"
	"github.com/axdrive/axdrive/browser/agent/claude"
	"github.com/axdrive/axdrive/browser/policy"
	"github.com/axdrive/axdrive/internal/chrometest"
	"github.com/axdrive/axdrive/screenshot"
)

// block has the fields of every content block that the tests meet.
type block struct {
	Type, Text, ID, Name string
	Toolset              string `json:"toolset_name"`
	UseID                string `json:"tool_use_id"`
	IsError              bool   `json:"is_error"`
	Content              []block
	Source               struct{ Data []byte }
	Tabs                 []struct{ Active bool }
	Changes              []object `json:"state_changes"`
}

// A move is the model's turn, given the message that it answers.
type move func(last []block) []object

func says(blocks ...object) move { return func([]block) []object { return blocks } }

func text(words string) object { return object{"type": "text", "text": words} }

func use(name string, input object) object {
	if name == "dialog" {
		return object{"type": "tool_use", "name": name, "input": input}
	}
	return object{"type": "tool_use", "toolset_name": "browser", "name": name, "input": input}
}

// refOf returns a target for the line of a result that starts with a role and a name.
func refOf(result block, line string) object {
	found := regexp.MustCompile(line + ` \[(ref_\d+)\]|$`).FindStringSubmatch(result.Content[0].Text)
	return object{"type": "ref", "ref": found[1]}
}

// scriptedClaude returns a real client of a local server that plays moves.
func scriptedClaude(t *testing.T, moves ...move) anthropic.Client {
	address := api(t, "/v1/messages", len(moves), func(n int, body []byte) any {
		var request struct {
			Tools    []struct{ Type, Name string }
			Messages []struct{ Content []block }
		}
		if err := json.Unmarshal(body, &request); err != nil || fmt.Sprint(request.Tools) != "[{browser_toolset_20260801 } { dialog}]" {
			t.Errorf("the tools are %v (%v)", request.Tools, err)
		}
		last := request.Messages[len(request.Messages)-1].Content
		if n > 0 {
			checkResults(t, request.Messages[len(request.Messages)-2].Content, last)
		}
		content, stop := moves[n](last), "end_turn"
		for i, b := range content {
			if b["type"] == "tool_use" {
				b["id"], b["caller"], stop = fmt.Sprintf("toolu_%d_%d", n, i), object{"type": "direct"}, "tool_use"
			}
		}
		return object{"id": "msg_1", "type": "message", "role": "assistant", "content": content, "stop_reason": stop}
	})
	return anthropic.NewClient(option.WithoutEnvironmentDefaults(), option.WithBaseURL(address), option.WithAPIKey(dummyKey), option.WithMaxRetries(0))
}

// checkResults holds what arrived to the rules in the SDK's documentation.
func checkResults(t *testing.T, asked, results []block) {
	for _, call := range asked {
		if call.Type != "tool_use" {
			continue
		}
		if len(results) == 0 || results[0].UseID != call.ID || results[0].Toolset != call.Toolset || call.Toolset == "" && call.Name != "dialog" {
			t.Errorf("%s of %q has no result of its own", call.Name, call.Toolset)
			return
		}
		result, states := results[0], 0
		results = results[1:]
		for _, b := range result.Content {
			switch b.Type {
			case "browser_state":
				states++
				if b.Tabs == nil || len(b.Tabs) > 0 && strings.Count(fmt.Sprint(b.Tabs), "true") != 1 || b.Changes != nil && len(b.Changes) == 0 {
					t.Errorf("%s has the tabs %v and the changes %v", call.Name, b.Tabs, b.Changes)
				}
			case "image":
				size, _, err := image.DecodeConfig(bytes.NewReader(b.Source.Data))
				if w, h := screenshot.Default.Fit(size.Width, size.Height); err != nil || w != size.Width || h != size.Height {
					t.Errorf("%s has an image of %dx%d (%v)", call.Name, size.Width, size.Height, err)
				}
			default:
				if b.Text == "" {
					t.Errorf("%s has an empty %s block", call.Name, b.Type)
				}
			}
		}
		stateOnly := strings.Contains(call.Name, "_tab") && !result.IsError
		if states > 1 || states == 1 && (result.IsError || call.Toolset == "") || stateOnly && (states != 1 || len(result.Content) != 1) {
			t.Errorf("%s has %d browser_state blocks among %d", call.Name, states, len(result.Content))
		}
	}
}

func TestClaudeAdapterThroughTheSDK(t *testing.T) {
	ctx, b := connect(t, policy.Config{})
	site := chrometest.Serve(t, chrometest.Routes{"/": `<button onclick="confirm('Sure?') && fetch('/deleted')">Delete</button>`})
	client := scriptedClaude(t,
		says(text("Opening it."), use("list_tabs", object{}), use("navigate", object{"url": site.URL}), use("screenshot", object{})),
		func(last []block) []object {
			return []object{use("left_click", object{"target": refOf(last[1], `button "Delete"`)}), use("dialog", object{"accept": true}),
				use("new_tab", object{}), use("javascript_exec", object{"text": "1"}), use("list_tabs", object{})}
		},
		func(last []block) []object {
			got := fmt.Sprint([]any{last[0].IsError, last[1].IsError, last[2].Content[0].Changes[0]["type"], last[3].IsError, last[4].Content[0].Text})
			if got != "[false false tab_opened true Not executed: an earlier action in this turn failed.]" {
				t.Errorf("the results came to %q", got)
			}
			return []object{text("Done.")}
		})
	task := anthropic.NewUserMessage(anthropic.NewTextBlock("Delete it"))
	must(t, runClaude(ctx, client, b, anthropic.MessageNewParams{Model: "scripted", MaxTokens: 100, Messages: []anthropic.MessageParam{task}}))
	chrometest.Eventually(t, "the page's request", func() bool { return site.Count(site.URL+"/deleted") == 1 })
}

func TestTheSDKHasEveryMemberAndField(t *testing.T) {
	ctx, b := connect(t, policy.Config{})
	adapter := claude.New(agent.New(b, nil), nil)
	var tools []anthropic.ToolUnionParam
	decode(t, adapter.Tools(), &tools)
	for field, value := range reflect.ValueOf(tools[0].OfBrowserToolset20260801.Configs).Fields() {
		if field.IsExported() && value.IsZero() {
			t.Errorf("the member %s is not declared", field.Name)
		}
	}
	results, err := adapter.Execute(ctx, []byte(`{"content":[
		{"type":"tool_use","toolset_name":"browser","id":"a","name":"list_tabs","input":{}},
		{"type":"tool_use","toolset_name":"browser","id":"b","name":"new_tab","input":{}},
		{"type":"tool_use","toolset_name":"browser","id":"c","name":"screenshot","input":{}},
		{"type":"tool_use","toolset_name":"browser","id":"d","name":"zoom","input":{}}]}`))
	must(t, err)
	decode(t, results, new([]anthropic.ContentBlockParamUnion))
}
