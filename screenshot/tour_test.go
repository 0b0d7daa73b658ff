package screenshot

import (
	"image/color"
	"math"
	"testing"

	"github.com/axdrive/axdrive/internal/chrometest"
)

// tilesWith returns which tiles show a colour, and where its middle is in the page.
func tilesWith(t *testing.T, tiles []*Image, c color.RGBA) (which []int, at Point) {
	for i, tile := range tiles {
		if box := find(decode(t, tile), c); !box.Empty() {
			which, at = append(which, i), tile.ToPage(centre(box))
		}
	}
	return which, at
}

// checkCover checks that tiles in one column leave no gap in a height.
func checkCover(t *testing.T, tiles []*Image, height float64) {
	t.Helper()
	top := tiles[0].Area.Y
	end := top
	for i, tile := range tiles {
		if tile.Area.Y > end+1 || tile.Cut || !small.holds(tile.Width, tile.Height) {
			t.Errorf("tile %d is %dx%d, shows %v after %g, and is cut: %t", i, tile.Width, tile.Height, tile.Area, end, tile.Cut)
		}
		end = tile.Area.Y + tile.Area.Height
	}
	if math.Abs(end-top-height) > 2 {
		t.Errorf("the tiles cover %g px, want %g", end-top, height)
	}
}

func TestFullPage(t *testing.T) {
	t.Parallel()
	p := chrometest.Page(t, `<html style="scroll-behavior:smooth"><body style="margin:0;height:2500px">
		<header style="position:sticky;top:0;height:50px;background:#0f0"></header>
		<aside style="position:fixed;top:60px;width:90px;height:90px;background:#0f0"></aside>
		<footer style="position:fixed;bottom:0;width:100%;height:40px;background:#0ff"></footer>
		<div style="position:absolute;left:600px;top:1800px;width:40px;height:40px;background:#f0f"></div>
		<input id=field style="position:fixed;top:0"><script>scrollTo({top: 444, behavior: "instant"}); field.focus(); onresize = () => seen.push("resize")</script>`)
	tiles := captureAll(t, p, &Options{FullPage: true, Budget: small})
	checkCover(t, tiles, 2500)
	if which, at := tilesWith(t, tiles, magenta); len(which) != 1 || !near(at, 620, 1820) {
		t.Errorf("the square is in tiles %v, at %v", which, at)
	}
	if which, _ := tilesWith(t, tiles, lime); len(which) != 1 || which[0] != 0 {
		t.Errorf("the top bars are in tiles %v", which)
	}
	if which, _ := tilesWith(t, tiles, cyan); len(which) != 1 || which[0] != len(tiles)-1 {
		t.Errorf("the bottom bar is in tiles %v of %d", which, len(tiles))
	}
	if got := chrometest.Eval(t, p, "[scrollY, document.getAnimations().length, document.activeElement.id, ...seen].join()"); got != "444,0,field" {
		t.Errorf("the page was left as %s", got)
	}
	if moved, err := tiles[1].Moved(chrometest.Context(t)); moved || err != nil {
		t.Errorf("Moved: %t, %v", moved, err)
	}

	tiles = captureAll(t, p, &Options{FullPage: true, Budget: small, MaxTiles: 2})
	if last := tiles[len(tiles)-1]; len(tiles) != 2 || !last.Cut || math.Abs(last.Below+2*last.Area.Height-2500) > 2 {
		t.Errorf("%d tiles, cut: %t, with %g px below", len(tiles), last.Cut, last.Below)
	}
}

func TestFullPageOfAnAppThatScrollsAPane(t *testing.T) {
	t.Parallel()
	p := chrometest.Page(t, `<body style="margin:0;height:100vh;display:flex;overflow:hidden"><nav style="width:200px;background:#0f0"></nav>
		<main id=pane style="flex:1;overflow:auto;scroll-snap-type:y mandatory"><div style="height:1900px;scroll-snap-align:start"></div><div style="height:100px;background:#f0f"></div></main>`)
	tiles := captureAll(t, p, &Options{FullPage: true, Budget: small})
	checkCover(t, tiles, 2000)
	sidebar, _ := tilesWith(t, tiles, lime)
	if end, at := tilesWith(t, tiles, magenta); len(sidebar) != 1 || len(end) != 1 || math.Abs(at.Y-1950) > 3 {
		t.Errorf("the sidebar is in tiles %v and the end in %v, at %v", sidebar, end, at)
	}
	if got := chrometest.Eval(t, p, "pane.scrollTop"); got != "0" {
		t.Errorf("the pane was left at %s", got)
	}
}

func TestFullPageOfAShortPage(t *testing.T) {
	t.Parallel()
	img := captureOne(t, chrometest.Page(t, "hello"), &Options{FullPage: true})
	if img.Cut || img.Width != 1280 {
		t.Errorf("%d wide, cut: %t", img.Width, img.Cut)
	}
}

func TestElement(t *testing.T) {
	t.Parallel()
	site := chrometest.Serve(t, chrometest.Routes{
		"/": `<body style="margin:0"><div style="position:fixed;top:0;width:100%;height:60px;background:#0f0;z-index:1"></div>
			<p id=near style="margin:100px;width:120px;height:80px;background:#f0f"></p>
			<p id=tall style="width:300px;height:1700px;background:#f0f"></p>
			<div style="width:500px;overflow:auto"><p id=wide style="width:1200px;height:90px;background:#f0f"></p></div>
			<iframe src="{{other}}/frame" style="border:7px solid;padding:5px" width=400 height=300></iframe><div style="height:2000px"></div>`,
		"/frame": `<div style="height:900px"></div><p id=framed style="width:200px;height:100px;background:#f0f"></p><div style="height:900px"></div>`,
	})
	p := chrometest.Shared().Open(t, site.URL)
	for _, c := range []struct {
		selector      string
		tiles         int
		width, height float64
	}{{"#near", 1, 120, 80}, {"#framed", 1, 200, 100}, {"#tall", 3, 300, 1700}, {"#wide", 3, 1200, 90}} {
		tiles := captureAll(t, p, &Options{Element: element(t, p, c.selector), Format: PNG})
		whole := tiles[0].Area
		for _, tile := range tiles {
			picture := decode(t, tile)
			if whole = hull(whole, tile.Area); find(picture, magenta) != picture.Rect || tile.Cut {
				t.Errorf("%s fills %v of %v, cut: %t", c.selector, find(picture, magenta), picture.Rect, tile.Cut)
			}
		}
		if len(tiles) != c.tiles || !near(Point{X: whole.Width, Y: whole.Height}, c.width, c.height) {
			t.Errorf("%s came as %d tiles that cover %v", c.selector, len(tiles), whole)
		}
		if got := chrometest.Eval(t, p, "scrollY + wide.parentNode.scrollLeft"); got != "0" {
			t.Errorf("%s left the page scrolled by %s", c.selector, got)
		}
	}
}

func TestFullPageFindsWhatScrolls(t *testing.T) {
	t.Parallel()
	const content = `<div style="flex:none;height:1900px;border-bottom:100px solid #f0f"></div>`
	for name, html := range map[string]string{
		"a body with stray margins": `<style>html,body{height:100%;overflow-x:hidden}</style>` + content,
		"a reversed pane":           `<div style="height:90vh;overflow:auto;display:flex;flex-direction:column-reverse">` + content,
	} {
		tiles := captureAll(t, chrometest.Page(t, html), &Options{FullPage: true, Budget: small})
		if last := tiles[len(tiles)-1]; len(tiles) != 3 || last.Cut || find(decode(t, last), magenta).Empty() {
			t.Errorf("%s came as %d tiles, cut: %t", name, len(tiles), last.Cut)
		}
	}
}

func TestFullPageSaysWhatIsBeside(t *testing.T) {
	t.Parallel()
	img := captureOne(t, chrometest.Page(t, `<body style="margin:0;width:3000px">wide`), &Options{FullPage: true})
	if !img.Cut || img.Beside != 3000-1280 {
		t.Errorf("cut: %t, with %g px beside", img.Cut, img.Beside)
	}
}
