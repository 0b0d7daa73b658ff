// Package claude runs the browser toolset of Anthropic's Messages API,
// browser_toolset_20260801, on an [agent.Toolset].
//
// Declare [Adapter.Tools] in each request, pass each reply to [Adapter.Execute],
// and send what it returns as the next user message. All three are the API's own
// JSON, so any client will do. Every member becomes a call of the Toolset, under
// its middleware, policy, journal and choice of tabs.
package claude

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

const (
	toolsetType, toolsetName = "browser_toolset_20260801", "browser"
	// dialogTool is declared beside the toolset, which has no member for dialogs.
	dialogTool = "dialog"
)

// These are addressed to the model. The first has the API's own wording.
const (
	afterFailure = "Not executed: an earlier action in this turn failed."
	cutShort     = "Not executed: this turn was cut short, so its actions may be incomplete."
)

// Options configure an Adapter. A nil *Options suits every model.
type Options struct {
	// Budget is the largest image that the model takes; the API rejects a larger one.
	// It replaces the browser's, and is screenshot.Default if zero.
	Budget screenshot.Budget
}

// Adapter translates between the Messages API and a Toolset. Give each
// conversation a Toolset and an Adapter of its own.
type Adapter struct {
	tools     *agent.Toolset
	budget    screenshot.Budget
	downloads downloads
}

// New returns an Adapter that acts through tools.
func New(tools *agent.Toolset, opts *Options) *Adapter {
	return &Adapter{tools, cmp.Or(cmp.Or(opts, &Options{}).Budget, screenshot.Default), downloads{}}
}

// Tools returns the JSON array for a request's "tools": the toolset, with the
// members that the policy rules out switched off, and a tool named dialog.
func (a *Adapter) Tools() json.RawMessage {
	on := map[string]agent.Tool{}
	for _, tool := range a.tools.Tools() {
		on[tool.Name] = tool
	}
	configs := map[string]any{}
	for name, m := range members {
		_, enabled := on[m.tool]
		configs[name] = map[string]bool{"enabled": enabled}
	}
	declared, _ := json.Marshal([]any{map[string]any{"type": toolsetType, "configs": configs}, on[dialogTool]}) // all of it is ours
	return declared
}

// use is a block of an assistant message.
type use struct {
	Type    string          `json:"type"`
	ID      string          `json:"id"`
	Name    string          `json:"name"`
	Toolset string          `json:"toolset_name"`
	Input   json.RawMessage `json:"input"`
}

func (u use) ours() bool {
	return u.Type == "tool_use" && (u.Toolset == toolsetName || u.Toolset == "" && u.Name == dialogTool)
}

// Execute runs the browser calls of an assistant message in order, up to the first
// that fails, and returns a JSON array with a tool_result block for each. Calls of
// other tools are the caller's to answer. If there are none of ours, it returns nil.
//
// A failed call is a result for the model; the error is only for JSON that is no
// message. A call's id is its request id, so an action that is passed again does
// not act again.
func (a *Adapter) Execute(ctx context.Context, message []byte) (json.RawMessage, error) {
	var turn struct {
		Content    []use  `json:"content"`
		StopReason string `json:"stop_reason"`
	}
	if err := json.Unmarshal(message, &turn); err != nil {
		return nil, fmt.Errorf("claude: pass a whole assistant message: %w", err)
	} else if turn.Content == nil {
		return nil, errors.New(`claude: pass a whole assistant message; this has no "content"`)
	}
	skip := ""
	if slices.Contains([]string{"max_tokens", "model_context_window_exceeded", "refusal"}, turn.StopReason) {
		skip = cutShort
	}
	var results []result
	for _, u := range turn.Content {
		if !u.ours() {
			continue
		}
		r := result{Type: "tool_result", ID: u.ID, Toolset: u.Toolset, IsError: true, Content: []any{textBlock(skip)}}
		if skip == "" {
			if r.Content, r.IsError = a.answer(ctx, u); r.IsError {
				skip = afterFailure
			}
		}
		results = append(results, r)
	}
	if results == nil {
		return nil, nil
	}
	return json.Marshal(results)
}

func (a *Adapter) answer(ctx context.Context, u use) (content []any, failed bool) {
	call, err := a.translate(u)
	if err != nil {
		return blocksOf(&agent.Result{Err: err}), true
	}
	before, err := a.tools.Tabs(ctx)
	if err != nil {
		return blocksOf(&agent.Result{Err: err}), true
	}
	call.RequestID = u.ID
	res := a.tools.Do(ctx, call)
	a.downloads.add(res.Outcome)
	if res.Err != nil || u.Toolset == "" {
		return blocksOf(res), res.Err != nil
	}
	after, err := a.tools.EnsureCurrent(ctx)
	_, stateOnly := call.Input.(agent.Tabs)
	switch {
	case err != nil && stateOnly:
		return blocksOf(&agent.Result{Err: fmt.Errorf("%s was done, but the tabs could not be listed: %w", u.Name, err)}), true
	case err != nil: // the call did work, and must not be reported as failed
		return blocksOf(res), false
	case stateOnly:
		return []any{a.state(u, before, after)}, false
	}
	return append(blocksOf(res), a.state(u, before, after)), false
}
