package a11y_test

import (
	"encoding/json"
	"math/rand/v2"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/axdrive/axdrive/a11y"
	"github.com/axdrive/axdrive/internal/chrometest"
)

func TestTextPutsTheMainContentFirst(t *testing.T) {
	site := chrometest.Serve(t, chrometest.Routes{
		"/": `<title>Tides</title><nav>Home</nav><main><h1>High  <i>water</i></h1><p hidden>no<p style="visibility:hidden">no</p>
			<table><tr><th>Port<th>Note<th>Time<tr><td><div>Hull</div><td><td>6:10</table>
			<pre>a  b` + "\n" + ` c</pre><iframe src="{{other}}/inner"></iframe>
			<x-box><template shadowrootmode=closed>[<slot></slot>]</template>slotted</x-box>
			<details><summary>More</summary>no</details><label>Boat <input value=Tern></label><script>"no"</script></main><footer>Legal</footer>`,
		"/inner": `<p>Framed</p>`,
	})
	ctx, p := chrometest.Context(t), chrometest.Shared().Open(t, site.URL)
	got, err := a11y.Text(ctx, p, nil)
	chrometest.Must(t, err)
	if want := "High water\nPort\tNote\tTime\nHull\t\t6:10\na  b\n c\nFramed\n[slotted]\nMore\nBoat Tern\n\nHome\nLegal"; got.String() != want || got.Title != "Tides" {
		t.Errorf("got  %q\nwant %q", got, want)
	}
	for selector, want := range map[string]string{"h1": "High water", "iframe": "Framed"} {
		if got, err := a11y.Text(ctx, p, &a11y.TextOptions{Ref: refMatching(t, p, selector)}); err != nil || got.Text != want {
			t.Errorf("%s reads %q, %v", selector, got, err)
		}
	}
}

func TestPagesOfTextAddUpToTheWhole(t *testing.T) {
	ctx, p := chrometest.Context(t), chrometest.Page(t, strings.Repeat(`<p>Ebb and flow 🌊 潮の満ち引き</p>`, 12))
	whole, err := a11y.Text(ctx, p, nil)
	chrometest.Must(t, err)
	random := rand.New(rand.NewPCG(1, 2))
	var joined strings.Builder
	for opts := (a11y.TextOptions{}); ; {
		opts.MaxChars = 1 + random.IntN(60)
		part, err := a11y.Text(ctx, p, &opts)
		chrometest.Must(t, err)
		if !utf8.ValidString(part.Text) || utf8.RuneCountInString(part.Text) > opts.MaxChars || (part.Next > 0) != strings.Contains(part.String(), "offset=") {
			t.Fatalf("%+v gives %q", opts, part)
		}
		joined.WriteString(part.Text)
		if opts.Offset = part.Next; part.Next == 0 {
			break
		}
	}
	if joined.String() != whole.Text {
		t.Errorf("the parts make %q", &joined)
	}
	if past, err := a11y.Text(ctx, p, &a11y.TextOptions{Offset: 9999}); err != nil || !strings.Contains(past.String(), "ends at") {
		t.Errorf("past the end: %v, %v", past, err)
	}
}

func TestNoReadHoldsASecret(t *testing.T) {
	ctx, p := chrometest.Context(t), chrometest.Page(t, `<meta name=csrf-token content=SECRET-meta><form>
		<input type=password value=SECRET-old data-last=SECRET-data id=pw><input type=hidden name=t value=SECRET-hidden>
		<textarea aria-label="Recovery code">SECRET-area</textarea><div contenteditable aria-label=Password><b>SECRET-edit</b></div>
		<span style="-webkit-text-security:disc">SECRET-masked</span><noscript><input type=hidden value=SECRET-noscript></noscript>
		<template><input type=password value=SECRET-template></template><script>let key = "SECRET-script"</script><!-- SECRET-comment -->
		<iframe srcdoc="<input type=password value=SECRET-frame>"></iframe>
		<input autocomplete=cc-number value=5500667788990011><p><b>5500</b> <b>6677</b> <b>8899</b> <b>0011</b></p>
		<select autocomplete=cc-exp-month><option>01<option selected>02</select>
		<input aria-label=Town value="Ghent & <co>"></form><script>pw.value = "SECRET-new"</script>`)
	text, err := a11y.Text(ctx, p, nil)
	chrometest.Must(t, err)
	html, err := a11y.HTML(ctx, p, nil)
	chrometest.Must(t, err)
	fields, err := a11y.Fields(ctx, p)
	chrometest.Must(t, err)
	found, err := a11y.Search(ctx, p, a11y.Query{Selector: "form, form *"})
	chrometest.Must(t, err)
	snapshot, err := a11y.Take(ctx, p, nil)
	chrometest.Must(t, err)
	text.URL, html.URL, snapshot.URL = "", "", "" // the port may have the digits below
	for name, result := range map[string]any{"text": text, "HTML": html, "fields": fields, "search": found, "snapshot": snapshot} {
		encoded, err := json.Marshal(result)
		chrometest.Must(t, err)
		got := refNumber.ReplaceAllString(strings.ReplaceAll(string(encoded), `"ref_`, `" ref_`), "")
		if strings.Contains(got, "SECRET") || strings.Contains(got, "6677") || strings.Contains(got, "selected") || !strings.Contains(got, "Ghent") {
			t.Errorf("%s: %s", name, got)
		}
	}
}

func TestHTMLOfAnElementHasItsShadowRootAndFrame(t *testing.T) {
	ctx, p := chrometest.Context(t), chrometest.Page(t,
		`<p>no</p><div title='"a" & b'><template shadowrootmode=open><slot></slot></template>1 &lt; 2<br><iframe srcdoc=in></iframe></div>`)
	got, err := a11y.HTML(ctx, p, &a11y.TextOptions{Ref: refMatching(t, p, "div")})
	chrometest.Must(t, err)
	want := `<div title="&quot;a&quot; &amp; b"><template shadowrootmode="open"><slot></slot></template>1 &lt; 2<br>` +
		`<iframe srcdoc="[value redacted]"><html><head></head><body>in</body></html></iframe></div>`
	if got.Text != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}

func TestFieldsHaveValuesAndBoxesInTheTabsViewport(t *testing.T) {
	site := chrometest.Serve(t, chrometest.Routes{
		"/": `<label>Size <select><option>S<option selected>M</select></label><input hidden><input type=hidden><button>Go</button>
			<label><input type=checkbox checked style="display:none">Gift</label>
			<iframe src="{{other}}/inner" style="position:absolute;left:100px;top:200px;border:0"></iframe>`,
		"/inner": `<input name=note aria-label=Note value=hi required style="position:absolute;left:5px;top:7px;width:50px;height:20px;box-sizing:border-box">`,
	})
	fields, err := a11y.Fields(chrometest.Context(t), chrometest.Shared().Open(t, site.URL))
	chrometest.Must(t, err)
	if len(fields) != 3 || fields[0].Attr("value") != "M" || len(fields[0].Choices) != 2 || !fields[1].Has("checked") {
		t.Fatalf("got %v", fields)
	}
	if note := fields[2]; note.Attributes["name"] != "note" || !note.Has("required") || note.Box != (a11y.Rect{X: 105, Y: 207, Width: 50, Height: 20}) {
		t.Errorf("got %v", note)
	}
}
