// Package openai runs the computer tool of OpenAI's Responses API on an [agent.Toolset].
//
// Declare [Adapter.Tools] in each request, pass each response to [Adapter.Execute],
// and send what it returns as the next input. All three are the API's own JSON, so
// any client will do. Every action becomes a call of the Toolset, under its
// middleware, policy, journal and choice of tabs.
package openai

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"github.com/axdrive/axdrive/browser/agent"
	"github.com/axdrive/axdrive/screenshot"
)

// functions stand in for what a screenshot of the page leaves out: the address
// bar, the tab strip and the browser's dialogs.
var functions = []string{"navigate", "tabs", "dialog"}

const afterFailure = "Not executed: an earlier action in this turn failed."

// Options configure an Adapter. A nil *Options means the defaults.
type Options struct {
	// Budget is the largest image that the model sees unshrunk. It replaces the
	// browser's, and is screenshot.Default if zero.
	Budget screenshot.Budget
}

// Adapter translates between the Responses API and a Toolset. Give each
// conversation a Toolset and an Adapter of its own.
type Adapter struct {
	tools  *agent.Toolset
	budget screenshot.Budget
}

// New returns an Adapter that acts through tools.
func New(tools *agent.Toolset, opts *Options) *Adapter {
	return &Adapter{tools, cmp.Or(cmp.Or(opts, &Options{}).Budget, screenshot.Default)}
}

type object = map[string]any

// Tools returns the JSON array for a request's "tools": computer, and the
// functions navigate, tabs and dialog.
func (a *Adapter) Tools() json.RawMessage {
	tools := []object{{"type": "computer"}}
	for _, tool := range a.tools.Tools() {
		if slices.Contains(functions, tool.Name) {
			tools = append(tools, object{"type": "function", "name": tool.Name, "description": tool.Description, "parameters": tool.Schema, "strict": false})
		}
	}
	declared, _ := json.Marshal(tools) // all of it is ours
	return declared
}

// item is a part of a response's output.
type item struct {
	Type   string `json:"type"`
	CallID string `json:"call_id"`
	Status string `json:"status"`

	Name string `json:"name"`
	// Arguments and Action have other shapes in other kinds of item.
	Arguments json.RawMessage `json:"arguments"`
	Action    json.RawMessage `json:"action"`

	Actions []json.RawMessage `json:"actions"`
	Checks  []safetyCheck     `json:"pending_safety_checks"`
}

type safetyCheck struct {
	ID      string `json:"id"`
	Code    string `json:"code,omitempty"`
	Message string `json:"message,omitempty"`
}

func (it item) ours() bool {
	return it.Type == "computer_call" || it.Type == "function_call" && slices.Contains(functions, it.Name)
}

// Execute runs the browser calls of a response in order, up to the first that
// fails, and returns a JSON array of input items: an output for each call and, since
// a computer call's output is only a picture, a message if there is more to tell.
// Calls of other tools are the caller's to answer. If there are none of ours, it
// returns nil.
//
// Pending safety checks go to the policy's confirmation callback first. Unless the
// person says yes to all, nothing runs and the error matches policy.ErrNotAllowed.
// The only other errors are for JSON that is no response, and for a question that
// could not be put; a failed action is told to the model.
//
// A call's id is its request id, so an action that is passed again does not act again.
func (a *Adapter) Execute(ctx context.Context, response []byte) (json.RawMessage, error) {
	var parsed struct {
		Output []item `json:"output"`
	}
	if err := json.Unmarshal(response, &parsed); err != nil {
		return nil, fmt.Errorf("openai: pass a whole response: %w", err)
	} else if parsed.Output == nil {
		return nil, errors.New(`openai: pass a whole response; this has no "output"`)
	}
	calls := slices.DeleteFunc(parsed.Output, func(it item) bool { return !it.ours() })
	if len(calls) == 0 {
		return nil, nil
	}
	for _, call := range calls {
		for _, check := range call.Checks {
			question := agent.Confirm{Action: "the model's next actions", Summary: "OpenAI's safety check " + cmp.Or(check.Code, check.ID) + ": " + check.Message}
			if res := a.tools.Do(ctx, agent.Call{Input: question}); res.Err != nil {
				return nil, fmt.Errorf("openai: safety check %q: %w", cmp.Or(check.Code, check.ID), res.Err)
			}
		}
	}
	t := turn{Adapter: a}
	var input []object
	for _, call := range calls {
		if call.Status == "incomplete" && t.skip == "" {
			t.skip = "Not executed: this turn was cut short, so its actions may be incomplete."
		}
		if call.Type == "computer_call" {
			input = append(input, t.computer(ctx, call))
		} else {
			input = append(input, object{"type": "function_call_output", "call_id": call.CallID, "output": t.function(ctx, call)})
		}
	}
	return json.Marshal(append(input, t.message()...))
}
