package main

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/axdrive/axdrive/browser/agent"
)

// model plays a script where a framework would call a model's API.
type model struct {
	tools   []agent.Tool
	turns   []turn
	expects string
}

// In a turn's arguments, REF stands for the first ref in the last answer.
type turn struct{ tool, arguments, expects string }

// newModel takes what a model's API does: a system prompt, the tools and a task.
func newModel(_ string, tools []agent.Tool, address string) *model {
	return &model{tools: tools, turns: []turn{
		{"navigate", fmt.Sprintf(`{"url": %q}`, address+"/?q=lamp"), "Desk lamp"},
		{"find", `{"query": "add desk lamp to cart button"}`, "Add Desk lamp"},
		{"click", `{"ref": "REF"}`, "added to your cart"},
		{"find", `{"query": "sign in link"}`, "Sign in"},
		{"click", `{"ref": "REF"}`, "ask them"},
	}}
}

var ref = regexp.MustCompile(`ref_\d+`)

// next reads the last call's answer and makes another call. With no tool, it is done.
func (m *model) next(answer string) (tool string, arguments []byte, err error) {
	if !strings.Contains(answer, m.expects) {
		return "", nil, fmt.Errorf("the script expected %q in the last answer", m.expects)
	}
	if len(m.turns) == 0 {
		return "", nil, nil
	}
	t := m.turns[0]
	m.turns, m.expects = m.turns[1:], t.expects
	if !slices.ContainsFunc(m.tools, func(listed agent.Tool) bool { return listed.Name == t.tool }) {
		return "", nil, fmt.Errorf("the tool %s is not listed", t.tool)
	}
	return t.tool, []byte(strings.ReplaceAll(t.arguments, "REF", ref.FindString(answer))), nil
}
