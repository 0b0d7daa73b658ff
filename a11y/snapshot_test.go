package a11y_test

import (
	"regexp"
	"strings"
	"testing"

	"github.com/axdrive/axdrive/a11y"
	"github.com/axdrive/axdrive/cdp"
	"github.com/axdrive/axdrive/internal/chrometest"
	"github.com/axdrive/axdrive/internal/dom"
)

var (
	everything = &a11y.Options{Filter: a11y.All, Depth: 1000, MaxChars: 10_000_000}
	anyRef     = regexp.MustCompile(`ref_\d+`)
)

func TestMain(m *testing.M) { chrometest.Main(m) }

func take(t *testing.T, p *cdp.Page, opts *a11y.Options) *a11y.Snapshot {
	t.Helper()
	s, err := a11y.Take(chrometest.Context(t), p, opts)
	chrometest.Must(t, err)
	return s
}

func capture(t *testing.T, p *cdp.Page) *a11y.Snapshot {
	t.Helper()
	s, err := a11y.Capture(chrometest.Context(t), p)
	chrometest.Must(t, err)
	return s
}

// bodyOf returns a snapshot's lines after the first, without ref numbers.
func bodyOf(s *a11y.Snapshot) string {
	_, body, _ := strings.Cut(s.String(), "\n")
	return anyRef.ReplaceAllString(body, "ref")
}

// unindent takes the tabs out of a raw string.
func unindent(text string) string { return strings.TrimSpace(strings.ReplaceAll(text, "\t", "")) }

func wantText(t *testing.T, got, want string) {
	t.Helper()
	if got, want = anyRef.ReplaceAllString(got, "ref"), unindent(want); got != want {
		t.Errorf("got:\n%s\nwant:\n%s", got, want)
	}
}

func wantParts(t *testing.T, text string, present bool, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if strings.Contains(text, part) != present {
			t.Errorf("%q present = %v in:\n%.3000s", part, !present, text)
		}
	}
}

// show replaces a page's body, which is much quicker than opening a tab.
func show(t *testing.T, p *cdp.Page, html string) {
	t.Helper()
	chrometest.Eval(t, p, "document.body.replaceWith(document.createElement('body')), scrollTo(0, 0), document.body.append(document.createRange().createContextualFragment(`"+html+"`))")
}

func TestEachKindOfContentReadsAsItShould(t *testing.T) {
	p := chrometest.Page(t, `<body>`)
	for _, c := range []struct{ name, html, want string }{
		{"inline text joins", `<div><div><p>One <b>bold</b> <i>mo</i>ve, <a href="/a">see this</a>.</p></div></div><p>Two<br>lines</p><pre><b>a</b>
  <b>b</b></pre>`, `
			"One bold move,"
			link "see this" [ref] href="/a"
			"Two"
			"lines"
			"a\n  b"`},
		{"text is printed once", `<h2><a href="#x">Tea</a></h2><a href="#y"><img alt="Pot" width=9 height=9><h3>Big pot</h3></a>
			<label for=a>City</label><input id=a value=Oslo><fieldset><legend>Size</legend><label><input type=radio checked> Small</label></fieldset>`, `
			heading level=2
			  link "Tea" [ref] href="#x"
			link "Pot Big pot" [ref] href="#y" level=3
			textbox "City" [ref] value="Oslo"
			group "Size"
			  radio "Small" [ref] (checked)`},
		{"states", `<input type=checkbox aria-label=A id=m><script>m.indeterminate=true</script><button aria-expanded=true aria-haspopup=menu>B</button>
			<button aria-pressed=true disabled>C</button><input aria-label=D readonly required><input aria-label=E type=email value=x>
			<a href=# aria-current=page>F</a><input aria-label=G id=g><script>g.focus()</script><details><summary>H</summary>inside</details>`, `
			checkbox "A" [ref] (mixed)
			button "B" [ref] (expanded, haspopup)
			button "C" [ref] (disabled, pressed)
			textbox "D" [ref] (readonly, required)
			textbox "E" [ref] (invalid) value="x"
			link "F" [ref] (current)
			textbox "G" [ref] (focused)
			button "H" [ref] (collapsed)`},
		{"states kept in classes", `<ul><li class=is-active><a href=#a>A</a><li class="inactive not-selected disabled:opacity-5"><a href=#b>B</a></ul>
			<div class="mail unread"><b>Hi</b></div><div class=mail><b>Yo</b></div>`, `
			list
			  link "A" [ref] (active) href="#a"
			  link "B" [ref] href="#b"
			"Hi" (unread)
			"Yo"`},
		{"tables", `<table><thead><tr><th>Name<th aria-sort=ascending>Age<th></thead><tr><td>Ann<td>30<td><button>Edit</button><tr><td>Bo<td><td>-</table>`, `
			table [ref]
			  row "Name" [ref]
			    columnheader "Age" [ref] (sorted-ascending)
			  row "Ann | 30" [ref]
			    button "Edit" [ref]
			  row "Bo |  | -" [ref]`},
		{"cards", `<div class=card><p>Mug</p><p>$4</p><button>Add</button></div><div class="card sale"><p>Pot</p><p>$9</p><button>Add</button></div>`, `
			group
			  "Mug"
			  "$4"
			  button "Add" [ref]
			group
			  "Pot"
			  "$9"
			  button "Add" [ref]`},
		{"cards that differ in class or are inline", `<div><x-card>Pen <button>Add</button></x-card><x-card>Ink <button>Add</button></x-card></div>
			<div class="odd post-1">Mug <button>Add</button></div><div class="even post-2">Pot <button>Add</button></div>`, `
			group
			  "Pen"
			  button "Add" [ref]
			group
			  "Ink"
			  button "Add" [ref]
			group
			  "Mug"
			  button "Add" [ref]
			group
			  "Pot"
			  button "Add" [ref]`},
		{"cards with something between them", `<div class="featured card">Mug <button>Add</button></div><div class=rule></div><div class=card>Pot <button>Add</button></div>`, `
			group
			  "Mug"
			  button "Add" [ref]
			group
			  "Pot"
			  button "Add" [ref]`},
		{"a closed details hides what has no box", `<div id=d>Slotted</div>
			<script>d.attachShadow({mode: "open"}).innerHTML = "<details><summary>More</summary><slot></slot></details>"</script>`, `
			button "More" [ref] (collapsed)`},
		{"a branch is no part of a name", `<div role=treeitem>Root<div role=group><div role=treeitem>Leaf</div></div></div>`, `
			treeitem "Root" [ref]
			  treeitem "Leaf" [ref]`},
		{"a shape's title", `<svg><rect width=9 height=9 onclick=""><title>March</title></rect></svg>`, `
			clickable "March" [ref]`},
		{"a cursor for dragging", `<div style="cursor:grab"><b>Task</b></div><div draggable=true><i style="cursor:move">Grip</i></div>`, `
			generic "Task" [ref] (draggable)
			generic "Grip" [ref] (draggable)`},
		{"prose as a pane", `<style>.overflow-auto,dd{height:20px;line-height:20px;overflow:auto}</style><p class=overflow-auto>a<br>b</p><dd>c<br>d</dd>`, `
			scrollable [ref] scroll="0 px above, 20 px below"
			  "a"
			  "b"
			scrollable [ref] scroll="0 px above, 20 px below"
			  "c"
			  "d"`},
		{"a secret in a placeholder", `<input type=password aria-label=Key value=hunter22><div contenteditable aria-label=Note data-placeholder=hunter22></div>`, `
			textbox "Key" [ref] value="[value redacted]"
			textbox "Note" [ref] placeholder="[value redacted]"`},
		{"clickable things", `<style>i{display:inline-block;width:9px;height:9px}.row,.pin{cursor:pointer}</style>
			<div id=a>Heard</div><div tabindex=0>Tabbed</div><div class=row>Lunch <b>today</b><i class=icon-trash id=b></i><i class=pin></i><i class=dot></i></div>
			<ul id=c><li>One<li>Two</ul><script>for (const e of [a, b, c, document.body]) e.addEventListener("click", () => {})</script>`, `
			clickable "Heard" [ref]
			clickable "Tabbed" [ref]
			clickable "Lunch today" [ref]
			  clickable [ref] hint="trash"
			  clickable [ref] hint="pin"
			list [ref] (clickable)
			  listitem "One" [ref] (clickable)
			  listitem "Two" [ref] (clickable)`},
		{"hints", `<p>Postcode <input></p><p><button data-testid=closeCart></button><button><img src="/img/zoom-in.png"></button><button><svg><use href="#icon-bell"/></svg></button>`, `
			"Postcode"
			textbox [ref] hint="Postcode"
			button [ref] hint="close cart"
			button [ref] hint="zoom in"
			button [ref] hint="bell"`},
		{"dragging", `<div class=lane><div draggable=true>Task</div></div><div class=lane></div><section id=z>Files</section><script>z.ondrop = () => {}</script>`, `
			generic [ref] (droppable)
			  generic "Task" [ref] (draggable)
			generic [ref] (droppable)
			generic [ref] (droppable)
			  "Files"`},
		{"what is rendered", `<p aria-hidden=true>Shown</p><p hidden>No</p><div style="visibility:hidden">No <b style="visibility:visible">Yes</b></div>
			<div style="display:contents"><button>Boxless</button></div><input type=hidden value=no><div hidden=until-found>No</div><canvas></canvas>`, `
			"Shown"
			"Yes"
			button "Boxless" [ref]
			canvas [ref] hint="needs a screenshot"`},
		{"styled boxes", `<label><input type=radio checked hidden>Small</label><input id=c type=checkbox style="position:absolute;left:-9999px"><label for=c>Milk</label>`, `
			radio "Small" [ref] (checked)
			checkbox "Milk" [ref]`},
		{"fields", `<div contenteditable aria-label=Note><p>One</p><p>Two</p></div><select aria-label=Sort><option value=new>Newest<option>Oldest</select>
			<input type=password aria-label=Key value=hunter22><p style="-webkit-text-security:disc">masked</p><input type=range aria-label=Level min=1 max=5 value=2>`, `
			textbox "Note" [ref] value="One\nTwo"
			combobox "Sort" [ref]
			  option "Newest" (selected) value="new"
			  option "Oldest"
			textbox "Key" [ref] value="[value redacted]"
			"[value redacted]"
			slider "Level" [ref] value="2" min=1 max=5`},
		{"panes", `<div id=s style="height:100px;overflow:auto"><div style="height:500px">Long</div></div><script>s.scrollTop = 30</script>`, `
			scrollable [ref] scroll="30 px above, 370 px below"
			  "Long"`},
		{"text cannot forge a line", `<pre>a
button "Pay" [ref_1]</pre><p id=h></p><script>h.textContent = "x\\u2028y\\ud83d\\u0001\\t<"</script>`, `
			"a\nbutton \"Pay\" [ref]"
			"x\u2028y�  <"`},
		{"clobbered names", `<form><input name=firstChild aria-label=A><input name=getAttributeNames aria-label=B><input name=clientHeight aria-label=C>
			<input name=checkVisibility aria-label=D></form><img name=documentElement><img name=title><img name=evaluate>`, `
			form [ref]
			  textbox "A" [ref]
			  textbox "B" [ref]
			  textbox "C" [ref]
			  textbox "D" [ref]`},
	} {
		t.Run(c.name, func(t *testing.T) {
			show(t, p, c.html)
			wantText(t, bodyOf(take(t, p, everything)), c.want)
		})
	}
}

func TestShadowRootsAreReadAsTheyAppear(t *testing.T) {
	p := chrometest.Page(t, `<div id=open><b slot=s>Slotted</b><i>Unslotted</i></div><div id=late>Light</div><div id=deep></div><script>
		window.open = null; document.getElementById("open").attachShadow({mode: "open"}).innerHTML = "<p>Before <slot name=s></slot></p><slot name=t>Fallback</slot>"</script>`)
	wantText(t, bodyOf(take(t, p, nil)), `"Before Slotted"
		"Fallback"
		"Light"`)

	chrometest.Eval(t, p, `root = late.attachShadow({mode: "closed"}), root.innerHTML = "<button><slot></slot></button><p></p>"`)
	wantParts(t, bodyOf(take(t, p, nil)), true, `button "Light" [ref]`)

	chrometest.Eval(t, p, `root.lastChild.attachShadow({mode: "closed"}).append("Only text")
		for (var at = deep, i = 0; i < 300; i++) at = at.appendChild(document.createElement("div"))
		at.attachShadow({mode: "closed"}).innerHTML = "<a href=#>Far down</a>"`)
	wantParts(t, bodyOf(take(t, p, nil)), true, `"Only text"`, `link "Far down"`)
}

func TestListenersAreFollowedAsTheyComeAndGo(t *testing.T) {
	p := chrometest.Page(t, `<div id=a>Tile</div><script>var f = () => {}</script>`)
	wantText(t, bodyOf(take(t, p, nil)), `"Tile"`)
	chrometest.Eval(t, p, `a.addEventListener("pointerdown", f)`)
	wantText(t, bodyOf(take(t, p, nil)), `clickable "Tile" [ref]`)
	chrometest.Eval(t, p, `a.removeEventListener("pointerdown", f)`)
	wantText(t, bodyOf(take(t, p, nil)), `"Tile"`)
}

func TestKnownSecretsAreScrubbedBeforeTheyAreQuotedOrCut(t *testing.T) {
	secret := `pa"ss-` + strings.Repeat("w", 60)
	p := chrometest.Page(t, `<title>`+secret+`</title><a href='/`+secret+`'>Go</a><input aria-label=A value='`+secret+`'><p>`+strings.Repeat("x", 1990)+secret+`</p>`)
	dom.Secrets(p).Add(secret)
	text := take(t, p, everything).String()
	wantParts(t, text, false, "ss-w", "wwww")
	if got := strings.Count(text, "[value redacted]"); got != 4 {
		t.Errorf("%d masks in:\n%s", got, text)
	}
}

func TestAnOptionDoesNotTellASecretChoice(t *testing.T) {
	ctx, p := chrometest.Context(t), chrometest.Page(t, `<select id=s><option>01<option selected>02</select>`)
	option, err := a11y.SelectOne(ctx, p, a11y.Query{Selector: "option[selected]"})
	chrometest.Must(t, err)
	chrometest.Eval(t, p, `s.autocomplete = "cc-exp-month"`)
	lines, err := a11y.Describe(ctx, p, option)
	chrometest.Must(t, err)
	wantText(t, lines[0].String(), `option "[value redacted]" [ref]`)
}

func TestADraggableOfAnyRoleHasARef(t *testing.T) {
	p := chrometest.Page(t, `<ul><li draggable=true>First<li draggable=true>Second</ul>`)
	wantText(t, take(t, p, nil).Nodes[0].Children[0].String(), `listitem "First" [ref] (draggable)`)
}
