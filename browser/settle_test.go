package browser_test

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"testing"
	"time"

	"github.com/coder/websocket"

	"github.com/axdrive/axdrive/browser"
	"github.com/axdrive/axdrive/internal/chrometest"
	"github.com/axdrive/axdrive/waiting"
)

// actions gives a page a button that runs a script, and the means to take its time.
func actions(script string) string {
	return `<button>Go</button><p id=out></p><script>
		const done = () => out.textContent = "Finished", get = (ms, more = "") => fetch("/slow?for=" + ms + "ms" + more).then(r => r.text());
		const sleep = ms => new Promise(wake => setTimeout(wake, ms));
		document.querySelector("button").onclick = async () => {` + script + `}</script>`
}

func slowBody(w http.ResponseWriter, _ *http.Request) {
	w.Header().Set("Content-Type", "application/json")
	w.Header().Set("Content-Length", "2")
	_ = http.NewResponseController(w).Flush()
	time.Sleep(400 * time.Millisecond)
	_, _ = w.Write([]byte("{}"))
}

func TestAnActionWaitsForWhatItCaused(t *testing.T) {
	t.Parallel()
	for name, script := range map[string]string{
		"timers and requests in turn":             `await sleep(100); await get(200); await sleep(100); await get(100); done()`,
		"a timer from the first of two responses": `get(400); await get(50); await sleep(700); done()`,
		"a response to a page that is busy": `const block = ms => { for (const until = Date.now() + ms; Date.now() < until;); };
			await get(100); setTimeout(done, 600); block(200)`,
		"an unread response":    `await fetch("/slow?for=200ms&say=x"); await get(100); done()`,
		"a request by XHR":      `const x = new XMLHttpRequest; x.onload = () => setTimeout(done, 150); x.open("GET", "/slow?for=100ms"); x.send()`,
		"a short loop":          `for (let i = 0; i < 5; i++) await sleep(40); done()`,
		"a short interval":      `let n = 0; const id = setInterval(() => ++n == 4 && (clearInterval(id), done()), 50)`,
		"a few frames":          `for (let i = 0; i < 8; i++) await new Promise(requestAnimationFrame); done()`,
		"a scheduler's message": `const c = new MessageChannel; c.port1.onmessage = () => setTimeout(done, 200); c.port2.postMessage(1)`,
		"an animation":          `out.textContent = "…"; await out.animate({opacity: [0, 1]}, 400).finished; done()`,
		"a component's animation": `const root = out.attachShadow({mode: "open"}); out.title = "open"; root.innerHTML = "<p>…</p>";
			await root.firstChild.animate({opacity: [0, 1]}, 400).finished; root.innerHTML = "Finished"`,
		"an interval as a debounce":  `const id = setInterval(() => (clearInterval(id), done()), 300)`,
		"an idle callback":           `requestIdleCallback(() => setTimeout(done, 100))`,
		"a timer after a transition": `out.textContent = "…"; out.style.transition = "opacity .2s"; out.offsetTop; out.style.opacity = .5; out.ontransitionend = () => setTimeout(done, 150)`,
		"a slow body":                `await (await fetch("/body")).json(); done()`,
		"a new frame":                `document.body.append(Object.assign(document.createElement("iframe"), {src: "{{other}}/slow?for=200ms&say=Finished"}))`,
		"a late navigation":          `await sleep(100); location = "{{other}}/slow?for=300ms&say=Finished"`,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			visit(t, chrometest.Routes{"/": actions(script), "/body": http.HandlerFunc(slowBody)}).click("Go").says("Finished").omits("pending")
		})
	}
}

// slowEcho sends back each message but "quiet", after a moment.
func slowEcho(w http.ResponseWriter, r *http.Request) {
	socket, err := websocket.Accept(w, r, nil)
	if err != nil {
		return
	}
	defer func() { _ = socket.CloseNow() }()
	for {
		kind, message, err := socket.Read(r.Context())
		if err != nil {
			return
		}
		if string(message) != "quiet" {
			time.Sleep(150 * time.Millisecond)
			_ = socket.Write(r.Context(), kind, message)
		}
	}
}

func TestAnActionWaitsForAnAnswerOnASocket(t *testing.T) {
	t.Parallel()
	s := visit(t, chrometest.Routes{"/socket": slowEcho, "/": `<p id=out></p>
		<button onclick="socket.send('Finished')">Ask</button><button onclick="setTimeout(() => socket.send('Later'), 100)">Debounce</button>
		<button onclick="socket.send('quiet')">Tell</button>
		<script>const socket = new WebSocket("/socket"), opened = new Promise(done => socket.onopen = done)
			socket.onmessage = ({data}) => setTimeout(() => out.textContent = data, 100)</script>`})
	s.js("opened.then(() => true)")
	s.click("Ask").says("Finished")
	s.click("Debounce").says("Later")
	s.click("Tell").omits("pending")

	// A socket that has kept quiet holds up no further action.
	watch := waiting.BeginNavigation(s.Page())
	defer watch.End()
	s.js("socket.send('quiet')")
	pending, err := watch.Settle(s.ctx, &waiting.SettleOptions{Cap: 300 * time.Millisecond})
	must(t, err)
	told{t: t, text: fmt.Sprint(pending)}.omits("WebSocket")
}

func TestAnUnsettledActionIsCheckedButDoesNotWait(t *testing.T) {
	t.Parallel()
	s := show(t, actions(`seen.push("go"); await get(60000); done()`))
	s.ok(s.Click(browser.Unsettled(s.ctx), s.ref("Go"), nil)).omits("pending", "nothing changed")
	s.saw("go")
	s.fails(s.Fill(browser.Unsettled(s.ctx), s.ref("Go"), "x")).says("not a form field")
}

func TestARestlessPageDoesNotHoldUpAnAction(t *testing.T) {
	t.Parallel()
	s := show(t, actions(`await get(300, "&mine"); done(); setTimeout(() => {}, 20000)`)+`<p id=clock></p>
		<style>@keyframes spin{to{rotate:1turn}}</style><p style="animation:spin 1s infinite">*</p><script>
		(function tick() { clock.textContent = Date.now(); setTimeout(tick, 30) })();
		(function draw() { clock.dataset.n = Math.random(); requestAnimationFrame(draw) })();
		var polls = 0; setInterval(() => get(400, "&poll=" + polls++), 150)</script>`)
	// Only polls seen between actions teach the habit, and the load may have taken in the first few.
	chrometest.Until(t, s.Page(), "polls > "+s.js("polls + 3"))
	s.click("Go").says("Finished").omits("pending")
}

func TestAtTheCapTheOutcomeListsWhatIsPending(t *testing.T) {
	t.Parallel()
	show(t, actions(`out.textContent = "Saving"; get(60000, "&token=canary")`)).click("Go").says("Saving", "still pending: GET http", "/slow").omits("canary")
}

func TestTheOutcomeTellsWhatADiffCannot(t *testing.T) {
	t.Parallel()
	for script, want := range map[string]string{
		``:                                     "nothing changed",
		`event.target.dataset.state = "armed"`: `attribute "data-state" is now "armed"`,
		`out.role = "status"; done(); await sleep(200); out.textContent = ""`:                                                                               `message, now gone: "Finished"`,
		`const p = document.createElement("p"); p.style.position = "fixed"; p.textContent = "Saved"; document.body.append(p); await sleep(200); p.remove()`: `now gone: "Saved"`,
		`done(); await sleep(200); out.textContent = ""`:                                                                                                    `now gone: "Finished"`,
		`setTimeout(() => missing())`: `page error: "ReferenceError: missing is not defined"`,
		`open("/slow?say=popup")`:     "opened tab ",
		`Object.assign(document.createElement("input"), {type: "file"}).click()`: "asks for a file",
		`history.pushState(0, "", "/moved")`:                                     `/moved"`,
	} {
		told := show(t, actions(script)).click("Go").says(want)
		if script != "" {
			told.omits("nothing changed")
		}
	}
}

func TestABaselineReportsWhatHappenedBetweenCalls(t *testing.T) {
	t.Parallel()
	s := show(t, actions(``))
	var baseline browser.Baseline
	ctx, button := baseline.With(s.ctx), s.ref("Go")
	s.ok(s.Click(ctx, button, nil))
	s.js("done()")
	s.ok(s.Click(ctx, button, nil)).says("this call changed nothing", "Finished")
}

func TestADialogIsReportedAndLeftToTheCaller(t *testing.T) {
	t.Parallel()
	s := show(t, actions(`const name = prompt("Name?", "Cup"); if (confirm("Keep " + name + "?")) { await sleep(100); out.textContent = "Kept " + name }`))
	button := s.ref("Go")
	s.ok(s.Click(s.ctx, button, nil)).says(`prompt dialog "Name?" default="Cup" is open`)
	_, err := s.Snapshot(s.ctx, nil)
	if open, ok := errors.AsType[*browser.DialogError](err); !ok || open.Dialog != *s.Dialog() {
		t.Errorf("a read under a dialog gives %v", err)
	}
	s.ok(s.AnswerDialog(s.ctx, true, "Mug")).says(`confirm dialog "Keep Mug?"`)
	s.ok(s.AnswerDialog(s.ctx, true, "")).says("Kept Mug")
	s.fails(s.AnswerDialog(s.ctx, true, "")).is(browser.ErrNoDialog)

	s.js(`setTimeout(() => alert("Later"), 50)`)
	s.fails(s.Wait(s.ctx, browser.TextShown("never"))).says(`alert dialog "Later"`)
	s.ok(s.AnswerDialog(s.ctx, false, ""))

	s.OnDialog(func(browser.Dialog) (bool, string) { return true, "Jug" })
	s.ok(s.Click(s.ctx, button, nil)).says("was accepted", "Kept Jug")
}

func TestLeavingAPageThatAsksFirst(t *testing.T) {
	t.Parallel()
	s := show(t, actions(`onbeforeunload = e => e.preventDefault()`))
	s.click("Go")
	away := s.site.Other + "/slow?say=Elsewhere"
	s.ok(s.Navigate(s.ctx, away)).says("whether to leave")
	s.ok(s.AnswerDialog(s.ctx, false, "")).omits("Elsewhere\"\n")
	s.expect("location.pathname", "/")
	s.ok(s.Navigate(s.ctx, away)).says("whether to leave")
	s.ok(s.AnswerDialog(s.ctx, true, "")).says(`"Elsewhere"`)
}

func TestAFrozenPageFailsAloneAndTruthfully(t *testing.T) {
	t.Parallel()
	s := show(t, actions(`const x = new XMLHttpRequest; x.open("GET", "/slow?for=1h", false); x.send()`))
	other, err := s.Browser().Open(s.ctx, s.site.Other+"/slow?say=Fine")
	must(t, err)
	defer other.Close(s.ctx)
	button := s.ref("Go")
	soon, cancel := context.WithTimeout(s.ctx, 3*time.Second)
	defer cancel()
	s.fails(s.Click(soon, button, nil)).is(browser.ErrNotResponding).says("may have taken effect")
	snap, err := other.Snapshot(s.ctx, nil)
	must(t, err)
	told{t: t, text: snap.String()}.says("Fine")
}

func TestWaits(t *testing.T) {
	t.Parallel()
	s := show(t, `<p id=note>Loading</p><button id=send disabled>Send</button><p id=late hidden>Late</p><p id=answer></p>`)
	for _, c := range []struct {
		script    string
		condition browser.Condition
		after     string
	}{
		{`note.textContent = "All  READY"`, browser.TextShown("all ready"), `note.textContent != "Loading"`},
		{`note.hidden = true`, browser.TextGone("ready"), `note.hidden`},
		{`late.hidden = false`, browser.Visible(css("#late")), `!late.hidden`},
		{`late.hidden = true`, browser.Hidden(css("#late")), `late.hidden`},
		{`send.disabled = false`, browser.Enabled(s.ref("Send")), `!send.disabled`},
		{`send.remove()`, browser.Gone(s.ref("Send")), `!window.send`},
		{`location.hash = "step/2"`, browser.URLMatches("#step/*"), `location.hash != ""`},
		{`window.asked = fetch("/slow?api")`, browser.Responded("slow?api"), `!!window.asked`},
		{`window.n = 7`, browser.ScriptTrue("want => n === want", 7), `n == 7`},
		{`const id = setInterval(() => (answer.textContent += "x").length == 10 && clearInterval(id), 30)`, browser.Still(css("#answer"), 0), `answer.textContent.length == 10`},
	} {
		s.js("setTimeout(() => {" + c.script + "}, 100)")
		s.ok(s.Wait(s.ctx, c.condition))
		s.expect(c.after, "true")
	}
	s.ok(s.Wait(s.ctx, browser.NetworkIdle(&waiting.IdleOptions{Quiet: time.Millisecond})))

	soon, cancel := context.WithTimeout(s.ctx, time.Second)
	defer cancel()
	s.fails(s.Wait(soon, browser.Visible(css("#late")))).is(context.DeadlineExceeded).says("last seen: 1 matching, 0 visible")
}
