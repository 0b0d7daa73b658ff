package a11y_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/axdrive/axdrive/a11y"
	"github.com/axdrive/axdrive/internal/chrometest"
)

func TestADiffTellsWhatChanged(t *testing.T) {
	const board = `<section aria-label=Todo id=todo><button id=a>A</button><button id=b>B</button><button id=c>C</button></section><section aria-label=Done id=done><p>None</p></section>`
	p := chrometest.Page(t, `<body>`)
	for _, c := range []struct{ name, html, change, want string }{
		{"text", `<p id=o>Total 4</p>`, `o.textContent = "Total 5"`, `~ "Total 5" was "Total 4"`},
		{"state", `<input type=checkbox aria-label=Paid id=c checked>`, `c.checked = false`, `~ checkbox "Paid" [ref] was (checked)`},
		{"off screen", `<p style="margin-top:5000px" id=o>Old</p>`, `o.after(Object.assign(document.createElement("button"), {textContent: "New"}))`, `+ button "New" [ref]`},
		{"scrolling", `<div id=s style="height:99px;overflow:auto">` + numbered(99, `<p>%d</p>`) + `</div><p style="margin-top:5000px">End`, `s.scrollTop = 500, scrollTo(0, 4000)`, ``},
		{"redrawing", `<div id=c><h2>Same</h2><ul><li>One <a href=#>x</a><li>Two <a href=#>x</a></ul></div>`, `c.innerHTML += ""`, ``},
		{"focus", `<input aria-label=A id=a value=x>`, `a.focus()`, `focus: textbox "A" [ref]`},
		{"a redrawn row", `<ul id=l><li>Ann <button>x</button> <b>due</b><li>Bo <button>x</button> <b>due</b></ul>`, `l.innerHTML = l.innerHTML.replace(/(Bo.*)due/, "$1paid")`, `
			in listitem "Bo paid":
			  ~ "paid" was "due"`},
		{"a removed row", `<ul id=l><li>Ann <button>x</button><li>Bo <button>x</button><li>Cy <button>x</button></ul>`, `l.children[1].remove()`, `
			- listitem
			  - "Bo"
			  - button "x" [ref]`},
		{"order", board, `c.after(a)`, `
			in region "Todo" [ref]:
			  > button "A" [ref] now after button "C" [ref]`},
		{"another parent", board, `done.replaceChildren(b)`, `
			in region "Done" [ref]:
			  - "None"
			  > button "B" [ref] now first`},
		{"a redrawn column", `<div id=c><section aria-label="Todo 2"><p>Wash</p><p>Dry</p></section></div>`, `c.innerHTML = c.innerHTML.replace("2", "3").replace("</s", "<p>Fold</p></s")`, `
			~ region "Todo 3" [ref] was "Todo 2"
			  + "Fold"`},
		{"a step marked by a class", `<div id=a class="step active"><p>1<p>Account</div><div id=b class=step><p>2<p>Plan</div>`, `a.classList.remove("active"), b.classList.add("active")`, `
			- group "1 Account"
			+ group "2 Plan" (active)`},
		{"a dialog", `<dialog id=d aria-label=Ask>Sure? <button>Yes</button></dialog>`, `d.showModal()`, `
			+ dialog "Ask" [ref] (modal)
			  + "Sure?"
			  + button "Yes" [ref] (focused)`},
	} {
		t.Run(c.name, func(t *testing.T) {
			show(t, p, c.html)
			take(t, p, everything)
			before := capture(t, p)
			chrometest.Eval(t, p, "void ("+c.change+")")
			changes := a11y.Diff(before, capture(t, p))
			wantText(t, changes.String(), c.want)
			if changes.Empty() != (c.want == "") {
				t.Errorf("Empty() = %v", changes.Empty())
			}
		})
	}
}

func TestALargeChangeIsBoundedOrReadAfresh(t *testing.T) {
	p := chrometest.Page(t, `<main id=m>`+numbered(300, `<p>Old %d</p>`)+`</main><p id=a role=alert></p>`)
	before := capture(t, p)
	chrometest.Eval(t, p, `m.insertAdjacentHTML("afterbegin", "`+numbered(100, `<p>New %d</p>`)+`"), a.textContent = "Declined"`)
	middle := capture(t, p)
	if changes := a11y.Diff(before, middle); len(changes.Lines) != 60 || changes.Cut != 42 || !strings.Contains(changes.String(), "Declined") {
		t.Errorf("%d lines, %d cut:\n%s", len(changes.Lines), changes.Cut, changes)
	}
	chrometest.Eval(t, p, `m.innerHTML = "`+numbered(100, `<a href=#>Link %d</a><br>`)+`"`)
	if changes := a11y.Diff(middle, capture(t, p)); changes.Fresh == nil || changes.Fresh.String() != take(t, p, nil).String() {
		t.Errorf("a new page gives:\n%s", changes)
	}
}

// randomPage builds and edits trees whose lines repeat often, as on real pages.
type randomPage struct{ *rand.Rand }

func (r randomPage) node(depth int) *a11y.Node {
	n := &a11y.Node{Role: []string{a11y.RoleText, "button", "listitem", "group"}[r.IntN(4)], Name: fmt.Sprint("w", r.IntN(1+r.IntN(60))), OffScreen: r.IntN(2) == 0}
	if n.Interactive = n.Role == "button"; n.Role != a11y.RoleText && depth < 4 {
		for range r.IntN(5) {
			n.Children = append(n.Children, r.node(depth+1))
		}
	}
	return n
}

func (r randomPage) edit(nodes []*a11y.Node, rarity int) (edited []*a11y.Node) {
	for _, n := range nodes {
		c := *n
		c.Children = r.edit(n.Children, rarity)
		switch r.IntN(rarity) {
		case 0:
			continue
		case 1:
			edited = append(edited, r.node(3))
		case 2:
			c.Name += "!"
		case 3:
			c.States = []string{"checked"}
		case 4:
			edited = slices.Insert(edited, 0, &c)
			continue
		}
		edited = append(edited, &c)
	}
	return edited
}

func TestEveryChangedLineIsInTheDiffOrCountedAsCut(t *testing.T) {
	for seed := range uint64(600) {
		r := randomPage{rand.New(rand.NewPCG(seed, 1))}
		before := &a11y.Snapshot{}
		for range 1 + r.IntN(12) {
			before.Nodes = append(before.Nodes, r.node(0))
		}
		after := &a11y.Snapshot{Nodes: r.edit(before.Nodes, 6+r.IntN(200))}
		changes := a11y.Diff(before, after)

		// Count each line in and out, and let the diff settle the balance.
		key := func(n *a11y.Node) string { return n.Role + n.Name }
		gained, lost := map[string]int{}, map[string]int{}
		for n := range after.All() {
			gained[n.String()]++
			lost[key(n)]--
		}
		for n := range before.All() {
			gained[n.String()]--
			lost[key(n)]++
		}
		for _, line := range changes.Lines {
			switch {
			case line.Kind == a11y.Removed:
				lost[key(line.Node)]--
			case line.Was != nil:
				lost[key(line.Was)]--
				fallthrough
			case line.Kind == a11y.Added:
				gained[line.Node.String()]--
			}
		}
		balances := []map[string]int{gained, lost}
		if changes.Fresh != nil {
			balances = balances[:1] // what is not in a fresh read is not on screen
			for n := range changes.Fresh.All() {
				gained[n.String()]--
			}
		}
		for _, balance := range balances {
			untold := 0
			for _, n := range balance {
				untold += max(n, 0)
			}
			if untold > changes.Cut {
				t.Fatalf("seed %d: %d lines untold and %d cut\n%s\n\n%s\n\n%s", seed, untold, changes.Cut, before, after, changes)
			}
		}
		if same := before.String() == after.String(); same != changes.Empty() {
			t.Fatalf("seed %d: same = %v\n%s\n\n%s\n\n%s", seed, same, before, after, changes)
		}
	}
}

func TestASortedListIsReadAfresh(t *testing.T) {
	p := chrometest.Page(t, `<ul id=l>`+numbered(15, `<li>Item %d</li>`)+`</ul>`)
	before := capture(t, p)
	chrometest.Eval(t, p, `l.append(...[...l.children].reverse())`)
	if changes := a11y.Diff(before, capture(t, p)); changes.Fresh == nil || changes.Cut != 0 {
		t.Errorf("got\n%v", changes)
	}
}
