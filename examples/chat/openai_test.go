package main

import (
	"context"
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/openai/openai-go/v3/option"
	"github.com/openai/openai-go/v3/responses"

	"github.com/axdrive/axdrive/browser/agent"
	"github.com/axdrive/axdrive/browser/agent/openai"
	"github.com/axdrive/axdrive/browser/policy"
	"github.com/axdrive/axdrive/internal/chrometest"
)

// summarize words the input of a request, an item to a line.
func summarize(t *testing.T, body []byte) string {
	var request struct {
		Tools []struct{ Type, Name string }
		Input []struct {
			Type, Role, Content string
			CallID              string `json:"call_id"`
			Output              any
			Checks              []struct{ ID string } `json:"acknowledged_safety_checks"`
		}
	}
	err := json.Unmarshal(body, &request)
	if err != nil || fmt.Sprint(request.Tools) != "[{computer } {function navigate} {function tabs} {function dialog}]" {
		t.Errorf("the tools are %v (%v)", request.Tools, err)
	}
	var lines []string
	for _, item := range request.Input {
		line := item.Type + " " + item.CallID + item.Role
		if item.Content == "" && item.Output == nil {
			t.Errorf("%s is empty", line)
		}
		if picture, ok := item.Output.(object); ok {
			kind, _, _ := strings.Cut(fmt.Sprint(picture["image_url"]), ",")
			line += fmt.Sprintf(" %s %s %v", picture["type"], kind, item.Checks)
		}
		lines = append(lines, line)
	}
	return strings.Join(lines, "\n")
}

func TestOpenAIAdapterThroughTheSDK(t *testing.T) {
	asked := 0
	ctx, b := connect(t, policy.Config{Ask: func(context.Context, policy.Request) (bool, error) { asked++; return true, nil }})
	site := chrometest.Serve(t, chrometest.Routes{"/": `<button style="width:99px;height:99px" onclick="confirm('Sure?') && fetch('/deleted')">Delete</button>`})
	function := func(id, name, arguments string) object {
		return object{"type": "function_call", "call_id": id, "name": name, "arguments": arguments}
	}
	computer := func(id string, action object, checks ...object) object {
		return object{"type": "computer_call", "id": "cu_" + id, "call_id": id, "status": "completed", "actions": []object{action}, "pending_safety_checks": checks}
	}
	script := []struct {
		want   string
		output []object
	}{
		{"message user", []object{function("a", "navigate", `{"url":"`+site.URL+`"}`), computer("b", object{"type": "screenshot"})}},
		{"function_call_output a\ncomputer_call_output b computer_screenshot data:image/jpeg;base64 []",
			[]object{computer("c", object{"type": "click", "button": "left", "x": 50, "y": 50}, object{"id": "sc_1", "code": "sensitive_domain", "message": "Take care."})}},
		{"computer_call_output c computer_screenshot data:image/png;base64 [{sc_1}]\nmessage user", []object{function("d", "dialog", `{"accept":true}`)}},
		{"function_call_output d", []object{{"type": "message", "role": "assistant", "content": []object{{"type": "output_text", "text": "Done."}}}}},
	}
	address := api(t, "/responses", len(script), func(n int, body []byte) any {
		if got := summarize(t, body); got != script[n].want {
			t.Errorf("request %d holds\n%s\nwant\n%s", n, got, script[n].want)
		}
		return object{"id": fmt.Sprint("resp_", n), "object": "response", "status": "completed", "output": script[n].output}
	})
	// Unlike a whole client, a service takes nothing from the environment.
	client := responses.NewResponseService(option.WithBaseURL(address), option.WithAPIKey(dummyKey), option.WithMaxRetries(0))

	decode(t, openai.New(agent.New(b, nil), nil).Tools(), new([]responses.ToolUnionParam))
	params := responses.ResponseNewParams{Model: "scripted"}
	decode(t, []byte(`[{"type":"message","role":"user","content":"Delete it"}]`), &params.Input.OfInputItemList)
	must(t, runOpenAI(ctx, client, b, params))
	chrometest.Eventually(t, "the page's request", func() bool { return site.Count(site.URL+"/deleted") == 1 })
	if asked != 1 {
		t.Errorf("the person was asked %d times", asked)
	}
}
