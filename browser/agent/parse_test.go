package agent_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"strings"
	"testing"

	"github.com/google/jsonschema-go/jsonschema"

	"github.com/axdrive/axdrive/browser"
	"github.com/axdrive/axdrive/browser/agent"
	"github.com/axdrive/axdrive/browser/policy"
	"github.com/axdrive/axdrive/internal/chrometest"
)

var ref7 = agent.Spot{Ref: "ref_7"}

var wellMeant = []struct {
	tool, arguments string
	want            agent.Input
}{
	{"click", `{"ref":7}`, agent.Click{Spot: ref7}},
	{"click", `{"ref":"7"}`, agent.Click{Spot: ref7}},
	{"click", `{"ref":"[ref_7]","x":null,"button":""}`, agent.Click{Spot: ref7}},
	{"click", `"{\"ref\":\"ref_7\"}"`, agent.Click{Spot: ref7}},
	{"click", `{"x":"10.5","y":0,"count":"2","button":"Right","modifiers":["ctrl","shift"]}`,
		agent.Click{Spot: agent.At(10.5, 0), Count: 2, Button: "right", Modifiers: "ctrl+shift"}},
	{"click", `{"target":{"role":"button"}}`, agent.Click{Spot: agent.Spot{Target: &browser.Query{Role: "button"}}}},
	{"read_page", ``, agent.ReadPage{}},
	{"read_page", `{"max_chars":1e7,"depth":3.0}`, agent.ReadPage{MaxChars: 10_000_000, Depth: 3}},
	{"form_input", `{"ref":7,"value":1.50}`, agent.FormInput{Ref: "ref_7", Value: "1.50"}},
	{"form_input", `{"ref":7,"value":""}`, agent.FormInput{Ref: "ref_7", Value: ""}},
	{"form_input", `{"ref":7,"value":"[1]"}`, agent.FormInput{Ref: "ref_7", Value: "[1]"}},
	{"form_input", `{"ref":7,"value":false}`, agent.FormInput{Ref: "ref_7", Value: false}},
	{"form_input", `{"ref":7,"value":["a",2]}`, agent.FormInput{Ref: "ref_7", Value: []string{"a", "2"}}},
	{"screenshot", `{"region":"[1,2,3,4]","marks":"true"}`, agent.Screenshot{Region: []float64{1, 2, 3, 4}, Marks: true}},
	{"type", `{"text":493817}`, agent.Type{Text: "493817"}},
	{"batch", `{"steps":[{"tool":"hover","ref":7},{"name":"key","input":{"text":"Tab","tab_id":1234}}]}`,
		agent.Batch{Steps: []agent.Call{{Input: agent.Hover{Spot: ref7}}, {Input: agent.Key{Text: "Tab"}, TabID: "1234"}}}},
}

func TestArgumentsAsModelsSendThem(t *testing.T) {
	for _, c := range wellMeant {
		if got, err := agent.Parse(c.tool, []byte(c.arguments)); err != nil || !reflect.DeepEqual(got.Input, c.want) {
			t.Errorf("%s %s = %+v, %v; want %+v", c.tool, c.arguments, got.Input, err, c.want)
		}
	}
}

func TestBadArgumentsNameTheFieldAndNotTheValue(t *testing.T) {
	for _, c := range [][3]string{
		{"clik", `{}`, "navigate, read_page"},
		{"mouse_down", `{}`, "no tool"},
		{"click", `[]`, "one JSON object"},
		{"click", `{}`, `"ref"`},
		{"click", `{"ref":"canary"}`, `"ref"`},
		{"click", `{"x":1}`, `"y"`},
		{"click", `{"x":"NaN","y":1}`, `"x"`},
		{"click", `{"ref":1,"x":5,"y":5}`, "not both"},
		{"click", `{"ref":1,"count":1.5}`, `"count"`},
		{"click", `{"ref":1,"count":99}`, `"count"`},
		{"click", `{"ref":1,"button":"canary"}`, `"button"`},
		{"click", `{"ref":1,"modifiers":"canary"}`, `"modifiers"`},
		{"click", `{"ref":1,"selektor":"canary"}`, `"selektor"`},
		{"click", `{"target":{"rolle":"canary"}}`, `"target"`},
		{"click", `{"target":{}}`, `"target"`},
		{"drag", `{"ref":1}`, `"to_ref"`},
		{"form_input", `{"ref":1}`, `"value"`},
		{"form_input", `{"value":"canary"}`, `"ref"`},
		{"form_input", `{"ref":1,"value":{"a":"canary"}}`, `"value"`},
		{"key", `{"text":"canary"}`, `"text"`},
		{"find", `{}`, `"query"`},
		{"read_page", `{"depth":-1}`, `"depth"`},
		{"navigate", `{"url":""}`, `"url"`},
		{"screenshot", `{"region":[5,5,1,1]}`, `"region"`},
		{"scroll", `{}`, `"direction"`},
		{"wait", `{"text":"a","url":"b"}`, "at most one"},
		{"wait", `{"seconds":9999}`, `"seconds"`},
		{"dialog", `{}`, `"accept"`},
		{"batch", `{"steps":[]}`, `"steps"`},
		{"batch", `{"steps":[{"tool":"read_page"},{"tool":"click"}]}`, "item 2"},
		{"batch", `{"steps":[{"tool":"batch","steps":[{"tool":"read_page"}]}]}`, "cannot hold a batch"},
	} {
		_, err := agent.Parse(c[0], []byte(c[1]))
		if !errors.Is(err, agent.ErrBadCall) || !strings.Contains(err.Error(), c[2]) || strings.Contains(err.Error(), "canary") {
			t.Errorf("%s %s: %v; want it to name %s", c[0], c[1], err, c[2])
		}
	}
}

func TestLimitsAreCheckedBeforeAnythingRuns(t *testing.T) {
	for _, c := range []struct {
		tool, arguments, unit string
		most                  int
	}{
		{"type", `{"text":"%s"}`, "é", 10_000},
		{"form_input", `{"ref":1,"value":"%s"}`, "é", 1_000_000},
		{"key", `{"text":"%s"}`, "a ", 1000},
		{"click", `{"ref":1,"request_id":"%s"}`, "x", 256},
		{"drag", `{"ref":1,"to_ref":2,"via":[%s]}`, "[1,1],", 500},
		{"file_upload", `{"paths":[%s]}`, `"a",`, 100},
		{"batch", `{"steps":[%s]}`, `{"tool":"read_page"},`, 100},
	} {
		parse := func(n int) error {
			_, err := agent.Parse(c.tool, fmt.Appendf(nil, c.arguments, strings.TrimSuffix(strings.Repeat(c.unit, n), ",")))
			return err
		}
		if err := parse(c.most); err != nil {
			t.Errorf("%s at its limit: %v", c.tool, err)
		}
		if err := parse(c.most + 1); !errors.Is(err, agent.ErrBadCall) || !strings.Contains(err.Error(), fmt.Sprint(c.most)) {
			t.Errorf("%s past its limit of %d: %v", c.tool, c.most, err)
		}
	}
}

// Each level would decode all that it holds again, and add to the error.
func TestABatchInABatchIsNotRead(t *testing.T) {
	const depth = 1000
	nested := `{"steps":[` + strings.Repeat(`{"tool":"batch","steps":[`, depth) + `{"tool":"read_page"}` + strings.Repeat(`]}`, depth+1)
	if _, err := agent.Parse("batch", []byte(nested)); err == nil || strings.Count(err.Error(), "item") != 1 {
		t.Errorf("got %.300v", err)
	}
}

// Whatever parses is written back as JSON that means the same, which request ids rely on.
func FuzzParse(f *testing.F) {
	for _, c := range wellMeant {
		f.Add(c.tool, c.arguments)
	}
	f.Fuzz(func(t *testing.T, tool, arguments string) {
		call, err := agent.Parse(tool, []byte(arguments))
		if err != nil {
			return
		}
		first, err := json.Marshal(call)
		chrometest.Must(t, err)
		var again agent.Call
		chrometest.Must(t, json.Unmarshal(first, &again))
		if second, _ := json.Marshal(again); string(first) != string(second) {
			t.Errorf("%s came back as %s", first, second)
		}
	})
}

func TestToolList(t *testing.T) {
	list := func(config policy.Config) (names []string, size int) {
		p, err := policy.New(config)
		chrometest.Must(t, err)
		for _, tool := range agent.NewLazy(p, nil, nil).Tools() {
			var schema jsonschema.Schema
			chrometest.Must(t, json.Unmarshal(tool.Schema, &schema))
			_, err := schema.Resolve(nil)
			chrometest.Must(t, err)
			names, size = append(names, tool.Name), size+len(tool.Name)+len(tool.Description)+len(tool.Schema)
		}
		return names, size
	}
	const always = "navigate read_page find click form_input type key screenshot hover drag scroll get_page_text wait tabs dialog read_console read_network batch"
	names, size := list(policy.Config{})
	if got := strings.Join(names, " "); got != always {
		t.Errorf("the default tools are %s", got)
	}
	if size > 7500 {
		t.Errorf("the list has grown to %d bytes, and a model pays for it on every turn", size)
	}
	names, _ = list(policy.Config{AllowJS: true, UploadDir: t.TempDir(), AllowFetch: []string{"https://shop.test"}})
	if got := strings.Join(names, " "); got != always+" file_upload fetch javascript_exec" {
		t.Errorf("all the tools are %s", got)
	}
}
