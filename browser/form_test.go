package browser_test

import (
	"strings"
	"testing"

	"github.com/axdrive/axdrive/browser"
	"github.com/axdrive/axdrive/input"
	"github.com/axdrive/axdrive/internal/chrometest"
)

func TestFillReplacesTextThroughRealEditing(t *testing.T) {
	t.Parallel()
	s := visit(t, chrometest.Routes{
		"/": `<label>Town <input id=a value=old oninput="seen.push(event.isTrusted)"></label><textarea id=b>old</textarea>
			<div id=c contenteditable onfocus="setTimeout(() => getSelection().collapse(c, 0))"><p>one</p><p>two</p></div>
			<iframe src="{{other}}/frame"></iframe>`,
		"/frame": `<input id=d value=old oninput="top.postMessage(this.value, '*')">`,
	})
	s.ok(s.Fill(s.ctx, browser.Query{Label: "Town"}, "Łódź")).says(`value="Łódź"`)
	s.ok(s.Fill(s.ctx, css("#b"), "你好 👩‍🚀\n\t\"second\" </textarea>"))
	s.ok(s.Fill(s.ctx, css("#c"), "fresh\nwords")).omits("the page")
	s.ok(s.Fill(s.ctx, css("#d"), "framed"))
	s.expect(`[a.value, b.value, c.innerText.replace(/\n+/g, "/")].join("|")`, "Łódź|你好 👩‍🚀\n\t\"second\" </textarea>|fresh/words")
	s.ok(s.Fill(s.ctx, css("label"), ""))
	s.expect("a.value", "")
	s.saw("true,framed,true")
}

func TestFillTellsWhatThePageDidWithTheValue(t *testing.T) {
	t.Parallel()
	s := show(t, `<input id=short maxlength=4><input id=upper oninput="this.value = this.value.toUpperCase()">
		<input id=late oninput="setTimeout(() => this.value = '', 100)"><input id=fixed value=x oninput="this.value = 'x'">
		<input id=mask onkeydown="/^\d$/.test(event.key) && seen.push(event.key)" oninput="this.value = seen.join('-')">
		<input id=slots value=12 oninput="this.value = this.value.replace(/\D/g, '').padEnd(2, '_')">
		<div style="height:9px;overflow:auto"><div id=code contenteditable oninput="setTimeout(() => this.textContent = 'end')">old</div></div>
		<div><input id=tags oninput="if (this.value.endsWith(',')) { this.before(this.value); this.value = '' }"></div>
		<input id=echo oninput="const v = this.value; this.value = ''; setTimeout(() => this.value = v, 50)">
		<p><input id=swap onfocus="this.parentNode.innerHTML = '<input id=swap>'"></p><p><input id=lossy oninput="this.outerHTML = '<input id=lossy>'"></p>
		<p id=pin>`+strings.Repeat(`<input size=1 oninput="[...this.value].forEach((c, i) => pin.children[i].value = c)">`, 4))
	s.ok(s.Fill(s.ctx, css("#echo"), "hello")).omits("the page")
	s.ok(s.Fill(s.ctx, css("#swap"), "kept")).says(`value="kept"`)
	s.ok(s.Fill(s.ctx, css("#pin :first-child"), "1234")).says("spread the value")
	s.fails(s.Fill(s.ctx, css("#lossy"), "abc")).is(browser.ErrRejected)
	s.ok(s.Fill(s.ctx, css("#short"), "abcdef")).says(`cut the value after 4 of 6 characters: "abcd"`)
	s.ok(s.Fill(s.ctx, css("#upper"), "abc")).says(`reformatted the value as "ABC"`)
	s.fails(s.Fill(s.ctx, css("#late"), "abc")).is(browser.ErrRejected)
	s.fails(s.Fill(s.ctx, css("#fixed"), "abc")).is(browser.ErrRejected).says(`holds "x"`)
	s.ok(s.Fill(s.ctx, css("#mask"), "472")).says("4-7-2")
	s.fails(s.Fill(s.ctx, css("#slots"), "abc")).is(browser.ErrRejected)
	s.ok(s.Fill(s.ctx, css("#code"), "top\nmiddle\nend")).says("draws only part")
	s.ok(s.Fill(s.ctx, css("#tags"), "red,")).says("took the text out")
	s.expect("tags.parentNode.textContent", "red,")
}

func TestFillRefusesAndLeavesThingsUntouched(t *testing.T) {
	t.Parallel()
	s := show(t, `<script>oninput = e => seen.push(e.target.id)</script><input id=locked readonly value=a><fieldset disabled><input id=off></fieldset>
		<input id=shy onfocus="setTimeout(() => greedy.focus())"><input id=greedy aria-label=Greedy><input id=n type=number value=3><p id=text>text</p>
		<input id=sly onbeforeinput="greedy.focus()">`)
	s.fails(s.Fill(s.ctx, css("#locked"), "b")).is(browser.ErrReadOnly)
	s.fails(s.Fill(s.ctx, css("#shy"), "b")).is(browser.ErrRejected).says("Greedy")
	s.fails(s.Fill(s.ctx, css("#sly"), "b")).is(browser.ErrRejected)
	s.fails(s.Fill(s.ctx, css("#n"), "three")).says("a number")
	s.fails(s.Fill(s.ctx, css("#text"), "b")).says("not a form field")
	s.fails(s.Fill(s.ctx, css("#greedy"), strings.Repeat("x", input.MaxInserted+1))).says("limit")
	s.fails(s.Fill(s.ctx, css("#off"), "b")).says("disabled")
	s.saw("")
	s.expect("greedy.value", "")
}

func TestPickersTakeOnlyValidValues(t *testing.T) {
	t.Parallel()
	s := show(t, `<script>onchange = e => seen.push(e.target.value)</script><input type=date max=2030-01-01><input type=time>
		<input type=range step=5><input type=color>`)
	for _, c := range [][]string{
		{"date", "2028-02-29", "2027-02-29", "03/04/2027", "2031-01-01"}, {"time", "09:30", "25:00"},
		{"range", "35", "36", "500", "high"}, {"color", "#3366FF", "blue-ish"},
	} {
		field := css("[type=" + c[0] + "]")
		s.ok(s.Fill(s.ctx, field, c[1])).omits("the page")
		for _, bad := range c[2:] {
			s.fails(s.Fill(s.ctx, field, bad)).says("nothing was changed")
		}
	}
	s.saw("2028-02-29,09:30,35,#3366ff")
	s.expect(`[...document.querySelectorAll("input")].map(i => i.value).join()`, "2028-02-29,09:30,35,#3366ff")
}

func TestSelect(t *testing.T) {
	t.Parallel()
	const options = `<option value=s>Small<option value=m>Medium<option value=l>Large<option disabled>Huge</select>`
	s := show(t, `<select id=one onchange="seen.push(this.value)">`+options+`<select id=many multiple>`+options+
		`<select id=stuck onchange="this.selectedIndex = 0">`+options+
		`<div id=combo role=combobox tabindex=0 onclick="setTimeout(() => list.hidden = false, 50)">Fruit</div>
		<ul id=list role=listbox hidden onclick="combo.textContent = event.target.textContent; this.hidden = true"><li role=option>Pear<li role=option>Pea</ul>
		<p id=owner role=combobox aria-expanded=true aria-controls=list>Other</p><ul id=dead role=listbox><li role=option aria-selected=false>Fig</ul>`)
	s.ok(s.Select(s.ctx, css("#one"), browser.Option{Value: "m"}))
	s.ok(s.Select(s.ctx, css("#one"), browser.Option{Index: new(0)}))
	s.ok(s.Fill(s.ctx, css("#one"), " large "))
	s.ok(s.Click(s.ctx, css("#one option[value=m]"), nil))
	s.fails(s.Fill(s.ctx, css("#one"), "Tiny")).says(`no option "Tiny"`, `"Medium"`)
	s.fails(s.Fill(s.ctx, css("#one"), "Huge")).says("disabled")
	s.saw("m,s,l,m")
	s.ok(s.Select(s.ctx, css("#many"), browser.Option{Label: "Small"}, browser.Option{Text: "l"}))
	s.expect("[...many.selectedOptions].map(o => o.value).join()", "s,l")
	s.fails(s.Fill(s.ctx, css("#stuck"), "Large")).is(browser.ErrRejected)
	s.fails(s.Fill(s.ctx, css("#combo"), "ear")).says(`the nearest is "Pear"`)
	s.fails(s.Fill(s.ctx, css("#dead"), "Fig")).is(browser.ErrRejected)
	s.fails(s.Fill(s.ctx, css("#owner"), "Fig")).says(`no option "Fig"`)
	s.ok(s.Fill(s.ctx, css("#combo"), "Pea"))
	s.expect("combo.textContent", "Pea")
	s.js(`combo.outerHTML = '<input id=combo role=combobox readonly onclick="window.list.hidden = false">'`)
	s.ok(s.Fill(s.ctx, css("#combo"), "Pear"))
	s.expect("combo.textContent", "Pear")
}

func TestSetChecked(t *testing.T) {
	t.Parallel()
	s := show(t, `<label><input id=box type=checkbox hidden onclick="seen.push(event.isTrusted)">Styled</label><input id=no type=checkbox onclick="return false">
		<input id=radio type=radio checked><input id=mixed type=checkbox><script>mixed.indeterminate = true</script>
		<span id=lamp role=switch aria-checked=false onclick="setTimeout(() => this.ariaChecked = true, 50)">Lamp</span>`)
	s.ok(s.SetChecked(s.ctx, css("#box"), true))
	s.ok(s.SetChecked(s.ctx, css("#box"), true)).says("already")
	s.ok(s.Fill(s.ctx, css("#lamp"), "true")).says("checked")
	s.ok(s.SetChecked(s.ctx, css("#mixed"), false))
	s.fails(s.SetChecked(s.ctx, css("#no"), true)).is(browser.ErrRejected)
	s.fails(s.SetChecked(s.ctx, css("#radio"), false)).says("radio")
	s.expect("[box.checked, lamp.ariaChecked, mixed.checked, mixed.indeterminate, seen].join()", "true,true,false,false,true")
}

func TestTypingKeepsPaceWithTheFocus(t *testing.T) {
	t.Parallel()
	s := show(t, strings.Repeat(`<input maxlength=4 oninput="this.value.length == 4 && setTimeout(() => this.nextElementSibling.focus(), 40)">`, 3)+
		`<input id=last maxlength=20><input id=after>`)
	s.fails(s.Type(s.ctx, "lost")).is(input.ErrNoFocus)
	s.ok(s.Click(s.ctx, css("input:first-of-type"), nil))
	s.ok(s.Type(s.ctx, "aaaabbbbccccdd\tee"))
	s.ok(s.Press(s.ctx, "Backspace", &browser.KeyOptions{Repeat: 2}))
	s.ok(s.InsertText(s.ctx, "ff"))
	s.ok(s.Press(s.ctx, "shift+Tab End", nil))
	s.fails(s.Type(s.ctx, strings.Repeat("d", 30))).is(input.ErrFieldFull).says("typed 18 of 30")
	s.fails(s.Press(s.ctx, "Entre", nil)).is(input.ErrUnknownKey)
	s.expect(`[...document.querySelectorAll("input")].map(i => i.value).join()`, "aaaa,bbbb,cccc,"+strings.Repeat("d", 20)+",ff")

	s = show(t, strings.Repeat(`<input oninput="this.value = this.value.slice(-1); setTimeout(() => this.nextElementSibling?.focus(), 30)">`, 4))
	s.ok(s.Click(s.ctx, css("input:first-of-type"), nil))
	s.ok(s.Type(s.ctx, "1234"))
	s.expect(`[...document.querySelectorAll("input")].map(i => i.value).join()`, "1,2,3,4")
}

func TestKeysStopAtTheNextPage(t *testing.T) {
	t.Parallel()
	s := visit(t, chrometest.Routes{"/": `<form action=/next><input></form>`, "/next": `<p>Next`})
	s.ok(s.Click(s.ctx, css("input"), nil))
	s.fails(s.Press(s.ctx, "Enter"+strings.Repeat(" x", 900), nil)).says("of 901 keys", "may have taken effect")
}

func TestWhatGoesIntoASecretFieldIsNeverEchoed(t *testing.T) {
	t.Parallel()
	s := visit(t, chrometest.Routes{"/next": `<script>document.write(location.search)</script>`, "/": `<form action=/next><input id=user>
		<input id=a name=a type=password oninput="echo.textContent = this.value; this.setAttribute('value', this.value)" maxlength=30>
		<input id=b name=b type=password><button>Send</button></form><p id=echo></p>`})
	s.ok(s.Fill(s.ctx, css("#a"), "first canary")).omits("canary").says("[value redacted]")
	s.ok(s.Click(s.ctx, css("#a"), nil))
	s.ok(s.Type(s.ctx, "\tsecond-canary\n")).omits("canary").says("navigated")
	told{t: t, text: s.readAll() + s.URL()}.omits("canary")
}

func TestADiffDoesNotGiveAwayWhatWasShownBeforeItWasKnownToBeSecret(t *testing.T) {
	t.Parallel()
	s := show(t, `<p>Try the password open-canary here.</p><input type=password>`)
	s.ok(s.Fill(s.ctx, css("input"), "open-canary")).omits("canary")
}

func TestTypingFollowsTheFocusIntoASlowFrameOfAnotherSite(t *testing.T) {
	t.Parallel()
	s := visit(t, chrometest.Routes{
		"/": `<input id=first onkeydown="event.key == 'a' && frames[0].postMessage('', '*')"><iframe id=f></iframe>
			<script>f.src = "{{other}}/frame".replace("//", "//slow.")</script>`,
		"/frame": `<input aria-label=Second><script>onmessage = () => { for (const until = Date.now() + 600; Date.now() < until;); }</script>`,
	})
	chrometest.Eventually(t, "the frame has loaded", func() bool { return strings.Contains(s.readAll(), "Second") })
	s.ok(s.Click(s.ctx, css("#first"), nil))
	s.ok(s.Type(s.ctx, "a\tbc")).says(`"Second"`, `value="bc"`)
}
