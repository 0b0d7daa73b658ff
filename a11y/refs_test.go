package a11y_test

import (
	"errors"
	"fmt"
	"strconv"
	"strings"
	"testing"

	cdpdom "github.com/chromedp/cdproto/dom"
	"github.com/chromedp/cdproto/runtime"

	"github.com/axdrive/axdrive/a11y"
	"github.com/axdrive/axdrive/cdp"
	"github.com/axdrive/axdrive/internal/chrometest"
	"github.com/axdrive/axdrive/internal/dom"
)

func TestEachBadRefHasItsOwnError(t *testing.T) {
	site := chrometest.Serve(t, chrometest.Routes{"/": `<button id=a>Gone</button><button>Stays</button><button id=h>Hides</button>`, "/next": `<button>Stays</button>`})
	ctx, p, other := chrometest.Context(t), chrometest.Shared().Open(t, site.URL), chrometest.Page(t, `<button>Private</button>`)
	s, foreign := take(t, p, nil), refNamed(t, take(t, other, nil), "Private")
	stays := refNamed(t, s, "Stays")
	chrometest.Eval(t, p, `a.remove(), h.hidden = true`)

	for _, spelling := range []string{stays, "[" + stays + "]", strings.TrimPrefix(stays, "ref_")} {
		if n, err := a11y.Resolve(ctx, p, spelling, nil); err != nil || n.Name != "Stays" || n.Ref != stays {
			t.Errorf("%s gives %v, %v", spelling, n, err)
		}
	}
	if n, err := a11y.Resolve(ctx, p, refNamed(t, s, "Hides"), nil); err != nil || !n.Has("hidden") {
		t.Errorf("a hidden element gives %v, %v", n, err)
	}
	for ref, want := range map[string]error{"ref_99999999": a11y.ErrUnknownRef, "button": a11y.ErrUnknownRef, refNamed(t, s, "Gone"): a11y.ErrElementGone, foreign: a11y.ErrOtherTab} {
		if _, err := a11y.Resolve(ctx, p, ref, nil); !errors.Is(err, want) {
			t.Errorf("%s gives %v, want %v", ref, err, want)
		}
	}
	chrometest.Eval(t, p, `location = "/next"`)
	chrometest.Until(t, p, `location.pathname === "/next" && document.readyState === "complete"`)
	for range 2 { // before and after the table forgets the old document
		if _, err := a11y.Resolve(ctx, p, stays, nil); !errors.Is(err, a11y.ErrEarlierDocument) {
			t.Errorf("a ref of the earlier page gives %v", err)
		}
		take(t, p, nil)
	}
}

func TestRefsAreDenseAndOnlyForWhatIsPrinted(t *testing.T) {
	p := chrometest.Page(t, `<button>A</button><div style="height:5000px"></div><button>B</button><button>C</button>`)
	number := func(ref string) int { n, _ := strconv.Atoi(ref[len("ref_"):]); return n }
	first := number(refNamed(t, take(t, p, nil), "A"))
	s := capture(t, p)
	s.Show(s.Nodes[2])
	if got := fmt.Sprint(number(s.Nodes[0].Ref)-first, s.Nodes[1].Ref == "", number(s.Nodes[2].Ref)-first); got != "0 true 1" {
		t.Errorf("got %s:\n%s", got, s)
	}
}

func TestARefFollowsWhatWasShown(t *testing.T) {
	const (
		rows = `<ul id=l></ul><script>var draw = (...names) => l.innerHTML = names.map(n => "<li><span>" + n + "</span> <button>Delete</button>").join("");
			var rename = (i, text) => l.children[i].firstChild.textContent = text;`
		same, changed, gone = "same", "changed", "gone"
	)
	ctx, p := chrometest.Context(t), chrometest.Page(t, `<body>`)
	for _, c := range []struct{ name, html, target, change, want string }{
		{"renamed", `<button id=b>Delete March</button>`, "Delete March", `b.textContent = "Delete Oslo"`, changed},
		{"renamed by a digit", `<div id=b onclick=";">Invoice 12</div>`, "Invoice 12", `b.textContent = "Invoice 13"`, changed},
		{"recycled row", rows + `draw("Ann", "Bo")</script>`, "Delete", `rename(0, "Cy")`, changed},
		{"recycled numbered row", rows + `draw("Order 1", "Order 2")</script>`, "Delete", `rename(0, "Order 7")`, changed},
		{"ticking row", rows + `draw("Ann 17", "Bo 17")</script>`, "Delete", `rename(0, "Ann 18")`, same},
		{"ticking numbered row", rows + `draw("Job 1 at 5%, 59 seconds ago", "Job 2 at 5%")</script>`, "Delete", `rename(0, "Job 1 at 6%, 1 minute ago")`, same},
		{"rows drawn again", rows + `draw("Ann", "Bo")</script>`, "Delete", `draw("Bo", "Cy", "Ann")`, same},
		{"its row was deleted", rows + `draw("Ann", "Bo")</script>`, "Delete", `draw("Bo")`, gone},
		{"the only row was replaced", rows + `draw("Order 1")</script>`, "Delete", `draw("Order 2")`, gone},
		{"twins before", rows + `draw("Ann", "Ann")</script>`, "Delete", `draw("Ann")`, gone},
		{"twins now", rows + `draw("Ann")</script>`, "Delete", `draw("Ann", "Ann")`, gone},
		{"date picker", `<div id=c></div><script>var month = m => c.innerHTML = "<div><button>Earlier</button>" + m + "</div><div>Mo <button>1</button></div>"; month("May")</script>`,
			"Earlier", `month("April")`, same},
		{"another place", `<div id=a><button>Next</button></div><p id=b></p>`, "Next", `a.innerHTML = "", b.innerHTML = "<button>Next</button>"`, gone},
		{"a twin that was hidden", `<button id=a>Next</button><button id=b hidden>Next</button>`, "Next", `a.remove(), b.hidden = false`, gone},
		{"a twin that was off screen", `<button id=a>Next</button><p style="margin-top:5000px"><button>Next</button>`, "Next", `a.remove()`, gone},
		{"another question", `<div id=c></div><script>var ask = q => c.innerHTML = "<div role=alertdialog>" + q + "<button>OK</button></div>"; ask("Save?")</script>`,
			"OK", `ask("Erase?")`, gone},
	} {
		t.Run(c.name, func(t *testing.T) {
			show(t, p, c.html)
			ref := refNamed(t, take(t, p, nil), c.target)
			chrometest.Eval(t, p, c.change)
			n, err := a11y.Resolve(ctx, p, ref, capture(t, p))
			_, refused := errors.AsType[*a11y.ChangedError](err)
			if got := map[string]bool{same: err == nil, changed: refused, gone: errors.Is(err, a11y.ErrElementGone)}; !got[c.want] {
				t.Fatalf("got %v, %v; want %s", n, err, c.want)
			}
			if _, err := a11y.Resolve(ctx, p, ref, nil); c.want != gone && err != nil {
				t.Errorf("the second time: %v", err)
			}
		})
	}

	t.Run("a printed change counts as shown", func(t *testing.T) {
		show(t, p, rows+`draw("Ann", "Bo")</script><button id=b>Play</button>`)
		s, before := take(t, p, nil), capture(t, p)
		chrometest.Eval(t, p, `rename(0, "Ann, paid"), b.textContent = "Pause"`)
		a11y.Diff(before, capture(t, p))
		for _, name := range []string{"Delete", "Play"} {
			if _, err := a11y.Resolve(ctx, p, refNamed(t, s, name), nil); err != nil {
				t.Error(err)
			}
		}
	})
	t.Run("heirs keep their refs in a read", func(t *testing.T) {
		show(t, p, rows+`draw("Ann", "Bo")</script>`)
		first := take(t, p, nil).String()
		for range 3 {
			chrometest.Eval(t, p, `draw("Ann", "Bo")`)
			if again := take(t, p, nil).String(); again != first {
				t.Fatalf("first:\n%s\nthen:\n%s", first, again)
			}
		}
	})
}

func TestTheTableForgetsElementsThatAreGone(t *testing.T) {
	ctx, p := chrometest.Context(t), chrometest.Page(t, `<button>Stays</button><p id=l></p>`)
	stays := refNamed(t, take(t, p, nil), "Stays")
	for round := range 12 {
		chrometest.Eval(t, p, fmt.Sprintf(`l.innerHTML = Array.from({length: 500}, (_, i) => "<a href=#>%d " + i + "</a> ").join("")`, round))
		take(t, p, everything)
	}
	if size := a11y.RefCount(p); size > 3000 {
		t.Errorf("%d refs are kept for 501 elements", size)
	}
	if _, err := a11y.Resolve(ctx, p, stays, nil); err != nil {
		t.Error(err)
	}
}

func TestAnyElementCanBeDescribedAndThenResolved(t *testing.T) {
	ctx, p := chrometest.Context(t), chrometest.Page(t, `<div id=veil style="height:9px"></div><button hidden>Later</button>
		<div id=tile onclick=";"><p>Tile</p><p>$4</p><button>Add</button></div><table><tr id=row><td id=cell>Ann<td>30</table>`)
	d, err := dom.Main(ctx, p)
	chrometest.Must(t, err)
	chrometest.Must(t, d.Survey(ctx))
	var elements []dom.Element
	for _, selector := range []string{"#veil", "[hidden]", "#tile", "#row", "#cell"} {
		found, err := cdp.Call(ctx, p.Session, runtime.Evaluate, runtime.EvaluateParams{Expression: "document.querySelector('" + selector + "')"})
		chrometest.Must(t, err)
		described, err := cdp.Call(ctx, p.Session, cdpdom.DescribeNode, cdpdom.DescribeNodeParams{ObjectID: found.Result.ObjectID})
		chrometest.Must(t, err)
		e, err := d.Adopt(ctx, described.Node.BackendNodeID)
		chrometest.Must(t, err)
		elements = append(elements, e)
	}
	nodes, err := a11y.Describe(ctx, p, elements...)
	chrometest.Must(t, err)
	wantText(t, bodyOf(&a11y.Snapshot{Nodes: nodes}), `
		generic [ref] tag="div" id="veil"
		button "Later" [ref] (hidden)
		clickable "Tile $4 Add" [ref]
		row "Ann 30" [ref]
		cell "Ann" [ref]`)
	for i, n := range nodes {
		if got, err := a11y.Resolve(ctx, p, n.Ref, nil); err != nil || got.Element() != elements[i] {
			t.Errorf("%s gives %v, %v", n, got, err)
		}
		if s := take(t, p, &a11y.Options{Ref: n.Ref}); s.Nodes[0].Ref != n.Ref {
			t.Errorf("%s reads as:\n%s", n, s)
		}
	}
}
