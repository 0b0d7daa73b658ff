package agent

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"math"
	"reflect"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/axdrive/axdrive/browser"
	"github.com/axdrive/axdrive/browser/policy"
)

// ErrBadCall matches the error of a call that is malformed, and so did nothing.
// Such an error names the field and never shows its value, which may be a secret.
var ErrBadCall = errors.New("bad call")

// Call is one use of a tool.
type Call struct {
	Input Input
	// TabID names the tab for this call only. Empty means the current tab.
	TabID string
	// RequestID, on an action, makes a repeat return the first outcome without acting.
	RequestID string
}

// Tool returns the name of the call's tool.
func (c Call) Tool() string {
	if e := entryOf(c.Input); e != nil {
		return e.name
	}
	return ""
}

const maxCallBytes = 16 << 20

type object = map[string]json.RawMessage

// Parse reads a tool's arguments as models really send them: a ref as 7, "ref_7"
// or "[ref_7]", a number or a list inside a string, null for a field left out.
// They may take 16 MiB.
func Parse(tool string, arguments []byte) (Call, error) {
	fields, err := parseObject(arguments)
	if err != nil {
		return Call{}, fmt.Errorf("%w: the arguments %w", ErrBadCall, err)
	}
	call, err := parseCall(tool, fields)
	if err != nil {
		return Call{}, fmt.Errorf("%w: %w", ErrBadCall, err)
	}
	return call, nil
}

// UnmarshalJSON reads a call that names its tool, as a step of a batch does:
// {"tool": "click", "ref": 7}, or {"name": "click", "arguments": {"ref": 7}}.
func (c *Call) UnmarshalJSON(data []byte) error {
	tool, fields, err := splitCall(data)
	if err == nil {
		*c, err = parseCall(tool, fields)
	}
	return err
}

// parseStep leaves a nested batch unread, since each level would decode all that it holds again.
func parseStep(data []byte) (Call, error) {
	tool, fields, err := splitCall(data)
	switch {
	case err != nil:
		return Call{}, err
	case tool == "batch":
		return Call{}, errNestedBatch
	}
	return parseCall(tool, fields)
}

func splitCall(data []byte) (tool string, fields object, err error) {
	if fields, err = parseObject(data); err != nil {
		return "", nil, fmt.Errorf("a call %w", err)
	}
	if json.Unmarshal(takeOne(fields, "tool", "name"), &tool) != nil {
		return "", nil, errors.New(`"tool" must name the tool, as in {"tool":"click","ref":"ref_7"}`)
	}
	inner, err := parseObject(takeOne(fields, "arguments", "args", "input"))
	if err != nil {
		return "", nil, fmt.Errorf("the arguments %w", err)
	}
	maps.Copy(fields, inner)
	return strings.ToLower(strings.TrimSpace(tool)), fields, nil
}

// MarshalJSON writes the call in the form that UnmarshalJSON reads.
func (c Call) MarshalJSON() ([]byte, error) {
	head, _ := json.Marshal(struct { // it holds only strings
		Tool      string `json:"tool"`
		TabID     string `json:"tab_id,omitempty"`
		RequestID string `json:"request_id,omitempty"`
	}{c.Tool(), c.TabID, c.RequestID})
	body, err := json.Marshal(c.Input)
	if err != nil || len(body) <= len("null") {
		return head, err
	}
	return slices.Concat(head[:len(head)-1], []byte(","), body[1:]), nil
}

func takeOne(fields object, names ...string) json.RawMessage {
	for _, name := range names {
		if value, ok := fields[name]; ok {
			delete(fields, name)
			return value
		}
	}
	return nil
}

func parseObject(data []byte) (object, error) {
	if len(data) > maxCallBytes {
		return nil, fmt.Errorf("must not be over %d MiB", maxCallBytes>>20)
	}
	fields := object{}
	if data = bytes.TrimSpace(unquote(bytes.TrimSpace(data))); len(data) == 0 || string(data) == "null" {
		return fields, nil
	}
	if err := json.Unmarshal(data, &fields); err != nil {
		return nil, errors.New("must be one JSON object")
	}
	maps.DeleteFunc(fields, func(_ string, value json.RawMessage) bool { return string(value) == "null" })
	return fields, nil
}

// unquote returns the content of a JSON string, and any other value as it is.
func unquote(data []byte) []byte {
	var text string
	if len(data) > 0 && data[0] == '"' && json.Unmarshal(data, &text) == nil {
		return []byte(text)
	}
	return data
}

func parseCall(tool string, given object) (Call, error) {
	e, err := entryNamed(tool)
	if err != nil {
		return Call{}, err
	}
	var call Call
	for name, into := range map[string]*string{"tab_id": &call.TabID, "request_id": &call.RequestID} {
		if value := takeOne(given, name); value != nil {
			if *into, err = parseText(value); err != nil {
				return Call{}, fmt.Errorf("%s: %q %w", tool, name, err)
			}
		}
	}
	input := reflect.New(reflect.TypeOf(e.input)).Elem()
	if err := parseFields(given, input); err != nil {
		return Call{}, fmt.Errorf("%s: %w", tool, err)
	}
	call.Input = input.Interface().(Input)
	return call, call.check()
}

func (c Call) check() error {
	if entryOf(c.Input) == nil {
		return errors.New("the input must be a value such as agent.Click{}")
	}
	if len(c.RequestID) > policy.MaxIDLength {
		return fmt.Errorf(`%s: "request_id" is over %d bytes`, c.Tool(), policy.MaxIDLength)
	}
	if input, ok := c.Input.(checked); ok {
		if err := input.check(); err != nil {
			return fmt.Errorf("%s: %w", c.Tool(), err)
		}
	}
	return nil
}

func parseFields(given object, into reflect.Value) error {
	fields := fieldsOf(into.Type())
	for _, name := range slices.Sorted(maps.Keys(given)) {
		if !slices.ContainsFunc(fields, func(f field) bool { return f.name == name }) {
			var names []string
			for _, f := range fields {
				if !f.unlisted {
					names = append(names, f.name)
				}
			}
			return fmt.Errorf("there is no field %.40q; the fields are %s", name, strings.Join(names, ", "))
		}
	}
	for _, f := range fields {
		value, ok := given[f.name]
		// Some models fill in every field, with "" for those that they do not mean.
		if !ok || string(value) == `""` && !f.required {
			if f.required {
				return fmt.Errorf("%q is missing", f.name)
			}
			continue
		}
		target := into.FieldByIndex(f.index)
		if err := parseValue(value, target); err != nil {
			return fmt.Errorf("%q %w", f.name, err)
		}
		if len(f.enum) > 0 {
			if target.SetString(strings.ToLower(strings.TrimSpace(target.String()))); !slices.Contains(f.enum, target.String()) {
				return fmt.Errorf("%q must be one of %s", f.name, strings.Join(f.enum, ", "))
			}
		}
	}
	return nil
}

var refForm = regexp.MustCompile(`(?i)^\s*\[?@?(?:ref[_= -]?)*(\d{1,15})\]?\s*$`)

func parseValue(data []byte, into reflect.Value) error {
	switch target := into.Addr().Interface().(type) {
	case *browser.Ref:
		match := refForm.FindSubmatch(unquote(data))
		if match == nil {
			return errors.New(`must be a ref from read_page or find, such as "ref_7"`)
		}
		*target = browser.Ref("ref_" + string(match[1]))
	case *Modifiers:
		var keys []string
		err := parseValue(data, reflect.ValueOf(&keys).Elem())
		*target = Modifiers(strings.Join(keys, "+"))
		return err
	case *Body:
		*target = Body(unquote(data))
	case *Call:
		step, err := parseStep(data)
		if err != nil {
			return fmt.Errorf("is wrong: %w", err)
		}
		*target = step
	case *any:
		return parseAny(data, target)
	default:
		return parseKind(data, into)
	}
	return nil
}

func parseKind(data []byte, into reflect.Value) error {
	bare := bytes.TrimSpace(unquote(data))
	switch into.Kind() {
	case reflect.Pointer:
		into.Set(reflect.New(into.Type().Elem()))
		return parseValue(data, into.Elem())
	case reflect.String:
		text, err := parseText(data)
		into.SetString(text)
		return err
	case reflect.Bool:
		yes, err := strconv.ParseBool(string(bare))
		if err != nil {
			return errors.New("must be true or false")
		}
		into.SetBool(yes)
	case reflect.Int, reflect.Float64:
		n, err := strconv.ParseFloat(string(bare), 64)
		switch {
		case err != nil || !(n >= 0 && n <= 1e9):
			return errors.New("must be a number from 0 to a billion")
		case into.Kind() == reflect.Float64:
			into.SetFloat(n)
		case n != math.Trunc(n):
			return errors.New("must be a whole number")
		default:
			into.SetInt(int64(n))
		}
	case reflect.Slice:
		var items []json.RawMessage
		if json.Unmarshal(bare, &items) != nil || items == nil {
			items = []json.RawMessage{data}
		}
		into.Set(reflect.MakeSlice(into.Type(), len(items), len(items)))
		for i, item := range items {
			if err := parseValue(item, into.Index(i)); err != nil {
				return fmt.Errorf("item %d %w", i+1, err)
			}
		}
	default:
		decoder := json.NewDecoder(bytes.NewReader(bare))
		decoder.DisallowUnknownFields()
		if err := decoder.Decode(into.Addr().Interface()); err != nil {
			return fmt.Errorf("is not the object that it must be: %w", err)
		}
	}
	return nil
}

// parseText takes a number as it was written, so that 1.50 stays "1.50".
func parseText(data []byte) (string, error) {
	if data[0] == '{' || data[0] == '[' || string(data) == "null" {
		return "", errors.New("must be text")
	}
	return string(unquote(data)), nil
}

// parseAny gives a bool, a []string or a string.
func parseAny(data []byte, into *any) (err error) {
	switch data[0] {
	case 't', 'f':
		*into = data[0] == 't'
	case '[':
		var list []string
		err = parseKind(data, reflect.ValueOf(&list).Elem())
		*into = list
	default:
		if *into, err = parseText(data); err != nil {
			return errors.New("must be text, a list of options, true or false")
		}
	}
	return err
}

// count returns how many of the conditions hold.
func count(conditions ...bool) (n int) {
	for _, holds := range conditions {
		if holds {
			n++
		}
	}
	return n
}
