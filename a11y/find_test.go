package a11y_test

import (
	"strings"
	"testing"

	"github.com/axdrive/axdrive/a11y"
	"github.com/axdrive/axdrive/cdp"
	"github.com/axdrive/axdrive/internal/chrometest"
)

func findLines(t *testing.T, p *cdp.Page, words string) []string {
	t.Helper()
	found, err := a11y.Find(chrometest.Context(t), p, words)
	chrometest.Must(t, err)
	for _, n := range found.Nodes[:min(1, len(found.Nodes))] {
		if _, err := a11y.Resolve(chrometest.Context(t), p, n.Ref, nil); err != nil {
			t.Errorf("%q found %s, whose ref gives %v", words, n, err)
		}
	}
	return strings.Split(refNumber.ReplaceAllString(found.String(), ""), "\n")
}

func TestFindPutsWhatIsMeantFirst(t *testing.T) {
	p := chrometest.Page(t, `
		<header><form role=search><input placeholder="What are you after?"><button>Search</button></form>
		<a href=/in>Sign in</a> <a href=/up>Sign up</a> <a href=/c>Cart</a></header>
		<main><h1>Kitchen</h1><p>Add things to your cart with the button.</p>
		<ul><li><h3>Blue mug</h3> €9 <button>Add to cart</button><li><h3>Red kettle</h3> €30 <button>Add to cart</button></ul>
		<button>Crème brûlée</button><button>Straße ändern</button><button>ОТПРАВИТЬ</button>
		<button>加入购物车</button><a href=/z>购物指南</a><button>カートに入れる</button><button>장바구니에 담기</button><button>حَفِظ</button><button>البحث</button>
		<button><i class="icon-trash" style="padding:8px"></i></button>
		<label>E-mail address <input></label><label><input type=checkbox> Send me e-mail</label>
		<p>`+strings.Repeat("Plain words go on. ", 25)+`Returns are free for a fortnight. `+strings.Repeat("And on. ", 25)+`</p>
		<div hidden><a href=/w>Wholesale</a></div></main>`)
	for words, want := range map[string]string{
		"search bar":                 `textbox "What are you after?"`,
		"search button":              `button "Search"`,
		"add to cart button":         `button "Add to cart" in="Blue mug`,
		"add the red kettle to cart": `button "Add to cart" in="Red kettle`,
		"red kettle button":          `button "Add to cart" in="Red kettle`,
		"login":                      `link "Sign in"`,
		"sign up":                    `link "Sign up"`,
		"basket link":                `link "Cart"`,
		"CREME BRULEE":               `button "Crème brûlée"`,
		"strasse andern":             `button "Straße ändern"`,
		"отправить":                  `button "ОТПРАВИТЬ"`,
		"购物车按钮":                      `button "加入购物车"`,
		"ｶｰﾄ":                        `button "カートに入れる"`,
		"장바구니":                       `button "장바구니에 담기"`,
		"حفظ":                        `button "حَفِظ"`,
		"بحث":                        `button "البحث"`,
		"delete icon":                `button hint="trash"`,
		"email field":                `textbox "E-mail address"`,
		"email checkbox":             `checkbox "Send me e-mail"`,
		"fortnight":                  `Returns are free for a fortnight`,
		"wholesale link":             `link "Wholesale" (hidden)`,
		"zeppelin button":            `no match`,
	} {
		if lines := findLines(t, p, words); !strings.Contains(lines[0], want) || len(lines[0]) > 300 {
			t.Errorf("%q finds, in place of %s:\n%s", words, want, strings.Join(lines, "\n"))
		}
	}
	if _, err := a11y.Find(chrometest.Context(t), p, " "); err == nil {
		t.Error("no words are accepted")
	}
	if _, err := a11y.Find(chrometest.Context(t), p, strings.Repeat("a", 10_001)); err == nil || !strings.Contains(err.Error(), "10000 bytes") {
		t.Errorf("too many words give %v", err)
	}
}

func TestFindTellsTwinsApartBySection(t *testing.T) {
	p := chrometest.Page(t, `<h2>Billing</h2><label>Town <input></label><h2>Delivery</h2><label>Town <input></label>`)
	if got := findLines(t, p, "delivery town field"); got[0] != `textbox "Town" in="Delivery"` {
		t.Errorf("got %q", got)
	}
}

func TestFindReachesPastEveryCut(t *testing.T) {
	p := chrometest.Page(t, `<select aria-label=Port>`+strings.Repeat("<option>Quay", 2100)+`<option>Valparaíso</select>`+
		strings.Repeat(`<a href=#>Entry</a><br>`, 10_500)+`<button>Last word</button>`)
	if got := findLines(t, p, "last word"); got[0] != `button "Last word"` {
		t.Errorf("got %q", got)
	}
	if got := findLines(t, p, "valparaiso"); got[0] != `option "Valparaíso" in="combobox Port"` {
		t.Errorf("got %q", got)
	}
	if got := findLines(t, p, "entry"); len(got) != 21 || got[20] != "(10480 more; narrow the search)" {
		t.Errorf("got %q", got)
	}
}
