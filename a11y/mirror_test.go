package a11y_test

import (
	"fmt"
	"math/rand/v2"
	"regexp"
	"strings"
	"testing"

	"github.com/axdrive/axdrive/a11y"
	"github.com/axdrive/axdrive/cdp"
	"github.com/axdrive/axdrive/internal/chrometest"
)

// A reader keeps what the DOM says between reads. It must never differ from one who comes fresh.
func TestNoReadIsStale(t *testing.T) {
	p := chrometest.Page(t, `<style id=sheet>.off{display:none}</style><div id=root>`+numbered(5,
		`<ul><li><a href="/a">Link <b>%d</b></a> text<li><span>more</span><input aria-label=Field></ul><table><tr><th>Head<td>cell</table><div><header>Top</header></div>`)+
		`</div><script>var spare = document.createElement("div")</script>`)
	changes := []string{
		`e.setAttribute("role", pick(["button", "none", "list", "grid", "main"]))`, `e.removeAttribute("role")`, `e.classList.toggle("off")`,
		`e.ariaLabel = "Label" + n`, `e.append("Added" + n)`, `e.firstChild instanceof Text && (e.firstChild.data = "Edited" + n)`,
		`e.href = "/to" + n`, `e.value = "Value" + n`, `e.hidden = !e.hidden`, `e.toggleAttribute("contenteditable")`, `root.append(e)`,
		`spare.append(e); await 0; await 0; e.querySelector("*")?.replaceChildren("Away" + n); await 0; root.prepend(e)`,
		`sheet.sheet.insertRule(e.localName + "{visibility:" + pick(["hidden", "visible"]) + "}", sheet.sheet.cssRules.length)`,
		`e.matches("div, span") && !e.shadowRoot && (e.attachShadow({mode: "open"}).innerHTML = "<p>Shadow</p><slot></slot>")`,
		`all.filter(e => e.shadowRoot).forEach(e => e.shadowRoot.firstChild.append(n))`, `e.slot = pick(["", "elsewhere"])`,
	}
	numbers, random := regexp.MustCompile(` \[ref_\d+\]`), rand.New(rand.NewPCG(5, 8))
	readAll := func(p *cdp.Page) string {
		text, err := a11y.Text(chrometest.Context(t), p, nil)
		chrometest.Must(t, err)
		return text.Text + "\n" + take(t, p, everything).String()
	}
	for round := range 25 {
		take(t, p, everything)
		var script strings.Builder
		for range 4 {
			fmt.Fprintf(&script, `{ const n = %d, all = [...root.querySelectorAll("*")], pick = of => of[n %% of.length], e = pick(all); %s }`,
				random.IntN(1e4), changes[random.IntN(len(changes))])
		}
		chrometest.Eval(t, p, "(async () => {"+script.String()+"})()")
		fresh, err := p.Conn().Attach(chrometest.Context(t), p.ID())
		chrometest.Must(t, err)
		got, want := readAll(p), readAll(fresh)
		fresh.Detach()
		if numbers.ReplaceAllString(got, "") != numbers.ReplaceAllString(want, "") {
			t.Fatalf("round %d, after %s:\n%s\n\nwant\n%s", round, script.String(), got, want)
		}
	}
}

func TestASecretInAPagesFirstShadowRootIsKnownAtOnce(t *testing.T) {
	p := chrometest.Page(t, `<p id=echo></p><div id=host style="margin-top:3000px"></div>`)
	take(t, p, nil)
	chrometest.Eval(t, p, `echo.textContent = "shadow-canary"; host.attachShadow({mode: "open"}).innerHTML = "<input type=password value=shadow-canary>"`)
	if got := take(t, p, nil).String(); strings.Contains(got, "canary") {
		t.Error(got)
	}
}

func TestAFieldThatTurnsSecretBetweenReadsIsKnownAtOnce(t *testing.T) {
	p := chrometest.Page(t, `<label><span id=caption>Town</span><input id=a></label><input id=b aria-label=Note><input id=c aria-label=Size><p id=echo></p>`)
	for i, change := range []string{
		`caption.firstChild.data = "Card number"; a`, `b.autocomplete = "one-time-code"; b`, `c.type = "password"; c`,
		`echo.insertAdjacentHTML("afterend", "<input id=d name=cvv>"); d`,
	} {
		take(t, p, nil)
		chrometest.Eval(t, p, fmt.Sprintf(`%s.value = "canary-%d"; echo.append(" canary-%[2]d")`, change, i))
		if got := take(t, p, nil).String(); strings.Contains(got, "canary") {
			t.Errorf("after %s:\n%s", change, got)
		}
	}
}

func TestRecaptureReadsAgainOnlyAfterAChange(t *testing.T) {
	ctx, p := chrometest.Context(t), chrometest.Page(t, `<p id=o>Old</p>`)
	first := capture(t, p)
	if again, err := a11y.Recapture(ctx, p, first); again != first || err != nil {
		t.Errorf("an unchanged page was read again: %v", err)
	}
	chrometest.Eval(t, p, `o.firstChild.data = "New"`)
	if again, err := a11y.Recapture(ctx, p, first); err != nil || !strings.Contains(again.String(), "New") {
		t.Errorf("%v, %v", again, err)
	}
}
