package a11y_test

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/axdrive/axdrive/a11y"
	"github.com/axdrive/axdrive/internal/chrometest"
)

func numbered(n int, format string) string {
	var b strings.Builder
	for i := range n {
		fmt.Fprintf(&b, format, i)
	}
	return b.String()
}

func refNamed(t *testing.T, s *a11y.Snapshot, name string) string {
	t.Helper()
	for n := range s.All() {
		if n.Name == name && n.Ref != "" {
			return n.Ref
		}
	}
	t.Fatalf("no ref is named %q in:\n%.3000s", name, s)
	return ""
}

func TestTheViewportLosesNothingThatIsOnScreen(t *testing.T) {
	p := chrometest.Page(t, `<div style="height:9px"><p style="margin:2050px 0 0">Collapsed</p></div>
		<div style="height:20px;white-space:pre;line-height:2100px">Spilled</div><div style="height:5000px"></div>
		<section><p>Far <span><a href=# style="position:fixed;top:9px">Fixed</a></span></p>
		<div><button style="position:absolute;top:1040px">Absolute</button></div>
		<style>.up{transform:translateY(-5950px)}</style><div><p class=up>Moved</p></div>
		<div style="height:0;overflow:hidden"><p>Folded</p><p style="position:fixed;top:90px">Escaped</p></div><div id=h><b>Slotted</b></div>
		<div style="visibility:hidden"><div role=dialog aria-modal=true aria-label=Ask style="visibility:visible;position:fixed;top:0">Sure?</div></div></section>
		<div style="position:fixed;top:0;opacity:0;pointer-events:none">Faded</div><script>
		h.attachShadow({mode: "closed"}).innerHTML = "<div><p style='position:fixed;top:200px'><slot></slot></p></div>"; scrollTo(0, 1000)</script>`)
	s := take(t, p, nil)
	wantText(t, bodyOf(s), `
		dialog "Ask" [ref] (modal)
		  "Sure?"
		link "Fixed" [ref]
		button "Absolute" [ref]
		"Moved"
		"Escaped"
		"Slotted"`)
	if s.Scroll.Above != 1000 || s.Scroll.Below == 0 {
		t.Errorf("scroll = %+v", s.Scroll)
	}
	chrometest.Eval(t, p, `scrollTo(0, 2900)`)
	wantParts(t, take(t, p, nil).String(), true, "Spilled")
}

func TestAViewOfACaptureIsWhatTakeGives(t *testing.T) {
	p := chrometest.Page(t, `<ul>`+numbered(60, `<li>Item %d <a href=#>open</a>`)+`</ul><div style="height:200px;overflow:auto"><table>`+
		numbered(60, `<tr><td>Row %d<td><button>Edit</button>`)+`</table></div>`+numbered(30, `<div class=card><p>Card %d</p><button>Add</button></div>`)+
		`<pre>`+numbered(400, "line %d of a log\n")+`</pre>`)
	for _, top := range []int{0, 333, 900, 1500, 6000} {
		chrometest.Eval(t, p, fmt.Sprintf(`scrollTo(0, %d)`, top))
		for _, opts := range []*a11y.Options{nil, {Filter: a11y.Interactive}} {
			view, err := capture(t, p).View(opts)
			chrometest.Must(t, err)
			if taken := take(t, p, opts); taken.String() != view.String() {
				t.Errorf("at %d, Take gives:\n%s\nand View:\n%s", top, taken, view)
			}
		}
	}
	text := take(t, p, nil).String()
	wantParts(t, text, true, "line 220 of")
	wantParts(t, text, false, "line 1 of", "line 399 of")
}

func TestAListSaysHowManyItemsLieOutside(t *testing.T) {
	p := chrometest.Page(t, `<ul style="height:100px;overflow:auto">`+numbered(50, `<li style="height:20px">Item %d`)+`</ul>`)
	wantParts(t, bodyOf(take(t, p, nil)), true, `list [ref] scroll="0 px above, 900 px below" outside=45`, `"Item 4"`)
}

func TestTheInteractiveFilterKeepsAPriceWithItsButton(t *testing.T) {
	p := chrometest.Page(t, `<h1>Shop</h1><nav><a href=#>Home</a></nav>`+numbered(2, `<div class=card><h3>Mug</h3><p>$%d</p><button>Add</button></div>`))
	wantText(t, bodyOf(take(t, p, &a11y.Options{Filter: a11y.Interactive})), `
		link "Home" [ref]
		group
		  "Mug | $0"
		  button "Add" [ref]
		group
		  "Mug | $1"
		  button "Add" [ref]`)
}

func TestWhatIsCutCanBeReached(t *testing.T) {
	p := chrometest.Page(t, `<select aria-label=Land>`+numbered(200, `<option>Land %d`)+`<option selected>Home</select>
		<div style="height:3000px"></div><nav aria-label=Menu><ul>`+numbered(100, `<li>Part <a href=#>Link %d</a>`)+`</ul></nav>`)
	s := take(t, p, &a11y.Options{Filter: a11y.All, Depth: 2})
	wantParts(t, bodyOf(s), true, `combobox "Land" [ref] more=180`, `option "Home" (selected)`, `list [ref] more=300`, "300 lines too deep")
	wantParts(t, take(t, p, &a11y.Options{Ref: refNamed(t, s, "Land")}).String(), true, `"Land 199"`)
	wantParts(t, take(t, p, &a11y.Options{Ref: refNamed(t, s, "Menu")}).String(), true, `"Link 99"`)

	var links []string
	for opts := (a11y.Options{Filter: a11y.All, MaxChars: 700}); ; {
		page := take(t, p, &opts)
		if text := page.String(); len(text) > 700 {
			t.Fatalf("%d characters:\n%s", len(text), text)
		}
		for n := range page.All() {
			if n.Role == "link" {
				links = append(links, n.Name)
			}
		}
		if opts.Offset = page.Cut.Next; page.Cut.Lines == 0 {
			break
		}
	}
	if got := strings.Join(links, ","); got+"," != numbered(100, "Link %d,") {
		t.Errorf("paging gave %s", got)
	}
}

func TestAHugePageIsCutAndStillShowsWhatIsOnScreen(t *testing.T) {
	defer a11y.SetCaptureBudget(500)()
	p := chrometest.Page(t, `<main id=m></main><button style="position:fixed;top:0">Help</button>
		<script>m.innerHTML = Array.from({length: 3000}, (_, i) => "<p>Entry " + i).join("")</script>`)
	before := capture(t, p)
	s, err := before.View(everything)
	chrometest.Must(t, err)
	wantParts(t, s.String(), true, `"Entry 400"`, "too large to read at once")
	view, err := before.View(nil)
	chrometest.Must(t, err)
	wantParts(t, view.String(), true, `button "Help"`)

	chrometest.Eval(t, p, `m.lastChild.scrollIntoView(), m.nextSibling.textContent = "Helped"`)
	wantText(t, a11y.Diff(before, capture(t, p)).String(), `~ button "Helped" [ref] was "Help"`)
	chrometest.Eval(t, p, `scrollTo(0, 0)`)
	wantParts(t, take(t, p, &a11y.Options{Filter: a11y.All, Offset: 2990}).String(), true, `"Entry 2999"`)
}

func TestAViewHasAtMostTenThousandLines(t *testing.T) {
	list := &a11y.Node{Role: "list", Children: slices.Repeat([]*a11y.Node{{Role: a11y.RoleText, Name: "x"}}, 25_000)}
	for offset, next := range map[int]int{0: 10_000, 10_000: 19_999} {
		s, err := (&a11y.Snapshot{Nodes: []*a11y.Node{list}}).View(&a11y.Options{MaxChars: 1 << 30, Offset: offset})
		chrometest.Must(t, err)
		if lines := len(slices.Collect(s.All())); lines != 10_000 || s.Cut.Next != next || s.Cut.Lines != 25_001-next {
			t.Errorf("%d lines, cut = %#v", lines, s.Cut)
		}
	}
}

func TestBadOptionsAreRefused(t *testing.T) {
	s := &a11y.Snapshot{Nodes: []*a11y.Node{{Role: "button", Ref: "ref_1"}}}
	for want, opts := range map[string]a11y.Options{
		"no filter": {Filter: "some"}, "negative": {Depth: -1}, "past the end": {Offset: 5}, "not a ref": {Ref: "e7"}, "not in this snapshot": {Ref: "2"},
		"cannot pass 1000000": {Offset: 1_000_001},
	} {
		if _, err := s.View(&opts); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%+v gives %v, want %q", opts, err, want)
		}
	}
}

func TestSnapshotsAndChangesSurviveJSON(t *testing.T) {
	p := chrometest.Page(t, `<title>T</title><main><label><input type=checkbox id=c> Paid</label><a href=/a>Link</a><p id=o>One</p></main>`)
	before := take(t, p, everything)
	chrometest.Eval(t, p, `c.checked = true, o.textContent = "Two"`)
	changes := a11y.Diff(before, take(t, p, everything))
	for original, copied := range map[fmt.Stringer]fmt.Stringer{before: &a11y.Snapshot{}, changes: &a11y.Changes{}} {
		data, err := json.Marshal(original)
		chrometest.Must(t, err)
		chrometest.Must(t, json.Unmarshal(data, copied))
		if copied.String() != original.String() || copied.String() == "" {
			t.Errorf("%s came back as:\n%s", data, copied)
		}
	}
}
