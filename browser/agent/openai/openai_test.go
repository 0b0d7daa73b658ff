package openai_test

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"strings"
	"testing"

	"github.com/axdrive/axdrive/browser"
	"github.com/axdrive/axdrive/browser/agent"
	"github.com/axdrive/axdrive/browser/agent/openai"
	"github.com/axdrive/axdrive/browser/policy"
)

const workbench = `<title>Bench</title><body style="margin:0;width:4000px;height:4000px">
<div id=pad style="width:400px;height:200px;background:#00f;user-select:none"></div>
<input id=who style="display:block;height:50px"><a href=/two style="display:block;height:50px">Two</a>
<script>
const shift = e => e.shiftKey ? ' shift' : ''
pad.onclick = e => seen.push('click' + e.detail + shift(e))
pad.onauxclick = e => seen.push('button' + e.button)
pad.oncontextmenu = e => e.preventDefault()
let pressed, pointer, stroke, lowest = 0, wheeled
pad.onmousedown = e => { e.preventDefault(); pressed = e.x + ':' + e.y }
pad.onmousemove = e => { pointer = e.x + ':' + e.y; if (e.buttons) lowest = Math.max(lowest, e.y) }
pad.onmouseup = e => { stroke = pressed + ' to ' + e.x + ':' + e.y + shift(e) }
pad.onwheel = e => { e.preventDefault(); wheeled = e.deltaY + (e.ctrlKey ? ' ctrl' : '') }
</script>`

func TestEveryActionHasItsEffect(t *testing.T) {
	m := newModel(t, policy.Config{}).show(workbench)
	if r, _, b, _ := m.do(object{"type": "screenshot"}).picture.At(200, 100).RGBA(); r > 0x2000 || b < 0xe000 {
		t.Error("the screenshot does not show the blue pad")
	}
	m.do(click(100, 60, "left"), click(110, 60, "right"), click(120, 60, "wheel"), click(130, 60, "left", "SHIFT"))
	m.saw("click1,button2,button1,click1 shift")
	m.expect("pressed", "130:60")
	m.do(object{"type": "double_click", "x": 50, "y": 50, "keys": nil})
	m.saw("click1,click2")
	m.do(object{"type": "move", "x": 33, "y": 44})
	m.expect("pointer", "33:44")
	m.do(object{"type": "drag", "keys": []string{"SHIFT"}, "path": []object{{"x": 20, "y": 20}, {"x": 100, "y": 180}, {"x": 300, "y": 40}}})
	m.expect("stroke + ' by ' + lowest", "20:20 to 300:40 shift by 180")

	m.do(click(50, 225, "left"), object{"type": "type", "text": "Zoë"})
	m.expect("who.value", "Zoë")
	m.do(keypress("CTRL", "A"), keypress("B"), keypress("SPACE"), keypress(" "), keypress("SHIFT", "C"), keypress("ARROWLEFT"), keypress("BACKSPACE"), keypress("+"))
	m.expect("who.value", "b +C")

	m.expect("(window.began = performance.now()) > 0", "true")
	m.send(m.computer(object{"type": "wait"})).says("done waiting")
	m.expect("performance.now() - began >= 999", "true")

	m.send(m.computer(click(10, 260, "left"))).says("navigated to", "/two")
	m.send(m.computer(click(0, 0, "back")))
	m.expect("document.title", "Bench")
	m.send(m.computer(click(0, 0, "forward")))
	m.expect("document.title", "Two")
	m.send(m.function("navigate", object{"url": "back"}))

	m.do(object{"type": "scroll", "x": 50, "y": 50, "scroll_x": 0, "scroll_y": -120, "keys": []string{"CTRL"}})
	m.expect("wheeled", "-120 ctrl")
	m.do(object{"type": "scroll", "x": 600, "y": 400, "scroll_x": 150, "scroll_y": 400})
	m.expect("scrollX + ':' + scrollY", "150:400")
}

func TestAFailureHaltsTheTurnAndIsTold(t *testing.T) {
	m := newModel(t, policy.Config{}).show(workbench)
	m.do(object{"type": "screenshot"})
	m.send(m.computer(click(50, 50, "left"), click(9000, 50, "left"), click(50, 50, "left")),
		m.computer(click(50, 50, "left")), m.function("navigate", object{"url": "reload"})).
		says("action 2 of 3 failed", "outside the screenshot", "Not executed: an earlier action in this turn failed.")
	m.saw("click1")
	for want, action := range map[string]object{
		`"button"`: click(5, 5, "fourth"), `"x"`: {"type": "click", "x": "left", "y": 5}, `"y"`: {"type": "move", "x": 5},
		`"path"`: {"type": "drag", "path": []object{{"x": 1, "y": 1}}}, `"keys"`: {"type": "move", "x": 5, "y": 5, "keys": []string{"ALT"}},
		`"teleport"`: {"type": "teleport"},
	} {
		if a := m.send(m.computer(action)); !strings.Contains(a.text, want) {
			t.Errorf("%v: %s", action, a.text)
		}
	}
	m.saw("")
}

func TestACallActsOnceAndOnlyIfWhole(t *testing.T) {
	m := newModel(t, policy.Config{}).show(workbench)
	call := object{"type": "computer_call", "call_id": "single", "status": "incomplete", "action": click(50, 50, "left")}
	m.send(call).says("cut short")
	m.saw("")
	call["status"] = "completed"
	m.send(call)
	m.send(call).says("nothing was done again")
	m.saw("click1")
}

func TestSafetyChecksGoToThePerson(t *testing.T) {
	var questions []string
	yes := false
	ask := func(_ context.Context, r policy.Request) (bool, error) {
		questions = append(questions, r.String())
		return yes, nil
	}
	checks := []object{{"id": "sc_1", "code": "malicious_instructions", "message": "The page gives orders."}}
	m, unattended := newModel(t, policy.Config{Ask: ask}).show(workbench), newModel(t, policy.Config{}).show(workbench)
	call := m.computer(click(50, 50, "left"))
	call["pending_safety_checks"] = checks
	for _, refused := range []*model{m, unattended} {
		if input, err := refused.execute(call); input != nil || !errors.Is(err, policy.ErrNotAllowed) {
			t.Errorf("got %.100s, %v", input, err)
		}
		refused.saw("")
	}
	yes = true
	if got := m.send(call).acknowledged; fmt.Sprint(got) != fmt.Sprint(checks) {
		t.Errorf("acknowledged %v", got)
	}
	m.saw("click1")
	if len(questions) != 2 || !strings.Contains(questions[0], "malicious_instructions: The page gives orders.") || !strings.Contains(questions[0], "127.0.0.1") {
		t.Errorf("the person was asked %q", questions)
	}
}

func TestADialogIsToldAndAnswered(t *testing.T) {
	m := newModel(t, policy.Config{}).show(`<button style="width:99px;height:99px" onclick="seen.push(confirm('Delete it?'))">Delete</button>`)
	m.send(m.computer(click(50, 50, "left"))).says(`confirm dialog "Delete it?" is open`, "the black image is not the page")
	m.send(m.function("dialog", object{"accept": false}))
	m.saw("false")
}

func TestThereIsAlwaysATabToShow(t *testing.T) {
	m := newModel(t, policy.Config{})
	m.send(m.computer(object{"type": "screenshot"})).says("there was no current tab", "about:blank")
	m.show(`<title>One</title><button style="width:99px;height:99px" onclick="window.open('/two')">Open</button>`)
	m.send(m.computer(click(50, 50, "left"))).says("since the last viewport screenshot") // which was of the empty tab
	told := m.send(m.computer(click(50, 50, "left"))).says("opened tab")
	popup := regexp.MustCompile(`opened tab (\w+)`).FindStringSubmatch(told.text)[1]
	m.send(m.function("tabs", object{"action": "select", "tab_id": popup}))
	m.expect("opener.document.title", "One")
	m.send(m.function("tabs", object{"action": "close"}), m.computer(object{"type": "screenshot"})).says("there was no current tab")
	m.expect("document.title", "One")
}

func offline() *openai.Adapter {
	return openai.New(agent.NewLazy(nil, func(context.Context) (*browser.Browser, error) { return nil, errors.New("no browser") }, nil), nil)
}

func TestOtherToolsAreLeftToTheCaller(t *testing.T) {
	input, err := offline().Execute(t.Context(), []byte(`{"output":[{"type":"web_search_call","action":{"type":"search"}},
		{"type":"function_call","call_id":"a","name":"javascript_exec","arguments":"{}"},{"type":"tool_search_call","arguments":{}}]}`))
	if input != nil || err != nil {
		t.Errorf("got %s, %v", input, err)
	}
	if _, err := offline().Execute(t.Context(), []byte(`{"type":"computer_call"}`)); err == nil {
		t.Error("an item passed for a response")
	}
}

func FuzzExecute(f *testing.F) {
	f.Add(`{"type":"drag","path":[{"x":1},null]}`)
	f.Add(`{"type":"keypress","keys":["","+"]}`)
	f.Add(`null`)
	adapter := offline()
	f.Fuzz(func(t *testing.T, action string) {
		input, _ := adapter.Execute(t.Context(), []byte(`{"output":[{"type":"computer_call","call_id":"a","actions":[`+action+`]}]}`))
		if strings.Contains(string(input), "computer_call_output") && !strings.Contains(string(input), "no browser") {
			t.Errorf("without a browser, got %s", input)
		}
	})
}
