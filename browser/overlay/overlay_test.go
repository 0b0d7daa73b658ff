package overlay_test

import (
	"bytes"
	"context"
	"errors"
	"io"
	"net/http"
	"strings"
	"testing"

	"github.com/chromedp/cdproto/animation"
	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/page"

	"github.com/axdrive/axdrive/a11y"
	"github.com/axdrive/axdrive/browser"
	"github.com/axdrive/axdrive/browser/overlay"
	"github.com/axdrive/axdrive/browser/policy"
	"github.com/axdrive/axdrive/cdp"
	"github.com/axdrive/axdrive/internal/chrometest"
	"github.com/axdrive/axdrive/screenshot"
)

const (
	buttons = `<link rel=icon href="data:,"><button id=a onclick="seen.push('a')">A</button>
		<button id=b style="position:fixed;left:700px;top:300px;width:100px;height:40px" onclick="seen.push('b')">B</button>`
	pointerAt = `(m => m.e + "," + m.f)(new DOMMatrix(getComputedStyle(this.querySelector(".pointer")).transform))`
	ownNodes  = `document.querySelectorAll("html > div, link[href^='data:image/svg']").length`
)

func TestAgentNeverPerceivesIt(t *testing.T) {
	s := show(t, buttons+`<p id=closed></p><script>document.getElementById("closed").attachShadow({mode: "closed"}).innerHTML = "inner"</script>`)
	s.ok(s.Click(s.ctx, css("#b"), nil))
	if got := s.ok(s.Click(s.ctx, css("#b"), nil)); !strings.HasSuffix(got, "nothing changed") {
		t.Errorf("a click that does nothing gave:\n%s", got)
	}
	stop := s.stopButton()
	perceive := func() (string, []byte) {
		snap, err1 := s.Snapshot(s.ctx, &a11y.Options{Filter: a11y.All})
		text, err2 := s.Text(s.ctx, nil)
		html, err3 := s.HTML(s.ctx, nil)
		found, err4 := s.Search(s.ctx, css("div, link, svg"))
		under, err5 := s.Inspect(s.ctx, stop)
		image, err6 := s.Screenshot(s.ctx, &browser.ScreenshotOptions{Format: screenshot.PNG})
		must(t, errors.Join(err1, err2, err3, err4, err5, err6))
		return strings.Join([]string{snap.String(), text.String(), html.String(), found.String(), under.Tag}, "\n"), image.Data
	}
	raw := func() []byte {
		defer s.person.Wake()()
		got, err := cdp.Call(s.ctx, s.person.Session, page.CaptureScreenshot, page.CaptureScreenshotParams{})
		must(t, err)
		return got.Data
	}
	s.expect(ownNodes, "2")
	with, picture := perceive()
	s.says("Agent is active in this tab")
	seenByPerson := raw()
	s.overlay.Close()
	s.expect(ownNodes, "0")
	without, plain := perceive()
	if with != without {
		t.Errorf("with the overlay:\n%s\nwithout:\n%s", with, without)
	}
	if !bytes.Equal(picture, plain) {
		t.Error("the overlay is in the screenshot")
	}
	if bytes.Equal(seenByPerson, raw()) {
		t.Error("the overlay is not drawn at all")
	}
}

func TestPageCannotPassForIt(t *testing.T) {
	s := show(t, buttons)
	s.js(`{ const twin = document.querySelector("html > div").cloneNode(); twin.append("imitation"); document.documentElement.append(twin) }`)
	html, err := s.HTML(s.ctx, nil)
	must(t, err)
	if !strings.Contains(html.String(), "imitation") {
		t.Errorf("a copy of the overlay's element is hidden:\n%v", html)
	}
}

func TestAgentClicksWhatIsUnderStop(t *testing.T) {
	s := show(t, `<style>button { position: fixed; width: 20px; height: 16px; translate: -50% -50% }</style><button onclick="seen.push('under')">x</button>`)
	for _, byPoint := range []bool{false, true} {
		at := s.stopButton()
		s.js(`document.querySelector("button").style = ((x, y) => "left:" + x + "px;top:" + y + "px")` + at.String())
		var target browser.Target = css("button")
		if byPoint {
			target = at
		}
		s.ok(s.Click(s.ctx, target, nil))
		if s.stopButton() == at {
			t.Error("Stop stays under the agent's pointer")
		}
	}
	s.expect("seen.join()", "under,under")
	if s.Browser().Stopped() {
		t.Error("the agent stopped itself")
	}
}

func TestStop(t *testing.T) {
	const count = `<script>for (const type of ["mousedown", "click"]) document.addEventListener(type, () => seen.push(type))</script>`
	for name, c := range map[string]struct{ html, then string }{
		"plain page":          {buttons, ""},
		"modal dialog":        {`<dialog><button>OK</button></dialog>`, `document.querySelector("dialog").showModal()`},
		"frame from afar":     {`<iframe src="{{other}}/slow" style="position:fixed;inset:0;width:100%;height:100%"></iframe>`, ""},
		"hostile style sheet": {`<style>div, [popover] { display: none !important }</style>`, ""},
	} {
		t.Run(name, func(t *testing.T) {
			s := show(t, c.html+count)
			s.js(c.then)
			s.interrupt(s.pressStop)
			if _, err := s.Snapshot(s.ctx, nil); !errors.Is(err, browser.ErrStopped) {
				t.Errorf("after Stop: %v", err)
			}
			s.expect("seen.join()", "")
		})
	}
}

func TestOnlyAPersonStopsAndOnlyTheHostResumes(t *testing.T) {
	s := show(t, buttons)
	s.js(`((x, y) => { for (const type of ["pointerdown", "pointerup", "click"])
		document.querySelector("html > div").dispatchEvent(new PointerEvent(type, {clientX: x, clientY: y, bubbles: true})) })` + s.stopButton().String())
	s.ok(s.Click(s.ctx, css("#a"), nil))

	s.interrupt(s.pressStop)
	s.js(`document.querySelector("html > div").remove(); setTimeout(() => location.reload())`)
	s.says("Agent is stopped")
	s.Browser().Resume()
	s.says("Agent is active in this tab")
	s.interrupt(s.pressStop)
}

func TestSurvivesNavigationAndStrictPolicies(t *testing.T) {
	s := visit(t, chrometest.Shared(), chrometest.Routes{"/": buttons, "/strict": func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Security-Policy", "default-src 'none'; require-trusted-types-for 'script'; trusted-types 'none'")
		_, _ = io.WriteString(w, "<!doctype html><h1>Strict</h1>")
	}}, nil, nil)
	s.ok(s.Click(s.ctx, css("#b"), nil))
	if got := s.ok(s.Navigate(s.ctx, s.site.Other+"/strict")); strings.Contains(got, "error") || strings.Contains(got, "pending") {
		t.Error(got)
	}
	s.until(pointerAt, "750,320")
	s.until(`getComputedStyle(this.querySelector(".bar")).height`, "40px")
	s.ok(s.Back(s.ctx))
	s.says("Agent is active in this tab")
	s.expect(`document.querySelectorAll("html > div").length`, "1")

	s.js(`document.open(); document.write("<p>anew"); document.close()`)
	s.says("Agent is active in this tab")
	s.interrupt(s.pressStop)
}

func TestMotion(t *testing.T) {
	s := visit(t, chrometest.Shared(), chrometest.Routes{"/": buttons}, nil, &overlay.Options{WaitForPointer: true})
	// Slowed down, each animation is still there to be examined.
	cdp.Send(s.person.Session, animation.Enable, cdp.None{})
	pace := func(rate float64) {
		must(t, cdp.Send(s.person.Session, animation.SetPlaybackRate, animation.SetPlaybackRateParams{PlaybackRate: rate}).Err(s.ctx))
	}
	s.ok(s.Hover(s.ctx, browser.Point{X: 100, Y: 320}))
	s.until(pointerAt, "100,320")
	pace(.001)
	const path = `(p => [Math.max(...p.map(m => Math.abs(m.f - 320))) > 20 ? "curved" : "straight", p.some(m => m.e > p.at(-1).e + 1) ? "springy" : "firm"])
		(this.querySelector(".pointer").getAnimations()[0].effect.getKeyframes().map(k => new DOMMatrix(k.transform)))`
	s.ok(s.Hover(s.ctx, browser.Point{X: 140, Y: 320}))
	s.until(path, "straight,firm")
	s.until(`this.querySelector(".ripple").getAnimations().length`, "0")
	s.ok(s.Click(s.ctx, css("#b"), nil))
	s.until(path, "curved,springy")
	s.until(`this.querySelector(".ripple").getAnimations().length`, "1")
	pace(1)
	s.until(`this.querySelector(".arrow").getAnimations().some(a => a.effect.getTiming().iterations === Infinity)`, "true")

	must(t, cdp.Send(s.person.Session, emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{
		Features: []*emulation.MediaFeature{{Name: "prefers-reduced-motion", Value: "reduce"}},
	}).Err(s.ctx))
	s.until(`this.getAnimations().length`, "0")
	s.ok(s.Click(s.ctx, css("#a"), nil))
	if got := s.inside(`this.getAnimations().filter(a => !(a instanceof CSSTransition)).length`); got != "0" {
		t.Errorf("%s animations run under reduced motion", got)
	}
}

func TestStatusAndBadge(t *testing.T) {
	var s story
	badges := map[string]bool{}
	note := func(text string) {
		s.says(text)
		badges[s.js(`[...document.querySelectorAll("link[rel=icon]")].at(-1).href`)] = true
	}
	asking, err := policy.New(policy.Config{
		Confirm: []string{"click"},
		Ask:     func(context.Context, policy.Request) (bool, error) { note("Agent needs you"); return true, nil },
	})
	must(t, err)
	s = visit(t, chrometest.Shared(), chrometest.Routes{"/": buttons}, &browser.Options{Policy: asking}, nil)
	note("Agent is active in this tab")
	s.ok(s.Click(s.ctx, css("#a"), nil))
	s.overlay.Done()
	note("Agent is done")
	s.overlay.NeedsYou()
	note("Agent needs you")
	if len(badges) != 3 {
		t.Errorf("three states have %d badges", len(badges))
	}
}

func TestOnlyInDrivenTabsAndGoneWithUs(t *testing.T) {
	s := show(t, buttons)
	other := chrometest.Shared().Open(t, s.site.URL+"/")
	_, err := s.Browser().Attach(s.ctx, string(other.ID()))
	must(t, err)
	s.ok(s.Click(s.ctx, css("#a"), nil))
	s.says("Agent is active in this tab")

	must(t, s.Browser().Close()) // to the page, this is our death
	if got := chrometest.Eval(t, other, ownNodes); got != "0" {
		t.Errorf("a tab that was never driven has %s of our elements", got)
	}
	chrometest.Until(t, s.person, ownNodes+" === 0")
}

func TestOutlastsADialogAndACrash(t *testing.T) {
	s := show(t, `<button onclick="alert('Halt')">Go</button>`)
	if got := s.ok(s.Click(s.ctx, css("button"), nil)); !strings.Contains(got, "Halt") {
		t.Fatal(got)
	}
	s.ok(s.AnswerDialog(s.ctx, true, ""))
	s.says("Agent is active in this tab")

	cdp.Send(s.Page().Session, page.Crash, cdp.None{})
	chrometest.Eventually(t, "the crash", func() bool { return s.Page().Err() != nil })
	s.ok(s.Reload(s.ctx, nil))
	s.says("Agent is active in this tab")
}
