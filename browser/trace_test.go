package browser_test

import (
	"context"
	"encoding/json"
	"fmt"
	"strings"
	"testing"
	"time"

	cdpinput "github.com/chromedp/cdproto/input"

	"github.com/axdrive/axdrive/browser"
	"github.com/axdrive/axdrive/cdp"
	"github.com/axdrive/axdrive/internal/chrometest"
)

// traceClick returns all that the trace, the outcome and the logs say of a click.
func (s story) traceClick(text string, opts *browser.TraceOptions) (*browser.Trace, told) {
	s.Helper()
	var outcome told
	trace, err := s.Trace(s.ctx, opts, func(context.Context) error { outcome = s.click(text); return nil })
	must(s.T, err)
	marshalled, err := json.Marshal(trace)
	must(s.T, err)
	return trace, told{t: s.T, text: fmt.Sprint(string(marshalled), trace, outcome.text, s.Console(time.Time{}), s.Requests(time.Time{}))}
}

// personTypes types into a field past the Tab, as a person would.
func (s story) personTypes(id, text string) {
	s.Helper()
	_, err := s.Trace(s.ctx, nil, func(context.Context) error { return nil }) // the page is listening by its end
	must(s.T, err)
	s.js(id + ".focus()")
	_, err = cdp.Call(s.ctx, s.Page().Session, cdpinput.InsertText, cdpinput.InsertTextParams{Text: text})
	must(s.T, err)
}

func TestTrace(t *testing.T) {
	s := visit(t, chrometest.Routes{
		"/": `<script>console.log("earlier"); fetch("/early")
			async function order() {
				const r = await fetch("/go?keep&to=/api&token=canary-url", {method: "POST", headers: {Authorization: "Bearer canary-head"}, body: '{"item":"mug","cvv":"canary-body"}'})
				console.warn("got", await r.json(), "Bearer canary-12345", {note: "x".repeat(45) + "known-canary-secret" + "y".repeat(99)})
				await (await fetch("/long")).text()
				console.log("z".repeat(3990) + "known-canary-secret")
				confirm("Sure?")
				throw new Error("out of stock")
			}</script><button onclick="order()">Order</button>`,
		"/go":   redirectAsAsked,
		"/api":  answer(201, `{"total":12,"session_token":"canary-reply"}`, "Content-Type", "application/json"),
		"/long": answer(200, strings.Repeat("long ", 1000), "Content-Type", "text/plain"),
	})
	s.Browser().AddSecrets("known-canary-secret")
	s.OnDialog(func(browser.Dialog) (bool, string) { return true, "" })
	trace, all := s.traceClick("Order", &browser.TraceOptions{RequestBodies: true, Headers: true, MaxBody: 200})
	all.omits("canary", "known")
	told{t: t, text: trace.String()}.omits("earl").
		says(" 307", `/api" 201 application/json`, `\"total\":12`, "mug", "authorization", "cut at 200", `warning "got`, `exception "Error: out of stock`, `"Sure?" was accepted`)

	trace, _ = s.traceClick("Order", nil)
	told{t: t, text: trace.String()}.says("total").omits("mug", "authorization")
	for _, r := range trace.Requests {
		if r.Status == 201 {
			again, err := s.Request(s.ctx, r.ID, 0)
			must(t, err)
			told{t: t, text: again.String()}.says("total").omits("canary")
		}
	}
}

func TestWhatThePersonTypesStaysOutOfTheLogs(t *testing.T) {
	const page = `<form method=post action=/echo enctype=text/plain><input type=password id=word name=w><button onclick="console.log(word.value)">Submit</button></form>
		<button onclick="const v = word.value; word.value = ''; console.log('sending', v, {v}); fetch('/echo?q=' + encodeURIComponent(v), {method: 'POST', body: new URLSearchParams({v})}).then(r => r.text()); throw Error('bad ' + v)">Send</button>`
	s := visit(t, chrometest.Routes{"/": page, "/echo": echoRequest})
	s.personTypes("word", `canary "one" & é`)
	_, all := s.traceClick("Send", &browser.TraceOptions{RequestBodies: true})
	all.omits("canary").says("sending [value redacted]", "bad [value redacted]", "POST|||v=[value redacted]")

	s.personTypes("word", "canary-two")
	trace, _ := s.traceClick("Submit", &browser.TraceOptions{RequestBodies: true})
	told{t: t, text: fmt.Sprint(trace, s.Console(time.Time{}))}.omits("canary").says("POST")
}

func TestWhatThePersonTypesStaysOutOfDialogs(t *testing.T) {
	const page = `<input type=password id=word><button onclick="prompt('Use ' + word.value + '?', word.value)">Ask</button>
		<button onclick="alert('Sending ' + word.value); location = '/next'">Send</button><button onclick="confirm('Delete the order?')">Delete</button>`
	s := visit(t, chrometest.Routes{"/": page, "/next": `<input type=password id=pin><button onclick="confirm('Sure, ' + pin.value + '?')">Pay</button>`})
	s.personTypes("word", "canary-one")
	s.click("Delete").says(`"Delete the order?" is open`)
	s.ok(s.AnswerDialog(s.ctx, false, ""))
	s.click("Ask").says("prompt dialog", "withheld").omits("canary")
	_, err := s.Snapshot(s.ctx, nil)
	told{t: t, text: fmt.Sprint(err, *s.Dialog())}.says("withheld").omits("canary")
	s.ok(s.AnswerDialog(s.ctx, false, "")).says(`"Use [value redacted]?" default="[value redacted]" was dismissed`)

	s.personTypes("word", "-canary-two")
	s.OnDialog(func(d browser.Dialog) (bool, string) {
		told{t: t, text: d.String()}.says("withheld").omits("two")
		return true, ""
	})
	s.click("Ask").says(`"Use [value redacted]?"`, "was accepted").omits("two")
	s.OnDialog(nil)

	s.personTypes("word", "-canary-three")
	s.click("Send").omits("three")
	s.ok(s.AnswerDialog(s.ctx, true, "")).says("Pay").omits("three")

	// What we type is known, so nothing need be withheld.
	_, err = s.Trace(s.ctx, nil, func(context.Context) error { return nil }) // the page is listening by its end
	must(t, err)
	s.ok(s.Fill(s.ctx, css("#pin"), "known-pin"))
	s.click("Pay").says(`"Sure, [value redacted]?" is open`)
}

func TestWhatThePersonTypesStaysOutOfTheAddress(t *testing.T) {
	const page = `<form action=/next><input name=user value=someone><input type=password id=word name=w><button>Submit</button></form>
		<button onclick="history.pushState(null, '', '/next/' + encodeURIComponent(word.value))">Push</button>
		<button onclick="const v = word.value; word.value = ''; location = other + '/next#' + v">Leave</button>
		<button onclick="document.forms[0].target = '_blank'; document.forms[0].submit()">Aside</button>
		<button onclick="window.open('/next?w=' + word.value.replace('+', '%2B'))">Pop</button>`
	for _, button := range []string{"Submit", "Push", "Leave", "Aside", "Pop"} {
		t.Run(button, func(t *testing.T) {
			site := chrometest.Serve(t, chrometest.Routes{"/": page, "/next": `<h1>Next</h1>`})
			s := visitWith(t, connect(t, nil), site)
			s.js(fmt.Sprintf("other = %q", site.Other))
			s.personTypes("word", "next")
			s.personTypes("word", `-canary "o'ne" & {é}+`)
			outcome := s.click(button)
			info, err := s.Info(s.ctx)
			must(t, err)
			told{t: t, text: fmt.Sprint(outcome.text, s.URL(), info)}.omits("canary").says("[value redacted]")
			if button == "Push" { // it logs nothing, so the password's start is never taken for a secret
				outcome.says("/next/[value redacted]")
			}
		})
	}
}

func TestACorrectedSecretStaysOutOfTheAddress(t *testing.T) {
	s := show(t, `<input type=password id=word><button onclick="const v = word.value; word.value = ''; history.pushState(null, '', '/at/' + v)">Push</button>`)
	s.personTypes("word", "canary-word")
	s.personTypes("word", "x")
	s.js(`document.execCommand("delete")`)
	s.click("Push").says("/at/[value redacted]").omits("canary")
}

func TestASecretThatArrivesDuringAnActionStaysOutOfDialogs(t *testing.T) {
	const page = `<script>function suggest() { word.value = "canary-word"; word.dispatchEvent(new Event("input")) }</script>
		<input type=password id=word><input id=user oninput="suggest()"><button onclick="suggest()">Suggest</button>
		<button onclick="confirm('Use ' + word.value + '?')">Ask</button>`
	for name, act := range map[string]func(story){
		"click": func(s story) { s.click("Suggest") },
		"fill":  func(s story) { s.ok(s.Fill(s.ctx, css("#user"), "someone")) },
	} {
		t.Run(name, func(t *testing.T) {
			s := show(t, page)
			s.personTypes("user", "")
			act(s)
			s.click("Ask").says("withheld").omits("canary")
		})
	}
}

func TestOldExceptionsAreNotAnActions(t *testing.T) {
	p := chrometest.Page(t, `<button>Quiet</button><script>throw Error("long ago")</script>`)
	ctx := chrometest.Context(t)
	tab, err := connect(t, nil).Attach(ctx, string(p.ID()))
	must(t, err)
	s := story{T: t, Tab: tab, ctx: ctx}
	s.click("Quiet").omits("long ago")
	told{t: t, text: fmt.Sprint(s.Console(time.Time{}))}.says("long ago")
}

func TestLogsAreBounded(t *testing.T) {
	s := show(t, "")
	s.js(`for (let i = 0; i < 1200; i++) console.log("line", i)
		for (let i = 0; i < 1050; i++) new Image().src = "unknown:" + i`)
	chrometest.Eventually(t, "the last request", func() bool { all := s.Requests(time.Time{}); return len(all) > 0 && all[len(all)-1].ID >= 1050 })
	lines, requests := s.Console(time.Time{}), s.Requests(time.Time{})
	if len(lines) != 1000 || lines[999].Text != "line 1199" || len(requests) != 1000 {
		t.Errorf("%d lines and %d requests", len(lines), len(requests))
	}
}
