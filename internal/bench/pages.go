package main

import (
	"fmt"
	"io"
	"math/rand/v2"
	"net/http"
	"strconv"
	"strings"
)

// controls tops every page. Each handler counts in `done`, so that work can be checked.
const controls = `<!doctype html><meta charset=utf-8><title>Benchmark</title>
<style>body{font:15px sans-serif;margin:16px}.card{display:inline-block;width:280px;margin:4px;padding:8px;border:1px solid #ccd}
iframe{width:280px;height:90px}#list li{padding:6px}</style><script>var done = {click: 0, drop: 0}, held</script>
<button id=go onclick="out.textContent = 'Clicked ' + ++done.click">Go</button> <span id=out></span>
<input id=field aria-label=Field> <textarea id=notes aria-label=Notes></textarea>
<ul id=list ondragstart="held = event.target" ondragover="event.preventDefault()" ondrop="done.drop++">
<li id=first draggable=true>First<li id=second draggable=true>Second</ul>`

var vocabulary = strings.Fields(`amber basket copper dune ember fern granite harbour indigo juniper kettle linen meadow nutmeg
	orchard pebble quartz river saffron timber umber velvet willow yarrow zinc`)

type writer struct {
	strings.Builder
	random *rand.Rand
}

func (w *writer) words(n int) string {
	words := make([]string, n)
	for i := range words {
		words[i] = vocabulary[w.random.IntN(len(vocabulary))]
	}
	return strings.Join(words, " ")
}

// section writes 160 elements: prose, cards and a table.
func (w *writer) section(n int) {
	fmt.Fprintf(w, "<section><h2>Part %d: %s</h2>", n, w.words(3))
	for range 6 {
		fmt.Fprintf(w, `<p>%s <a href="/%s">%s</a> %s <b>%s</b> %s.</p>`, w.words(14), w.words(1), w.words(2), w.words(9), w.words(2), w.words(12))
	}
	for range 12 {
		fmt.Fprintf(w, `<div class=card><div><h3><a href="/item/%d">%s</a></h3></div><div><span>$%d</span> <button>Add to cart</button></div></div>`,
			w.random.IntN(1e5), w.words(3), w.random.IntN(200))
	}
	w.WriteString("<table>")
	for range 10 {
		fmt.Fprintf(w, "<tr><td>%s<td>%s<td>%d<td>%s", w.words(1), w.words(2), w.random.IntN(1e4), w.words(1))
	}
	w.WriteString("</table></section>")
}

// pageNames lists the generated pages. Large is ten times medium.
var pageNames = []string{"small", "medium", "large", "frames", "shadow"}

// site serves the pages, whose words follow from seed. other is the same server as another site.
func site(seed uint64, other func() string) http.HandlerFunc {
	return func(res http.ResponseWriter, req *http.Request) {
		w := &writer{random: rand.New(rand.NewPCG(seed, 0))}
		w.WriteString(controls)
		switch name := req.URL.Path[1:]; name {
		case "api":
			res.Header().Set("Content-Type", "application/json")
			_, _ = io.WriteString(res, `{"orders": [`+strings.Repeat(`{"id": 1, "item": "mug"}, `, 400)+`{}]}`)
			return
		case "part":
			w.Reset()
			fmt.Fprintf(w, "<!doctype html><p>%s</p><button>Choose</button>", w.words(8))
		case "frames":
			for i := range 30 {
				fmt.Fprintf(w, `<iframe src="%s/part?%d"></iframe>`, []string{"", other()}[i%2], i)
			}
		case "shadow":
			for i := range 2000 {
				mode := map[bool]string{true: "closed", false: "open"}[i%10 == 0]
				fmt.Fprintf(w, `<div class=card><template shadowrootmode=%s><slot></slot> <button>Choose %s</button></template>%s</div>`, mode, strconv.Itoa(i), w.words(3))
			}
		default:
			for n := range map[string]int{"small": 1, "medium": 10, "large": 100}[name] {
				w.section(n)
			}
		}
		res.Header().Set("Content-Type", "text/html")
		_, _ = io.WriteString(res, w.String())
	}
}
