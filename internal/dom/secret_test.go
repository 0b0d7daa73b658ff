package dom_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/axdrive/axdrive/cdp"
	"github.com/axdrive/axdrive/internal/chrometest"
	"github.com/axdrive/axdrive/internal/dom"
)

// checkSecrets wants just the fields of class s to be secret.
func checkSecrets(t *testing.T, p *cdp.Page) {
	t.Helper()
	for _, e := range describeAll(t, p, "input, select, textarea") {
		if e.Secret != (e.Attributes["class"] == "s") {
			t.Errorf("%q %v: secret is %v", e.Name, e.Attributes, e.Secret)
		}
	}
}

func shownText(t *testing.T, p *cdp.Page) (text string) {
	t.Helper()
	d, err := dom.Main(chrometest.Context(t), p)
	chrometest.Must(t, err)
	chrometest.Must(t, d.Call(chrometest.Context(t), &text, "shownText"))
	return strings.Join(strings.Fields(text), " ")
}

func TestWhichFieldsAreSecret(t *testing.T) {
	checkSecrets(t, chrometest.Page(t, `
		<input class=s type=password><input class=s autocomplete="section-a Billing CC-Number"><input class=s style="-webkit-text-security:disc">
		<input class=s name=cvv2><input class=s id=cardNumber><input class=s name="user[password]"><input class=s placeholder="MM / YY">
		<label>Security code <input class=s></label><label>Contraseña <input class=s></label><input class=s aria-label=验证码>
		<input class=s aria-label="Email verification code"><select class=s name=expMonth></select><input class=s aria-label="2FA">
		<div><span>CVC</span><input class=s></div>
		<fieldset><legend>One-time code</legend>`+strings.Repeat(`<span><input class=s maxlength=1><i></i></span>`, 4)+`</fieldset>
		<div><input class=s maxlength=1 autocomplete=one-time-code>`+strings.Repeat(`<input class=s maxlength=1>`, 5)+`</div>
		<p><template shadowrootmode=open><input class=s type=password></template></p>
		<input aria-label="Name on credit card"><input aria-label="Password hint"><input name=shipping><input aria-label=Passenger>
		<input aria-label="Promo code"><input type=date aria-label="Expiry date"><input type=checkbox aria-label="Show password">
		<input type=search aria-label=Passwords><input aria-label="Gift note"><div>Crossword `+strings.Repeat(`<input maxlength=1>`, 5)+`</div>`))
}

func TestARevealedPasswordStaysSecret(t *testing.T) {
	p := chrometest.Page(t, `<p><input class=s id=a type=password></p><p id=b><input class=s type=password name=k></p>
		<p id=c><input class=s type=password value=damson></p><p id=d><input class=s type=password></p><p id=e></p><p id=f><input class=s type=password></p>`)
	checkSecrets(t, p)
	chrometest.Eval(t, p, `a.type = "text";
		b.innerHTML = "<input class=s name=k>";
		c.outerHTML = "<div><input class=s value=damson></div>";
		d.innerHTML = "<input class=s>";
		e.innerHTML = "<input class=s type=password>"; e.firstChild.type = "text";
		f.innerHTML = "<input aria-label=Town>"`)
	checkSecrets(t, p)
}

func TestValuesAreScrubbedFromOtherTextWithoutSpoilingIt(t *testing.T) {
	p := chrometest.Page(t, `<div hidden><input name=cardnumber value=4012888811112222><input name=cvc value=737><input type=password value=a>
		<input type=password><input type=password value="value"><input name=exp-year value=2031></div>
		<p>4012 8888 1111 2222, 737, a $1.737 Boeing7378 in 2031, value`)
	if got, want := shownText(t, p), "[value redacted], [value redacted], a $1.737 Boeing7378 in 2031, [value redacted]"; got != want {
		t.Errorf("got  %q\nwant %q", got, want)
	}
}

func TestSecretSelectorsHoldInOldAndNewDocuments(t *testing.T) {
	site := chrometest.Serve(t, chrometest.Routes{"/": `<input id=iban value=NO93><div class=vault><input value=X1><b>7</b></div><p>open`})
	conn, err := cdp.Dial(chrometest.Context(t), chrometest.Shared().Address, nil) // selectors belong to a connection
	chrometest.Must(t, err)
	t.Cleanup(func() { _ = conn.Close() })
	chrome := &chrometest.Chrome{Conn: conn}
	before := chrome.Open(t, site.URL)
	for _, bad := range []string{"", "a >", "p:nonsense", "a,,b"} {
		if err := dom.AddSecretSelectors(chrome.Conn, "p", bad); err == nil || !strings.Contains(err.Error(), "not a valid CSS selector") {
			t.Errorf("%q gives %v", bad, err)
		}
	}
	if got := shownText(t, before); !strings.HasPrefix(got, "NO93 X1 7 open") {
		t.Fatalf("at first the page reads %q", got)
	}
	chrometest.Must(t, dom.AddSecretSelectors(chrome.Conn, "[id=iban", ".vault")) // CSS closes the bracket
	for _, p := range []*cdp.Page{before, chrome.Open(t, site.Other)} {
		if got := shownText(t, p); strings.ReplaceAll(got, "[value redacted] ", "") != "open" {
			t.Errorf("the page reads %q", got)
		}
	}

	dom.Secrets(before).Add("open", "of-another-site")
	d, err := dom.Main(chrometest.Context(t), before)
	chrometest.Must(t, err)
	if shown, err := d.ShownSecrets(chrometest.Context(t)); err != nil || !slices.Equal(shown, []string{"open"}) {
		t.Errorf("the page would be told %q, %v", shown, err)
	}
}

func TestSecretBoxesCoverFieldsAndText(t *testing.T) {
	ctx, p := chrometest.Context(t), chrometest.Page(t, `<style>body>*{position:absolute;margin:0;left:0;font:20px monospace}</style>
		<input type=password value=greengage style="top:0"><input type=password style="top:100px"><input value=plain style="top:200px">
		<p style="top:300px">green<b>gage</b></p><p style="top:400px">told-once</p><input value=told-once style="top:500px"><p hidden>greengage</p>`)
	d, err := dom.Main(ctx, p)
	chrometest.Must(t, err)
	var boxes []dom.Rect
	chrometest.Must(t, d.Call(ctx, &boxes, "secretBoxes", []string{"told-once"}))
	var rows []int
	for _, box := range boxes {
		rows = append(rows, int(box.Y+50)/100)
	}
	if slices.Sort(rows); !slices.Equal(rows, []int{0, 3, 3, 4, 5}) {
		t.Errorf("boxes = %v", boxes)
	}
}

func TestALongSecretIsScrubbedToItsEnd(t *testing.T) {
	p := chrometest.Page(t, `<textarea hidden name=private_key id=key></textarea><p id=whole></p><p id=part></p>`)
	chrometest.Eval(t, p, `key.value = Array.from({length: 900}, (_, i) => "k" + i * 7919).join("\n");
		whole.textContent = "before " + key.value + " after"; part.textContent = key.value.slice(0, 3000)`)
	if got, want := shownText(t, p), "before [value redacted] after [value redacted]"; got != want {
		t.Errorf("shown %.200q, want %q", got, want)
	}
}
