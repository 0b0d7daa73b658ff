package a11y_test

import (
	"encoding/json"
	"errors"
	"regexp"
	"strings"
	"testing"

	"github.com/axdrive/axdrive/a11y"
	"github.com/axdrive/axdrive/cdp"
	"github.com/axdrive/axdrive/internal/chrometest"
	"github.com/axdrive/axdrive/internal/dom"
)

var refNumber = regexp.MustCompile(` \[?ref_\d+\]?`)

// idsMatching returns the id attributes of a query's matches.
func idsMatching(t *testing.T, p *cdp.Page, q a11y.Query) string {
	t.Helper()
	elements, err := a11y.Select(chrometest.Context(t), p, q)
	chrometest.Must(t, err)
	return idsOfElements(t, p, elements...)
}

func idsOfElements(t *testing.T, p *cdp.Page, elements ...dom.Element) string {
	t.Helper()
	details, err := a11y.Inspect(chrometest.Context(t), p, elements...)
	chrometest.Must(t, err)
	var ids []string
	for _, d := range details {
		ids = append(ids, d.Attributes["id"])
	}
	return strings.Join(ids, " ")
}

func refMatching(t *testing.T, p *cdp.Page, selector string) string {
	t.Helper()
	found, err := a11y.Search(chrometest.Context(t), p, a11y.Query{Selector: selector})
	chrometest.Must(t, err)
	if len(found.Nodes) != 1 {
		t.Fatalf("%s matches:\n%s", selector, found)
	}
	return found.Nodes[0].Ref
}

func TestEachCriterionOfAQuery(t *testing.T) {
	p := chrometest.Page(t, `
		<label for=for>Street *</label><input id=for placeholder="12 High Road">
		<label>Town <select id=nested><option id=bergen>Bergen</select></label>
		<span id=cap>Floor</span><input id=by aria-labelledby=cap><section id=sec aria-labelledby=cap>x</section>
		<input id=aria aria-label="Door bell" title="Ring twice" data-testid=bell>
		<button id=save><span>Save</span></button><button id=draft>Save <b id=bold>draft</b></button>
		<input id=send type=submit value="Send off"><a id=loud href=# style="text-transform:uppercase">Call us</a>
		<p id=para>Café   au
		lait<span hidden id=ghost>, decaf</span></p>
		<button id=bin><i class="fa fa-trash-alt"></i></button><span id=star class="material-icons">star</span>
		<button id=gear><svg><use href="#icon-gear"/></svg></button><img id=pic src="/img/printer.png?v=2">
		<div id=tile style="cursor:pointer">Meadow</div>
		<ul id=list><li id=one>Row</li><li id=two>Row</li><li id=three hidden>Row</li></ul>
		<form id=form><input name=localName><input name=matches><input name=attributes><input name=querySelectorAll></form>`)
	for _, c := range []struct {
		query a11y.Query
		want  string
	}{
		{a11y.Query{Label: "street"}, "for"},
		{a11y.Query{Label: "Town"}, "nested"},
		{a11y.Query{Label: "Bergen"}, ""},
		{a11y.Query{Label: "Floor"}, "by"},
		{a11y.Query{Label: "Door bell"}, "aria"},
		{a11y.Query{AriaLabel: "bell"}, "aria"},
		{a11y.Query{Title: "twice"}, "aria"},
		{a11y.Query{TestID: "bell"}, "aria"},
		{a11y.Query{TestID: "bel"}, ""},
		{a11y.Query{Placeholder: "high road"}, "for"},
		{a11y.Query{Text: "save"}, "save draft"},
		{a11y.Query{Text: "save draft"}, "draft"},
		{a11y.Query{Text: "draft", Tag: "B"}, "bold"},
		{a11y.Query{ExactText: "Save"}, "save"},
		{a11y.Query{ExactText: "save"}, ""},
		{a11y.Query{ExactText: "CALL US"}, "loud"},
		{a11y.Query{ExactText: "Cafe\u0301 au lait"}, "para"},
		{a11y.Query{Text: "decaf"}, "ghost"},
		{a11y.Query{Text: "Send off"}, "send"},
		{a11y.Query{Text: "Bergen"}, "bergen"},
		{a11y.Query{Text: ".*"}, ""},
		{a11y.Query{Icon: "trash"}, "bin"},
		{a11y.Query{Icon: "gear", Role: "button"}, "gear"},
		{a11y.Query{Icon: "star"}, "star"},
		{a11y.Query{Icon: "printer"}, "pic"},
		{a11y.Query{Role: "button", Name: "send"}, "send"},
		{a11y.Query{Role: "clickable", Name: "Meadow"}, "tile"},
		{a11y.Query{Tag: "form"}, "form"},
		{a11y.Query{Selector: `li[id^="t"]`}, "two three"},
		{a11y.Query{Tag: "li", Visibility: a11y.Visible}, "one two"},
		{a11y.Query{Tag: "li", Visibility: a11y.Hidden}, "three"},
		{a11y.Query{Tag: "li", Index: new(0)}, "one"},
		{a11y.Query{Tag: "li", Index: new(-1)}, "two"},
		{a11y.Query{Tag: "li", Index: new(7)}, ""},
		{a11y.Query{Selector: "*", WithinSelector: "#draft"}, "bold"},
		{a11y.Query{Selector: "*", Within: refMatching(t, p, "#list")}, "one two three"},
	} {
		if got := idsMatching(t, p, c.query); got != c.want {
			t.Errorf("%s matches %q, want %q", c.query, got, c.want)
		}
	}
}

func TestQueriesReachFramesAndShadowRootsInOrder(t *testing.T) {
	site := chrometest.Serve(t, chrometest.Routes{
		"/": `<button id=a>Go</button><div id=pane><iframe src="{{other}}/inner"></iframe></div>
			<x-box><template shadowrootmode=closed><button id=d>Go</button><slot></slot></template><button id=e>Go</button></x-box>
			<iframe hidden srcdoc="<button id=f>Go</button>"></iframe>`,
		"/inner": `<button id=b>Go</button><iframe sandbox srcdoc="<button id=c>Go</button>"></iframe>`,
	})
	p := chrometest.Shared().Open(t, site.URL)
	for want, q := range map[string]a11y.Query{
		"a b c d e f": {Text: "Go"},
		"f":           {Role: "button", Visibility: a11y.Hidden},
		"b c":         {Tag: "button", WithinSelector: "#pane"},
		"c":           {Tag: "button", Within: refMatching(t, p, "#pane"), Index: new(1)},
		"d e":         {Tag: "button", WithinSelector: "x-box"},
	} {
		if got := idsMatching(t, p, q); got != want {
			t.Errorf("%s matches %q, want %q", q, got, want)
		}
	}
}

func TestSelectOnePrefersVisibleAndWholeMatchesAndListsTheRest(t *testing.T) {
	ctx, p := chrometest.Context(t), chrometest.Page(t, `
		<button hidden>Pay</button><button>Pay later</button><button id=pay>Pay</button>
		<ul><li>Blue mug <button>Remove</button><li>Red kettle <button>Remove</button></ul>`)
	e, err := a11y.SelectOne(ctx, p, a11y.Query{Role: "button", Name: "pay"})
	chrometest.Must(t, err)
	if got := idsOfElements(t, p, e); got != "pay" {
		t.Errorf("chose %q", got)
	}
	if _, err := a11y.SelectOne(ctx, p, a11y.Query{Text: "Refund"}); !errors.Is(err, a11y.ErrNoMatch) {
		t.Errorf("no match gives %v", err)
	}
	_, err = a11y.SelectOne(ctx, p, a11y.Query{Text: "Remove"})
	several, ok := errors.AsType[*a11y.AmbiguousError](err)
	if !ok || refNumber.ReplaceAllString(several.Matches.String(), "") != "button \"Remove\" in=\"Blue mug\"\nbutton \"Remove\" in=\"Red kettle\"" {
		t.Fatalf("two matches give %v", err)
	}
	if _, err := a11y.Resolve(ctx, p, several.Matches.Nodes[1].Ref, nil); err != nil {
		t.Errorf("a listed ref gives %v", err)
	}
}

func TestAQueryDoesNotLookInsideARecycledRow(t *testing.T) {
	ctx, p := chrometest.Context(t), chrometest.Page(t, `<section id=row aria-label="Invoice March"><button>Delete</button></section><h1 id=state>Saving</h1>`)
	row, state := refMatching(t, p, "#row"), refMatching(t, p, "#state")
	chrometest.Eval(t, p, `row.ariaLabel = "Contract Oslo"; state.textContent = "Done"`)
	_, err := a11y.SelectOne(ctx, p, a11y.Query{Text: "Delete", Within: row})
	if _, ok := errors.AsType[*a11y.ChangedError](err); !ok {
		t.Errorf("got %v", err)
	}
	if got, err := a11y.Text(ctx, p, &a11y.TextOptions{Ref: state}); err != nil || got.Text != "Done" {
		t.Errorf("changed text reads %v, %v", got, err)
	}
}

func TestSearchIsBoundedAndMarksHiddenMatches(t *testing.T) {
	p := chrometest.Page(t, `<a href=/x hidden>Unseen</a><p>Some words</p>`+strings.Repeat(`<a href=/x>Seen</a>`, 70))
	found, err := a11y.Search(chrometest.Context(t), p, a11y.Query{Selector: "a, p"})
	chrometest.Must(t, err)
	text := refNumber.ReplaceAllString(found.String(), "")
	if !strings.HasPrefix(text, "link \"Unseen\" (hidden) href=\"/x\"\nparagraph text=\"Some words\"\n") || !strings.HasSuffix(text, "(22 more; narrow the search)") {
		t.Errorf("got:\n%s", text)
	}
	if encoded, err := json.Marshal(found); err != nil || !strings.Contains(string(encoded), `"more":22`) {
		t.Errorf("as JSON: %s, %v", encoded, err)
	}
}

func TestABadQueryIsRefusedInPlainWords(t *testing.T) {
	p := chrometest.Page(t, `<p>x</p>`)
	for want, q := range map[string]a11y.Query{
		`"p >" is not a valid CSS selector`:  {Selector: "p >"},
		`"p {}" is not a valid CSS selector`: {Tag: "p", WithinSelector: "p {}"},
		"empty":                              {},
		"white space":                        {Text: " "},
		"visibility":                         {Tag: "p", Visibility: "seen"},
		"at most":                            {Text: strings.Repeat("x", 20_000)},
		"is not a ref":                       {Tag: "p", Within: "main"},
	} {
		if _, err := a11y.Select(chrometest.Context(t), p, q); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestAQueryCannotSpellOutASecret(t *testing.T) {
	site := chrometest.Serve(t, chrometest.Routes{"/": `
		<input id=pw data-field=second type=password value="quince-jelly"><b id=next>x</b><input id=token type=hidden value="tok-81">
		<p id=echo title="quince-jelly">quince-<i>jelly</i></p><input id=plain value="quiet">
		<x-box><template shadowrootmode=open><input id=deep autocomplete=cc-csc value=93></template></x-box>
		<select id=month autocomplete=cc-exp-month><option value=1>Jan<option value=2 selected>Feb</select>
		<p id=told>key: marrow-7731</p><a id=link href="/?k=marrow-7731" title="marrow-7731">x</a>`})
	conn, err := cdp.Dial(chrometest.Context(t), chrometest.Shared().Address, nil) // known secrets belong to a connection
	chrometest.Must(t, err)
	t.Cleanup(func() { _ = conn.Close() })
	p := (&chrometest.Chrome{Conn: conn}).Open(t, site.URL)
	dom.Secrets(p).Add("marrow-7731")
	for _, q := range []a11y.Query{
		{Text: "quince"}, {Text: "jel"}, {Title: "quin"}, {Name: "quin"}, {ExactText: "quince-jelly"},
		{Selector: `[value^=quin]`}, {Selector: `[V\61lue*="jelly" i] + b`}, {Selector: `body:has([*|value^=tok])`},
		{Selector: `[title$=jelly]`}, {Selector: `[value^="9"]`}, {Tag: "p", WithinSelector: `:has(> [value^=quin])`},
		{Tag: "option"}, {Selector: `select:has([value="2"]:checked)`}, {Selector: `select:has([selected])`},
		{Text: "marrow"}, {Text: "key: m"}, {Title: "7731"}, {Selector: `[href*=marr]`},
	} {
		if got := idsMatching(t, p, q); got != "" {
			t.Errorf("%s matches %q", q, got)
		}
	}
	for want, q := range map[string]a11y.Query{"plain": {Selector: `[value^=qui]`}, "told": {Text: "key:"}, "pw": {Selector: "[type=password][data-field=second]"}} {
		if got := idsMatching(t, p, q); got != want {
			t.Errorf("%s matches %q, want %q", q, got, want)
		}
	}
	for _, words := range []string{"quince", "marrow"} {
		if found, err := a11y.Find(chrometest.Context(t), p, words); err != nil || len(found.Nodes) > 0 {
			t.Errorf("finding %q gives %v, %v", words, found, err)
		}
	}
	if text, err := a11y.HTML(chrometest.Context(t), p, nil); err != nil || strings.Contains(text.Text, "marrow") {
		t.Errorf("the HTML is %v, %v", text, err)
	}
}
