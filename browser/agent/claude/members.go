package claude

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"strings"
	"time"

	"github.com/axdrive/axdrive/browser/agent"
)

// fields are the arguments of a call. What comes from the model stays raw JSON, so
// that agent.Parse sees it as it was written.
type fields map[string]any

// A member of the toolset is a tool under another name. It is on if that tool is.
type member struct {
	tool  string
	fixed fields
	// adapt turns the member's fields into the tool's, where they differ.
	adapt func(fields) error
}

// unread asks for all of a log that is new, up to the most that a tab keeps.
var unread = fields{"unread": true, "limit": 1000}

var members = map[string]member{
	"navigate":   {tool: "navigate"},
	"list_tabs":  {tool: "tabs", fixed: fields{"action": "list"}},
	"new_tab":    {tool: "tabs", fixed: fields{"action": "new"}},
	"switch_tab": {tool: "tabs", fixed: fields{"action": "select"}, adapt: namesTab},
	"close_tab":  {tool: "tabs", fixed: fields{"action": "close"}, adapt: namesTab},

	"read_page":     {tool: "read_page"},
	"get_page_text": {tool: "get_page_text"},
	"find":          {tool: "find"},
	"read_console":  {tool: "read_console", fixed: unread},
	"read_network":  {tool: "read_network", fixed: unread},
	"screenshot":    {tool: "screenshot"},
	"zoom":          {tool: "screenshot", adapt: func(in fields) error { return in.need("region") }},

	"left_click":      {tool: "click", adapt: aimed},
	"right_click":     {tool: "click", adapt: aimed, fixed: fields{"button": "right"}},
	"middle_click":    {tool: "click", adapt: aimed, fixed: fields{"button": "middle"}},
	"double_click":    {tool: "click", adapt: aimed, fixed: fields{"count": 2}},
	"triple_click":    {tool: "click", adapt: aimed, fixed: fields{"count": 3}},
	"hover":           {tool: "hover", adapt: aimed},
	"mouse_move":      {tool: "hover", adapt: aimed},
	"left_mouse_down": {tool: "hover", adapt: aimed},
	"left_mouse_up":   {tool: "hover", adapt: aimed},
	"left_click_drag": {tool: "drag", adapt: func(in fields) error { return cmp.Or(in.spread("from", ""), in.spread("target", "to_")) }},
	"scroll":          {tool: "scroll", adapt: notches, fixed: fields{"wheel": true}},
	"scroll_to":       {tool: "scroll", adapt: aimed},

	"type":            {tool: "type"},
	"key":             {tool: "key"},
	"hold_key":        {tool: "key"},
	"form_input":      {tool: "form_input", adapt: aimed},
	"file_upload":     {tool: "file_upload", adapt: localFiles},
	"wait":            {tool: "wait"},
	"javascript_exec": {tool: "javascript_exec", adapt: func(in fields) error { return in.rename("text", "script") }},
}

func (a *Adapter) translate(u use) (agent.Call, error) {
	if u.Toolset == "" {
		return agent.Parse(u.Name, u.Input)
	}
	m, known := members[u.Name]
	if !known {
		return agent.Call{}, fmt.Errorf("the browser has no action %.40q", u.Name)
	}
	in, err := fieldsOf(u.Input)
	if err != nil {
		return agent.Call{}, errors.New("the input must be a JSON object")
	}
	var seconds float64
	if u.Name == "wait" || u.Name == "hold_key" {
		if seconds, err = in.number("duration", -1, 30); err != nil {
			return agent.Call{}, err
		}
	}
	if m.adapt != nil {
		if err := m.adapt(in); err != nil {
			return agent.Call{}, err
		}
	}
	maps.Copy(in, m.fixed)
	arguments, _ := json.Marshal(in) // it was JSON
	call, err := agent.Parse(m.tool, arguments)
	if err != nil {
		return call, err
	}
	// The rest is for Go callers alone, so it is made from the nearest tool that parses.
	switch u.Name {
	case "screenshot":
		call.Input = agent.Screenshot{Budget: a.budget}
	case "zoom":
		region := call.Input.(agent.Screenshot).Region
		if len(region) != 4 {
			return call, errors.New(`"region" must be [x0, y0, x1, y1]`)
		}
		call.Input = agent.Zoom{Region: [4]float64(region), Budget: a.budget}
	case "left_mouse_down":
		call.Input = agent.MouseDown{Spot: call.Input.(agent.Hover).Spot}
	case "left_mouse_up":
		call.Input = agent.MouseUp{Spot: call.Input.(agent.Hover).Spot}
	case "hold_key":
		call.Input = agent.HoldKey{Text: call.Input.(agent.Key).Text, For: time.Duration(seconds * float64(time.Second))}
	case "wait":
		call.Input = agent.Wait{Seconds: max(seconds, 0.001)} // zero would mean network idle
	}
	return call, nil
}

func aimed(in fields) error { return in.spread("target", "") }

// namesTab keeps a missing id from meaning the active tab.
func namesTab(in fields) error { return in.need("tab_id") }

func notches(in fields) error {
	const pixelsPerNotch = 100
	amount, err := in.number("scroll_amount", 3, 10)
	in["pixels"] = cmp.Or(amount, 3) * pixelsPerNotch
	return cmp.Or(err, in.rename("scroll_direction", "direction"), aimed(in))
}

func localFiles(in fields) error {
	if ids := in.take("document_ids"); ids != nil && string(ids) != "[]" {
		return errors.New(`there are no staged documents for "document_ids"; give "paths" in the upload folder`)
	}
	return aimed(in)
}

// fieldsOf reads an object, without its nulls.
func fieldsOf(object json.RawMessage) (fields, error) {
	var raw map[string]json.RawMessage
	if err := json.Unmarshal(object, &raw); err != nil {
		return nil, err
	}
	in := fields{}
	for name, value := range raw {
		if string(value) != "null" {
			in[name] = value
		}
	}
	return in, nil
}

func (in fields) take(name string) json.RawMessage {
	value, _ := in[name].(json.RawMessage)
	delete(in, name)
	return value
}

func (in fields) need(name string) error {
	if value, _ := in[name].(json.RawMessage); strings.Trim(string(value), `" `) == "" {
		return fmt.Errorf("%q is missing", name)
	}
	return nil
}

func (in fields) rename(from, to string) error {
	err := in.need(from)
	in[to] = in.take(from)
	return err
}

// spread replaces a target with its ref, or its x and y, under a prefix.
func (in fields) spread(name, prefix string) error {
	target, _ := fieldsOf(in.take(name)) // what is no object has no fields
	if target["ref"] == nil && (target["x"] == nil || target["y"] == nil) {
		return fmt.Errorf(`%q must be {"type":"ref","ref":"ref_7"} or {"type":"coordinate","x":10,"y":20}`, name)
	}
	for _, part := range []string{"ref", "x", "y"} {
		in[prefix+part] = target[part]
	}
	return nil
}

// number takes a field out. It is required if what stands in for it is negative.
func (in fields) number(name string, absent, most float64) (n float64, err error) {
	n = absent
	if value := in.take(name); value != nil {
		var written json.Number
		if err = json.Unmarshal(value, &written); err == nil {
			n, err = written.Float64()
		}
	}
	if err != nil || n < 0 || n > most {
		return 0, fmt.Errorf("%q must be a number from 0 to %g", name, most)
	}
	return n, nil
}
