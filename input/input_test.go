package input_test

import (
	"context"
	"errors"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/axdrive/axdrive/input"
	"github.com/axdrive/axdrive/internal/chrometest"
)

func TestMain(m *testing.M) { chrometest.Main(m) }

var must = chrometest.Must

func keys(t *testing.T, text string) []input.Chord {
	chords, err := input.ParseKeys(text)
	must(t, err)
	return chords
}

func expect(t *testing.T, got, want string) {
	t.Helper()
	if got != want {
		t.Errorf("got  %q\nwant %q", got, want)
	}
}

func TestClicksAreTrustedAndComplete(t *testing.T) {
	ctx, p := chrometest.Context(t), chrometest.Page(t, `<script>
		for (const type of ["mousemove", "mousedown", "mouseup", "click", "dblclick", "contextmenu"])
			addEventListener(type, e => { e.preventDefault(); e.isTrusted && seen.push(type + e.button + (e.shiftKey ? "S" : "") + "@" + e.x) })</script>`)
	must(t, input.Click(ctx, p, input.Point{X: 30, Y: 9}, &input.ClickOptions{Count: 2, Modifiers: input.Shift}))
	expect(t, chrometest.Eval(t, p, "seen.splice(0).join(' ')"),
		"mousemove0S@30 mousedown0S@30 mouseup0S@30 click0S@30 mousedown0S@30 mouseup0S@30 click0S@30 dblclick0S@30")
	must(t, input.Click(ctx, p, input.Point{X: 50, Y: 9}, &input.ClickOptions{Button: input.Right}))
	expect(t, chrometest.Eval(t, p, "seen.includes('contextmenu2@50')"), "true")
	if err := input.Click(ctx, p, input.Point{}, &input.ClickOptions{Button: "thumb"}); err == nil {
		t.Error("an unknown button was accepted")
	}
}

func TestAnyTextIsTypedAsItIs(t *testing.T) {
	ctx, p := chrometest.Context(t), chrometest.Page(t, `<textarea id=a onkeydown="seen.push(event.key)"></textarea><script>a.focus()</script>`)
	must(t, input.Type(ctx, p, "Hi ą!\r\n"))
	expect(t, chrometest.Eval(t, p, "seen.join('|') + a.value"), "H|i| |!|EnterHi ą!\n")

	alphabet, random := []rune("aZ9 ~\"\\<\nąĉ你م😀\u0301"), rand.New(rand.NewPCG(1, 2))
	for range 5 {
		var text strings.Builder
		for range 40 {
			text.WriteRune(alphabet[random.IntN(len(alphabet))])
		}
		chrometest.Eval(t, p, `a.value = ""`)
		must(t, input.Type(ctx, p, text.String()))
		expect(t, chrometest.Eval(t, p, "a.value"), text.String())
	}
}

func TestEditingShortcutsWorkWithControlAndMeta(t *testing.T) {
	ctx, p := chrometest.Context(t), chrometest.Page(t, `<input id=a value=one><script>a.focus()</script>`)
	for _, step := range [][2]string{
		{"ctrl+a shift+x", "X"}, {"cmd+a y z", "yz"}, {"cmd+a cmd+c End cmd+v", "yzyz"}, {"ctrl+v", "yzyzyz"}, {"cmd+z", "yzyz"},
		{"cmd+Left shift+1", "!yzyz"}, {"End Backspace", "!yzy"},
	} {
		must(t, input.Press(ctx, p, keys(t, step[0])...))
		expect(t, chrometest.Eval(t, p, "a.value"), step[1])
	}
}

func TestACancelledHoldLetsGo(t *testing.T) {
	p := chrometest.Page(t, `<script>onkeydown = onkeyup = e => seen.push(e.type + e.key + (e.repeat ? "*" : ""))</script>`)
	ctx, cancel := context.WithCancel(chrometest.Context(t))
	held := make(chan error)
	go func() { held <- input.Hold(ctx, p, keys(t, "shift+Down")[0], time.Minute) }()
	chrometest.Until(t, p, `seen.includes("keydownArrowDown*")`)
	cancel()
	if err := <-held; !errors.Is(err, context.Canceled) {
		t.Error(err)
	}
	chrometest.Until(t, p, `seen.slice(-2).join() === "keyupArrowDown,keyupShift"`)
}

func TestAnAbortedPressMakesNoClickAndNoDrop(t *testing.T) {
	ctx, p := chrometest.Context(t), chrometest.Page(t, `<div draggable=true style="height:50px">drag</div><script>
		for (const type of ["mouseup", "click", "dragend", "drop"]) addEventListener(type, e => (type != "click" || e.target != document.documentElement) && seen.push(type))
		ondragover = e => e.preventDefault()</script>`)
	must(t, input.Down(ctx, p, input.Point{X: 20, Y: 20}, nil))
	input.Abort(p)
	chrometest.Until(t, p, "seen.length")
	must(t, input.Down(ctx, p, input.Point{X: 20, Y: 20}, nil))
	must(t, input.Move(ctx, p, input.Point{X: 200, Y: 200}))
	input.Abort(p)
	chrometest.Until(t, p, "seen.length > 1")
	expect(t, chrometest.Eval(t, p, "seen.splice(0).join()"), "mouseup,dragend")

	must(t, input.Drag(ctx, p, []input.Point{{X: 20, Y: 20}, {X: 200, Y: 200}}, nil))
	chrometest.Until(t, p, `seen.join() === "drop,dragend"`)
}

func TestARefusedCallSendsNothing(t *testing.T) {
	ctx, p := chrometest.Context(t), chrometest.Page(t, `<input id=a><script>a.focus()
		for (const type of ["keydown", "input", "mousemove", "mousedown", "wheel"]) addEventListener(type, () => seen.push(type))</script>`)
	ended, cancel := context.WithCancel(ctx)
	cancel()
	at, key := input.Point{X: 20, Y: 20}, keys(t, "a")
	for want, err := range map[string]error{
		"canceled":           input.Hold(ended, p, key[0], time.Second),
		"at most 1m0s":       input.Hold(ctx, p, key[0], input.MaxHold+1),
		"limit of 1000":      input.Press(ctx, p, slices.Repeat(key, input.MaxPresses+1)...),
		"limit is 10000":     input.Type(ctx, p, strings.Repeat("é", input.MaxTyped+1)),
		"limit is 1000000":   input.InsertText(ctx, p, strings.Repeat("é", input.MaxInserted+1)),
		"1 to 10":            input.Click(ctx, p, at, &input.ClickOptions{Count: input.MaxClicks + 1}),
		"2 to 500":           input.Drag(ctx, p, make([]input.Point, input.MaxPath+1), nil),
		"(NaN, 0) is not a":  input.Wheel(ctx, p, at, input.Point{X: math.NaN()}, 0),
		"(0, +Inf) is not a": input.Drag(ctx, p, []input.Point{at, {Y: math.Inf(1)}}, nil),
	} {
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
	must(t, input.Press(ctx, p, keys(t, "Escape")...)) // it arrives after anything that was sent
	expect(t, chrometest.Eval(t, p, "seen.join()"), "keydown")
}
