package openai

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"github.com/axdrive/axdrive/browser/agent"
	"github.com/axdrive/axdrive/input"
)

type point struct {
	X *float64 `json:"x"`
	Y *float64 `json:"y"`
}

func (p point) spot() agent.Spot { return agent.Spot{X: p.X, Y: p.Y} }

// action has the fields of every kind of action.
type action struct {
	Type string `json:"type"`
	point
	Button  string   `json:"button"`
	Keys    []string `json:"keys"`
	Path    []point  `json:"path"`
	ScrollX float64  `json:"scroll_x"`
	ScrollY float64  `json:"scroll_y"`
	Text    string   `json:"text"`
}

// translate returns the call for an action, or nil if there is nothing to do.
func translate(data json.RawMessage) (agent.Input, error) {
	var a action
	if err := json.Unmarshal(data, &a); err != nil {
		if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok && wrong.Field != "" {
			return nil, fmt.Errorf("%q has the wrong type", strings.TrimPrefix(wrong.Field, "point."))
		}
		return nil, errors.New("an action must be a JSON object")
	}
	held := agent.Modifiers(strings.Join(a.Keys, "+"))
	switch a.Type {
	case "click":
		return a.click(held)
	case "double_click":
		return agent.Click{Spot: a.spot(), Count: 2, Modifiers: held}, nil
	case "drag":
		return a.drag(held)
	case "keypress":
		return agent.Key{Text: chord(a.Keys)}, nil
	case "move":
		if held != "" {
			return nil, errors.New(`"keys" cannot be held during a move; hold them in a click, drag or scroll`)
		}
		return agent.Hover{Spot: a.spot()}, nil
	case "scroll":
		return agent.Wheel{Spot: a.spot(), Right: a.ScrollX, Down: a.ScrollY, Modifiers: held}, nil
	case "type":
		return agent.Type{Text: a.Text}, nil
	case "wait":
		return agent.Wait{Seconds: 1}, nil
	case "screenshot": // every call ends with one
		return nil, nil
	}
	return nil, fmt.Errorf("there is no action %.40q", a.Type)
}

func (a action) click(held agent.Modifiers) (agent.Input, error) {
	switch button := cmp.Or(a.Button, "left"); button {
	case "back", "forward":
		return agent.Navigate{URL: button}, nil
	case "wheel":
		return agent.Click{Spot: a.spot(), Button: input.Middle, Modifiers: held}, nil
	case "left", "right":
		return agent.Click{Spot: a.spot(), Button: input.Button(button), Modifiers: held}, nil
	}
	return nil, errors.New(`"button" must be one of left, right, wheel, back, forward`)
}

func (a action) drag(held agent.Modifiers) (agent.Input, error) {
	var path [][2]float64
	for _, p := range a.Path {
		if p.X != nil && p.Y != nil {
			path = append(path, [2]float64{*p.X, *p.Y})
		}
	}
	if len(path) < max(len(a.Path), 2) {
		return nil, errors.New(`"path" must hold two or more points, each with "x" and "y"`)
	}
	last := len(path) - 1
	return agent.Drag{Spot: a.Path[0].spot(), Via: path[1:last], ToX: a.Path[last].X, ToY: a.Path[last].Y, Modifiers: held}, nil
}

// chord joins keys that are pressed together. The model names keys in capitals,
// so A is the key, and means no Shift.
func chord(keys []string) string {
	return strings.ReplaceAll(strings.ToLower(strings.Join(keys, "+")), " ", "space")
}
