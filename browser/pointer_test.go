package browser_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/axdrive/axdrive/a11y"
	"github.com/axdrive/axdrive/browser"
	"github.com/axdrive/axdrive/input"
	"github.com/axdrive/axdrive/internal/chrometest"
)

const target = `id=go onclick="top.postMessage(event.isTrusted ? 'go' : 'scripted', '*')"`

func TestAClickReachesItsElementWhereverItIs(t *testing.T) {
	t.Parallel()
	const gap = `<div style="height:2500px"></div>`
	for name, html := range map[string]string{
		"between sticky bars": `<style>html{scroll-behavior:smooth} nav{position:fixed;inset-inline:0;background:tan}</style>
			<nav style="top:0;height:55vh"></nav><nav style="bottom:0;height:25vh"></nav>` + gap + `<button ` + target + `>Go</button>` + gap,
		"in nested panes": gap + `<div style="height:200px;overflow:auto">` + gap + `<div style="width:200px;overflow:auto">
			<button style="margin-left:900px" ` + target + `>Go</button></div></div>`,
		"over two lines":      `<p style="width:12ch;font:20px/60px monospace">wwwwwwwww <a href="#" ` + target + `>Go on</a> wwwwwwww`,
		"mostly covered":      `<button style="width:200px" ` + target + `>Go</button><div style="position:fixed;inset:0 0 0 30px"></div>`,
		"around a button":     `<div style="cursor:pointer;text-align:center" aria-label=Go ` + target + `><button style="width:80%" onclick="event.stopPropagation()">x</button></div>`,
		"taller than a page":  `<button style="height:4000px" ` + target + `>Go</button>`,
		"without a box":       `<a href="#" style="display:contents" ` + target + `>Go</a>`,
		"pulsing for ever":    `<style>@keyframes p{to{scale:1.1}}</style><button style="animation:p .4s infinite alternate" ` + target + `>Go</button>`,
		"slotted":             `<p id=h>Go</p><script>h.attachShadow({mode:"closed"}).innerHTML = ` + "`<button " + target + "><slot></slot></button>`" + `</script>`,
		"enabled soon":        `<button disabled ` + target + `>Go</button><script>setTimeout(() => go.disabled = false, 700)</script>`,
		"in a turned frame":   gap + `<iframe src="{{other}}/keys" style="rotate:25deg;scale:.7;border:9px solid;padding:15px;margin:60px"></iframe>`,
		"in a zoomed frame":   `<div style="zoom:1.5"><iframe src="/keys" style="box-sizing:border-box;padding:20px 0 0 40px"></iframe></div>`,
		"in a frame's frame":  `<nav style="position:fixed;inset:0 0 40%;background:tan"></nav>` + gap + `<iframe src="{{other}}/outer" width=500 height=200></iframe>` + gap,
		"in a sandboxed page": `<iframe sandbox="allow-scripts" src="/keys"></iframe>`,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			wrong := strings.Repeat(`<button onclick="top.postMessage('wrong', '*')">no</button>`, 11)
			s := visit(t, chrometest.Routes{"/": html, "/keys": wrong + `<button ` + target + `>Go</button>` + wrong, "/outer": gap + `<iframe src="{{self}}/keys"></iframe>`})
			s.ok(s.Click(s.ctx, css("#go"), nil))
			chrometest.Until(t, s.Page(), "seen.length")
			s.saw("go")
		})
	}
}

func TestAPageWithoutScriptsCanBeDriven(t *testing.T) {
	t.Parallel()
	const form = `<input aria-label=Name><label style="margin-top:900px;display:block"><input type=checkbox>Agree</label><details><summary>More</summary>Small print</details>`
	for _, top := range []any{`<iframe sandbox src="/form"></iframe>`, answer(200, form, "Content-Security-Policy", "sandbox", "Content-Type", "text/html")} {
		s := visit(t, chrometest.Routes{"/": top, "/form": form})
		s.ok(s.Fill(s.ctx, s.ref("Name"), "Ada")).says(`value="Ada"`).omits("pending")
		s.ok(s.Type(s.ctx, "!\t")).says(`value="Ada!"`).omits("pending")
		s.ok(s.SetChecked(s.ctx, s.ref("Agree"), true)).says("checked").omits("pending")
		s.click("More").says("Small print").omits("pending")
	}
}

func TestAClickThatCannotLandNamesTheObstacle(t *testing.T) {
	t.Parallel()
	const cover = `<div id=shade onmousedown="seen.push('shade')" onclick="seen.push('shade')" style="position:fixed;inset:0" `
	for name, c := range map[string][2]string{
		"a nameless cover": {cover + `></div>`, "shade"},
		"a modal":          {`<dialog id=d aria-label=Cookies>text</dialog><script>d.showModal()</script>`, `dialog "Cookies" [ref_`},
		"a cover on hover": {cover + `hidden></div><script>go.onpointerover = () => shade.hidden = false</script>`, "shade"},
		"disabled":         {`<script>go.disabled = true</script>`, "disabled"},
		"hidden":           {`<script>go.hidden = true</script>`, "hidden"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := show(t, `<button `+target+`>Go</button>`+c[0])
			failure := s.fails(s.Click(s.ctx, css("#go"), nil)).says(c[1])
			if _, ok := errors.AsType[*browser.ObstacleError](failure.err); !ok {
				t.Errorf("%T", errors.Unwrap(failure.err))
			}
			s.saw("")
		})
	}
}

func TestAPressIsAimedAgainOnlyIfNoHandlerSawIt(t *testing.T) {
	t.Parallel()
	const dodges = `<button ` + target + ` onpointerover="this.style.marginLeft = '300px'">Go</button><script>onmousedown = e => seen.push(e.target.id || "page");`
	for _, html := range []string{dodges + `</script>`, dodges + `addEventListener("pointerdown", e => e.target.id || seen.push("stray"), true)</script>`} {
		s := show(t, html)
		s.click("Go")
		chrometest.Until(t, s.Page(), "seen.length > 1")
		s.saw("go,go")
	}
}

func TestAMovingElementIsClickedAtRest(t *testing.T) {
	t.Parallel()
	for _, move := range []string{
		`var slide = go.animate({translate: ["600px", "0"]}, 500); Object.defineProperty(window, "moving", {get: () => slide.playState != "finished"})`,
		`moving = true; var x = 300; (function step() { go.style.marginLeft = (x -= 10) + "px"; x ? requestAnimationFrame(step) : moving = false })()`,
	} {
		s := show(t, `<button id=go onclick="seen.push(moving)">Go</button>`)
		ref := s.ref("Go")
		defer s.Page().Wake()()
		s.js(move + "; 0")
		s.ok(s.Click(s.ctx, ref, nil))
		s.saw("false")
	}
}

func TestAPressThatNeverBecomesAClickIsAFailure(t *testing.T) {
	t.Parallel()
	s := show(t, `<button `+target+` onmousedown="shade.hidden = false">Go</button><div id=shade hidden style="position:fixed;inset:0"></div>`)
	s.fails(s.Click(s.ctx, s.ref("Go"), nil)).is(browser.ErrRejected)
	s.saw("")

	s = show(t, `<button onmousedown="menu.hidden = false">Open</button><div id=menu hidden style="position:fixed;inset:0">Rename</div>`)
	s.click("Open").says("Rename", "something else was under the pointer")
}

func TestButtonsCountsModifiersAndPoints(t *testing.T) {
	t.Parallel()
	s := show(t, `<button style="position:fixed;left:100px;top:100px;width:80px;height:40px" ondblclick="seen.push('twice' + event.altKey)"
		oncontextmenu="seen.push('menu'); return false" onmouseenter="tip.hidden = false">Go</button><p id=tip hidden>A tip</p>`)
	s.ok(s.Hover(s.ctx, s.ref("Go"))).says("A tip")
	s.ok(s.Click(s.ctx, s.ref("Go"), &browser.ClickOptions{Count: 2, Modifiers: input.Alt}))
	s.ok(s.Click(s.ctx, browser.Point{X: 110, Y: 110}, &browser.ClickOptions{Button: input.Right})).says(`target: button "Go"`)
	s.saw("twicetrue,menu")
	s.fails(s.Click(s.ctx, browser.Point{X: 9000, Y: 10}, nil)).says("outside the viewport")
	s.fails(s.Click(s.ctx, nil, nil)).says("no target")
}

func TestEachBadRefHasItsOwnError(t *testing.T) {
	t.Parallel()
	s := visit(t, chrometest.Routes{"/": `<button id=a>Gone</button><button id=b onclick="seen.push(this.textContent)">Pay rent</button>`, "/next": `<button>Pay rent</button>`})
	gone, row := s.ref("Gone"), s.ref("Pay rent")
	s.js(`a.remove(); b.textContent = "Pay fine"`)
	s.fails(s.Click(s.ctx, browser.Ref("ref_9999"), nil)).is(browser.ErrUnknownRef)
	s.fails(s.Click(s.ctx, gone, nil)).is(browser.ErrElementGone)
	if _, ok := errors.AsType[*a11y.ChangedError](s.fails(s.Click(s.ctx, row, nil)).says("Pay fine").err); !ok {
		t.Error("no ChangedError")
	}
	s.saw("")
	s.ok(s.Click(s.ctx, row, nil))
	s.saw("Pay fine")
	s.ok(s.Navigate(s.ctx, s.site.URL+"/next"))
	s.fails(s.Click(s.ctx, row, nil)).is(browser.ErrEarlierDocument)
}

func TestAnArrowDrawnAgainIsClickedEightTimesAndReportedOnce(t *testing.T) {
	t.Parallel()
	s := show(t, `<div id=picker></div><script>var month = 0; function draw() {
		picker.innerHTML = "<button onclick='draw()'>Next</button><h2>" + new Date(2027, month++).toLocaleString("en", {month: "long"}) + "</h2>" } draw()</script>`)
	var baseline browser.Baseline
	ctx, arrow := baseline.With(s.ctx), s.ref("Next")
	baseline.Hold(true)
	for range 8 {
		s.ok(s.Click(ctx, arrow, nil)).omits("heading", "nothing changed")
	}
	baseline.Hold(false)
	s.ok(s.Changes(ctx)).says("September").omits("August")
}

func TestANamelessArrowKeepsItsRefWhileItsPickerChanges(t *testing.T) {
	t.Parallel()
	s := show(t, `<style>span{display:inline-block;padding:9px}</style><div onclick=""><span class=prev-month onclick=""></span><b id=month>May</b>
		<span class=next-month onclick="month.textContent = ['June', 'July', 'August'][seen.push(0) - 1]"></span></div>`)
	arrow := s.ref("next month")
	for range 3 {
		s.ok(s.Click(browser.Unsettled(s.ctx), arrow, nil))
	}
	s.expect("month.textContent", "August")
}

func TestDrags(t *testing.T) {
	t.Parallel()
	const items = `<style>li{height:40px;user-select:none}</style><ul id=list><li>a<li>b<li>c<li>d</ul><script>var held;
		const place = e => { const li = e.target.closest("li"), box = li.getBoundingClientRect(); if (li != held) li[e.y < box.y + 20 ? "before" : "after"](held) };`
	for name, script := range map[string]string{
		"html":  `for (const li of list.children) li.draggable = true; ondragstart = e => held = e.target; ondragover = e => e.preventDefault(); ondrop = place`,
		"mouse": `onmousedown = e => held = e.target; onmouseup = place`,
		"swap": `for (const li of list.children) li.draggable = true; ondragstart = e => held = e.target; list.ondragenter = list.ondragover = e => {
			e.preventDefault(); const li = e.target.closest("li"); if (li != held) li[held.compareDocumentPosition(li) & 4 ? "after" : "before"](held) }`,
		"live": `for (const li of list.children) li.draggable = true; ondragstart = e => held = e.target; list.ondragover = e => { e.preventDefault(); place(e) }`,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := show(t, items+script+`</script>`)
			item := func(text string) browser.Query { return browser.Query{Tag: "li", ExactText: text} }
			s.ok(s.Drag(s.ctx, item("a"), item("c"), &browser.DragOptions{Place: browser.After}))
			s.expect("list.textContent", "bcad")
			s.ok(s.Drag(s.ctx, item("d"), item("c"), &browser.DragOptions{Place: browser.Before}))
			s.expect("list.textContent", "bdca")
		})
	}
}

func TestADragToTheNextColumn(t *testing.T) {
	t.Parallel()
	s := show(t, `<div style="display:flex;gap:99px"><div><p draggable=true id=a>a</div><div id=next><p>b<p id=c>c</div></div>
		<script>next.ondragover = e => { e.preventDefault(); e.target.tagName == "P" && e.target != a && e.target.before(a) }</script>`)
	s.ok(s.Drag(s.ctx, css("#a"), css("#c"), &browser.DragOptions{Place: browser.Before}))
	s.expect("next.textContent", "bac")
}

func TestADragThatThePageCallsOffIsNotWaitedFor(t *testing.T) {
	t.Parallel()
	for _, handler := range []string{"event.preventDefault()", "this.hidden = true", "this.remove()"} {
		s := show(t, `<p draggable=true id=a ondragstart="seen.push('start'); `+handler+`">a</p><p id=b style="margin-top:200px">b</p>`)
		s.ok(s.Drag(s.ctx, css("#a"), css("#b"), nil))
		s.expect("seen[0]", "start")
	}
}

func TestDrawingAlongAPathAndByHand(t *testing.T) {
	t.Parallel()
	s := show(t, `<script>var path = []; onpointermove = e => e.buttons && path.push(e.x + ":" + e.y); onpointerup = e => seen.push(e.x)</script>`)
	s.ok(s.Drag(s.ctx, browser.Point{X: 10, Y: 10}, browser.Point{X: 90, Y: 10}, &browser.DragOptions{Via: []browser.Point{{X: 50, Y: 80}}}))
	s.expect(`path.includes("50:80")`, "true")
	s.ok(s.MouseDown(s.ctx, nil, nil))
	s.ok(s.Hover(s.ctx, browser.Point{X: 120, Y: 30}))
	s.ok(s.MouseUp(s.ctx, nil))
	s.saw("90,120")
	s.fails(s.MouseUp(s.ctx, nil)).is(input.ErrNotPressed)
}

func TestScrollingSaysHowFarAndWhatIsLeft(t *testing.T) {
	t.Parallel()
	s := show(t, `<div id=pane aria-label=Rows role=list style="height:200px;overflow:auto;position:relative"><div id=rows style="height:20000px"></div></div>
		<div style="height:3000px"></div><button>End</button><script>(pane.onscroll = () => { const first = pane.scrollTop / 20 | 0;
		rows.innerHTML = Array.from({length: 10}, (_, i) => "<div style='position:absolute;top:" + (first + i) * 20 + "px'>Row " + (first + i) + ".</div>").join("") })()</script>`)
	pane := s.ref("Rows")
	s.ok(s.Scroll(s.ctx, pane, browser.Distance{Y: 1000})).says(fmt.Sprintf("scrolled %s 1000 px down; 1000 px above, 18800 px below", pane), "Row 50.")
	s.ok(s.Scroll(s.ctx, pane, browser.Distance{Y: -1, Screens: true})).says("180 px up")
	s.ok(s.Wheel(s.ctx, pane, 0, 100, 0)).says("100 px down")
	s.ok(s.Scroll(s.ctx, nil, browser.Distance{Y: -50})).says("the page did not scroll; 0 px above")
	s.fails(s.Scroll(s.ctx, nil, browser.Distance{X: 50})).says("nothing there scrolls")
	s.ok(s.ScrollIntoView(s.ctx, s.ref("End"))).says(`button "End"`, "0 px below")

	s = visit(t, chrometest.Routes{"/": `<body style="margin:0;overflow:hidden"><iframe src="{{other}}/app" style="width:100vw;height:100vh"></iframe>`,
		"/app": `<body style="margin:0"><main style="height:100vh;overflow:auto"><p style="height:5000px">Long</p></main>`})
	s.ok(s.Scroll(s.ctx, nil, browser.Distance{Y: 300})).says("300 px down")
}
