package dom_test

import (
	"strings"
	"testing"

	"github.com/axdrive/axdrive/cdp"
	"github.com/axdrive/axdrive/internal/chrometest"
	"github.com/axdrive/axdrive/internal/dom"
)

// described is what the bundle says of an element.
type described struct {
	Role, Name string
	Secret     bool              `json:"secret"`
	Attributes map[string]string `json:"attributes"`
}

// describeAll describes the main document's elements that match a selector, in one call for their names.
func describeAll(t *testing.T, p *cdp.Page, selector string) []described {
	t.Helper()
	ctx := chrometest.Context(t)
	d, err := dom.Main(ctx, p)
	chrometest.Must(t, err)
	var found struct {
		Items []struct {
			ID int `json:"id"`
		} `json:"items"`
	}
	chrometest.Must(t, d.Call(ctx, &found, "select", map[string]string{"selector": selector}, struct{}{}))
	if len(found.Items) == 0 {
		t.Fatalf("nothing matches %s", selector)
	}
	var ids []int
	var details []dom.Pending
	for _, item := range found.Items {
		ids, details = append(ids, item.ID), append(details, d.Send("details", item.ID))
	}
	var records string
	chrometest.Must(t, d.Call(ctx, &records, "describeLines", ids))
	all := make([]described, len(ids))
	for i, record := range strings.Split(records, "\n") {
		fields := strings.Split(record, "\t")
		chrometest.Must(t, details[i].Wait(ctx, &all[i]))
		all[i].Role, all[i].Name = fields[2], fields[3]
	}
	return all
}

// checkNames compares elements with their attribute is="role:name".
func checkNames(t *testing.T, html string) {
	t.Helper()
	for _, e := range describeAll(t, chrometest.Page(t, html), "[is]") {
		if got := e.Role + ":" + e.Name; got != e.Attributes["is"] {
			t.Errorf("got %q, want %q", got, e.Attributes["is"])
		}
	}
}

func TestRoles(t *testing.T) {
	checkNames(t, `
		<a is="generic:">a</a><a href=# is="link:a">a</a><b role="fancy BUTTON" is="button:b">b</b>
		<h2 role=none is="generic:">h</h2><button role=presentation is="button:b">b</button>
		<section is="generic:"><header is="generic:"></header><aside is="generic:"></aside></section>
		<section title=News is="region:News"></section><footer is="contentinfo:"></footer><nav role=region is="navigation:"></nav>
		<img alt="" is="generic:"><span role=img aria-label=Sun is="image:Sun"></span><svg is="image:Moon"><title>Moon</title></svg>
		<input type=password is="textbox:"><input type=date is="textbox:"><input type=color is="button:"><input type=number is="spinbutton:">
		<input list=l is="combobox:"><datalist id=l></datalist><select size=3 is="listbox:"></select><p contenteditable is="textbox:">x</p>
		<details><summary is="button:More">More</summary></details><iframe title=Map is="iframe:Map"></iframe><canvas is="canvas:"></canvas>
		<table is="table:Fares"><caption>Fares</caption><tr><td><th is="columnheader:Day">Day<tr><th is="rowheader:Bus">Bus<td is="cell:2">2</table>
		<table role=grid><tr><td is="gridcell:g">g</table><table role=presentation><tr><td is="generic:">x</table>
		<ul role=none><li is="generic:">x</ul><a href=# role=doc-noteref is="link:1">1</a>`)
}

func TestNames(t *testing.T) {
	checkNames(t, `
		<style>.new::after{content:" (new)"} .glyph::before{content:"\f007"} .alt::before{content:"★" / "Top"}</style>
		<i id=a hidden>Far <b>away</b></i><button id=b aria-labelledby="a b missing" aria-label=land is="button:Far away land">x</button>
		<label>Ring <input type=checkbox is="checkbox:Ring 4 times"> <input value=4> times</label>
		<label for=c>One</label><input id=c title=no is="textbox:One Two"><label for=c>Two</label>
		<input placeholder=Where is="textbox:Where"><input type=submit is="button:Submit"><input type=image alt=Go is="button:Go">
		<fieldset is="group:Size"><legend>Size</legend></fieldset>
		<a href=# is="link:in line block pic">in <b>li</b>ne<div>block</div><img alt=pic><u hidden>no</u><u aria-hidden=true>no</u></a>
		<a href=# class=new is="link:Tea (new)">Tea</a><a href=# class=glyph title=Me is="link:Me"></a><a href=# class=alt is="link:Top pick">pick</a>
		<button style="text-transform:uppercase" is="button:LOUD">loud</button>
		<button style="visibility:hidden" is="button:Shy one">Shy <b>one</b></button>
		<span role=button is="button:[light]"><template shadowrootmode=open>[<slot></slot>]</template>light</span>
		<label>Code <input type=checkbox is="checkbox:Code"><input type=password value=hush></label>`)
}

func TestNamesSurviveAwkwardPages(t *testing.T) {
	checkNames(t, `
		<button id=x aria-labelledby=y is="button:Y">X</button><button id=y aria-labelledby=x is="button:X">Y</button>
		<label for=q>P <input type=checkbox id=p is="checkbox:Q P"></label><label for=p>Q <input type=checkbox id=q></label>
		<div role=button is="button:Inside"><form>Inside<input hidden name=firstChild><input hidden name=getAttribute><input hidden name=localName></form></div>
		<img name=documentElement><img name=styleSheets><form name=title></form><form name=querySelectorAll></form>
		<button id=deep is="button:Top">Top</button>
		<script>let at = deep; for (let i = 0; i < 900; i++) at = at.appendChild(document.createElement("span"))</script>`)
}

func TestGeneratedTextIsFoundOnLargePagesToo(t *testing.T) {
	checkNames(t, `<style>@media screen{.pdf::after{content:" PDF"}} nav{& >::before{content:"Go "}} .x{&::after{content:attr(href)}}</style>`+
		strings.Repeat(`<a href=# is="link:a">a</a>`, 250)+
		`<a href=# class=pdf is="link:a PDF">a</a><nav><a href=# is="link:Go a">a</a></nav><a href=# class=x is="link:a#">a</a>
		<p><template shadowrootmode=open><style>a::after{content:"!"}</style><a href=# is="link:a!">a</a></template></p>`)
}
