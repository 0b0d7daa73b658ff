package screenshot

import (
	"context"
	"errors"
	"fmt"
	"image/color"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/cdproto/runtime"

	"github.com/axdrive/axdrive/cdp"
	"github.com/axdrive/axdrive/internal/chrometest"
	"github.com/axdrive/axdrive/internal/launcher"
)

// small keeps tests that read every pixel quick.
var small = Budget{MaxTokens: 300}

const targetPage = `<body style="margin:0;width:4000px;height:4000px">
	<div style="position:absolute;left:900px;top:1700px;width:10px;height:10px;background:#f0f" onclick="seen.push('hit')"></div>
	<script>scrollTo(333, 1401)</script>`

// aimAtTarget finds targetPage's square in an image, and clicks there.
func aimAtTarget(t *testing.T, p *cdp.Page, opts *Options) *Image {
	t.Helper()
	img := captureOne(t, p, opts)
	x, y := centre(find(decode(t, img), magenta))
	if at := img.ToPage(x, y); !near(at, 905, 1705) {
		t.Errorf("the target is at %v of the page, want 905,1705", at)
	}
	at := img.ToViewport(x, y)
	for _, kind := range []input.DispatchMouseEventType{"mousePressed", "mouseReleased"} {
		_, err := cdp.Call(chrometest.Context(t), p.Session, input.DispatchMouseEvent, input.DispatchMouseEventParams{Type: kind, X: at.X, Y: at.Y, Button: "left", ClickCount: 1})
		chrometest.Must(t, err)
	}
	if got := chrometest.Eval(t, p, "seen.splice(0).join()"); got != "hit" {
		t.Errorf("a click at %v missed", at)
	}
	if opts.Region == nil {
		scale, err := Scale(chrometest.Context(t), p, opts.Budget)
		chrometest.Must(t, err)
		if !near(at, x/scale, y/scale) {
			t.Errorf("Scale is %g, but pixel %g,%g is at %v", scale, x, y, at)
		}
	}
	return img
}

func TestClickWhatTheImageShows(t *testing.T) {
	t.Parallel()
	for _, ratio := range []float64{1, 1.5, 2} {
		t.Run(fmt.Sprint("ratio ", ratio), func(t *testing.T) {
			// Chrome keeps a zoom for each host, as a power of 1.2.
			zooms := map[string]float64{"127.0.0.1": 1, "out.localhost": .8, "in.localhost": 1.25}
			level := func(host string) string {
				return fmt.Sprintf(`%q:{"zoom_level":%g}`, host, math.Log(zooms[host])/math.Log(1.2))
			}
			profile := t.TempDir()
			chrometest.Must(t, os.Mkdir(filepath.Join(profile, "Default"), 0o700))
			chrometest.Must(t, os.WriteFile(filepath.Join(profile, "Default", "Preferences"),
				[]byte(`{"partition":{"per_host_zoom_levels":{"x":{`+level("out.localhost")+","+level("in.localhost")+`}}}}`), 0o600))
			chrome := chrometest.Start(t, launcher.Options{Profile: profile, Width: 1001, Height: 703, Flags: []string{
				fmt.Sprint("--force-device-scale-factor=", ratio), "--screen-info={2400x1800}", "--password-store=basic", "--use-mock-keychain",
			}})
			site := chrometest.Serve(t, chrometest.Routes{"/": targetPage})
			for host, zoom := range zooms {
				p := chrome.Open(t, strings.Replace(site.URL, "127.0.0.1", host, 1))
				chrometest.Until(t, p, fmt.Sprintf("Math.abs(devicePixelRatio - %g) < .001", ratio*zoom))
				img := aimAtTarget(t, p, &Options{})
				if tokens := Default.Tokens(img.Width, img.Height); tokens > 1568 || ratio > 1 && tokens < 1500 {
					t.Errorf("at zoom %g, %dx%d is %d tokens", zoom, img.Width, img.Height, tokens)
				}
				if zoom != 1 {
					aimAtTarget(t, p, &Options{Budget: small, Region: &Rect{X: 500.3, Y: 250.6, Width: 150, Height: 100}})
				}
			}
		})
	}
}

func TestAimUnderAPinch(t *testing.T) {
	t.Parallel()
	p := chrometest.Page(t, targetPage)
	defer p.Wake()()
	_, err := cdp.Call(chrometest.Context(t), p.Session, emulation.SetPageScaleFactor, emulation.SetPageScaleFactorParams{PageScaleFactor: 2})
	chrometest.Must(t, err)
	chrometest.Eval(t, p, `scrollTo(0, 0); document.querySelector("div").scrollIntoView({block: "center", inline: "center"})`)
	chrometest.Until(t, p, "visualViewport.scale === 2 && visualViewport.offsetTop > 0")
	aimAtTarget(t, p, &Options{})
	aimAtTarget(t, p, &Options{Budget: small})
}

func TestAimOnAnEmulatedPhone(t *testing.T) {
	t.Parallel()
	p := chrometest.Page(t, `<meta name=viewport content="width=980">`+targetPage)
	defer p.Wake()()
	_, err := cdp.Call(chrometest.Context(t), p.Session, emulation.SetDeviceMetricsOverride, emulation.SetDeviceMetricsOverrideParams{Width: 400, Height: 700, DeviceScaleFactor: 3, Mobile: true})
	chrometest.Must(t, err)
	chrometest.Eval(t, p, `new Promise(requestAnimationFrame).then(() => document.querySelector("div").scrollIntoView({block: "center", inline: "center"}))`)
	aimAtTarget(t, p, &Options{Format: PNG})
}

func TestRightToLeftPage(t *testing.T) {
	t.Parallel()
	p := chrometest.Page(t, `<html dir=rtl><body style="margin:0;width:3000px;height:100px">
		<div style="position:fixed;left:200px;top:100px;width:40px;height:40px;background:#f0f"></div><script>scrollTo(-500, 0)</script>`)
	img := captureOne(t, p, &Options{Budget: small})
	if at := img.ToViewport(centre(find(decode(t, img), magenta))); !near(at, 220, 120) {
		t.Errorf("the square is at %v", at)
	}
}

func TestFreshAndUnnoticed(t *testing.T) {
	t.Parallel()
	p := chrometest.Page(t, `<body style="height:3000px"><input id=field type=password value=hunter22>`)
	captureOne(t, p, nil) // waking a tab shows it as visible and focused
	chrometest.Eval(t, p, `field.focus();
		for (const type of ["resize", "scroll", "blur", "visibilitychange"]) for (const on of [window, visualViewport]) on.addEventListener(type, () => seen.push(type), true);
		matchMedia("(resolution: 1dppx)").onchange = () => seen.push("resolution");
		new MutationObserver(() => seen.push("mutation")).observe(document, {subtree: true, childList: true, attributes: true});
		var sheet = new CSSStyleSheet(); document.adoptedStyleSheets = [sheet]`)
	for i, c := range []color.RGBA{magenta, lime, cyan, magenta, lime, cyan} {
		chrometest.Eval(t, p, fmt.Sprintf(`sheet.replaceSync("html{background:rgb(%d,%d,%d)}")`, c.R, c.G, c.B))
		opts := &Options{Budget: small}
		if i == 5 {
			opts = &Options{}
		}
		if img := captureOne(t, p, opts); find(decode(t, img), c).Dx() < img.Width*9/10 {
			t.Errorf("capture %d is stale", i)
		}
	}
	if got := chrometest.Eval(t, p, "new Promise(requestAnimationFrame).then(() => seen.join())"); got != "" {
		t.Errorf("the page noticed: %s", got)
	}
}

func TestCapturesAtOnceLeaveTheSizeAlone(t *testing.T) {
	t.Parallel()
	p := chrometest.Page(t, "hello")
	before := captureOne(t, p, nil)
	var wg sync.WaitGroup
	for i := range 4 {
		wg.Go(func() {
			if _, err := Capture(chrometest.Context(t), p, &Options{Budget: Budget{MaxEdge: 200 + 50*i}}); err != nil {
				t.Error(err)
			}
		})
	}
	wg.Wait()
	if after := captureOne(t, p, nil); after.Width != before.Width || after.Height != before.Height {
		t.Errorf("%dx%d became %dx%d", before.Width, before.Height, after.Width, after.Height)
	}
}

func TestRegionFillsTheBudget(t *testing.T) {
	t.Parallel()
	p := chrometest.Page(t, `<body style="background:#f0f">`)
	for _, c := range []struct {
		region Rect
		w, h   int
	}{{Rect{X: 10, Y: 10, Width: 192, Height: 108}, 1456, 819}, {Rect{X: -50, Y: -50, Width: 51, Height: 51}, 1092, 1092}} {
		img := captureOne(t, p, &Options{Region: &c.region})
		if got := find(decode(t, img), magenta); got.Dx() != c.w || got.Dy() != c.h {
			t.Errorf("%v shows as %v in %dx%d, want %dx%d", c.region, got, img.Width, img.Height, c.w, c.h)
		}
	}
}

func TestMoved(t *testing.T) {
	t.Parallel()
	p := chrometest.Page(t, `<body style="height:3000px"><div id=pane style="height:90vh;overflow:auto"><div style="height:3000px"></div></div>`)
	for _, change := range []string{"", "scrollBy(0, 5)", "pane.scrollBy(0, 5)", "location.reload()"} {
		img := captureOne(t, p, &Options{Budget: small})
		chrometest.Eval(t, p, change)
		chrometest.Eventually(t, "Moved after "+change, func() bool {
			moved, err := img.Moved(chrometest.Context(t))
			return err == nil && moved == (change != "")
		})
	}
}

func TestByteCap(t *testing.T) {
	t.Parallel()
	p := chrometest.Page(t, `<canvas id=c width=1200 height=700></canvas><script>
		const g = c.getContext("2d"), noise = g.createImageData(1200, 700);
		noise.data.forEach((_, i) => noise.data[i] = Math.random() * 256); g.putImageData(noise, 0, 0)</script>`)
	for _, format := range []Format{JPEG, PNG} {
		img := captureOne(t, p, &Options{Format: format, MaxBytes: 8000, Budget: small})
		decode(t, img)
		if len(img.Data) > 8000 || !near(img.ToViewport(float64(img.Width), 0), 1280, 0) {
			t.Errorf("a %s has %d bytes and shows %v", format, len(img.Data), img.Area)
		}
	}
}

func TestBadInput(t *testing.T) {
	t.Parallel()
	p := chrometest.Page(t, `<p hidden>a</p><b>b</b>`)
	gone := element(t, p, "b")
	chrometest.Eval(t, p, `document.querySelector("b").remove()`)
	for want, opts := range map[string]Options{
		"only one":          {FullPage: true, Region: &Rect{}},
		"not an image":      {Format: "bmp"},
		"quality":           {Quality: 101},
		"negative":          {Budget: Budget{Patch: -1}},
		"number of tiles":   {MaxTiles: 1000},
		"at 5000,0 shows":   {Region: &Rect{X: 5000, Width: 10, Height: 10}},
		"NaNx10":            {Region: &Rect{Width: math.NaN(), Height: 10}},
		"fits in 10 bytes":  {MaxBytes: 10, Budget: small},
		"is hidden":         {Element: element(t, p, "p")},
		"no longer in the ": {Element: gone},
	} {
		if _, err := Capture(chrometest.Context(t), p, &opts); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want an error with %q", err, want)
		}
	}
	ended, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := Capture(ended, p, nil); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v from an ended context", err)
	}
}

func TestHideExtensions(t *testing.T) {
	t.Parallel()
	p := chrometest.Page(t, `<style>.box{position:fixed;width:50px;height:50px;top:0}</style><body>
		<div class=box style="background:#0f0;left:300px"></div>
		<div class=box style="background:#f0f;left:100px" data-lastpass-root></div>
		<script>document.documentElement.appendChild(document.createElement("x-helper")).attachShadow({mode: "closed"}).innerHTML =
			'<div style="position:fixed;top:0;width:50px;height:50px;background:#f0f"></div>'</script>`)
	for _, hide := range []bool{true, false} {
		picture := decode(t, captureOne(t, p, &Options{HideExtensions: hide, Budget: small}))
		if find(picture, magenta).Empty() != hide || find(picture, lime).Empty() {
			t.Errorf("with hiding %t, the extensions are at %v and the page at %v", hide, find(picture, magenta), find(picture, lime))
		}
	}
}

func TestNavigationDuringACapture(t *testing.T) {
	t.Parallel()
	p := chrometest.Shared().Open(t, chrometest.Serve(t, chrometest.Routes{"/": "first", "/next": `<body style="background:#0f0">`}).URL)
	before := captureOne(t, p, nil)
	chrometest.Eval(t, p, `void setTimeout(() => location = "//localhost:" + location.port + "/next", 30)`)
	chrometest.Eventually(t, "the next page shows", func() bool {
		return !find(decode(t, captureOne(t, p, &Options{Budget: small})), lime).Empty()
	})
	if after := captureOne(t, p, nil); after.Area != before.Area || after.Width != before.Width {
		t.Errorf("the viewport %v became %v", before.Area, after.Area)
	}
}

func TestCrossSiteFrameIsFresh(t *testing.T) {
	t.Parallel()
	p := chrometest.Shared().Open(t, chrometest.Serve(t, chrometest.Routes{"/": `<iframe src="{{other}}/frame"></iframe>`, "/frame": "<body>"}).URL)
	frame := element(t, p, "body").Doc.Frame
	for i, c := range []color.RGBA{magenta, lime, cyan, magenta} {
		paint := fmt.Sprintf(`document.body.style.background = "rgb(%d,%d,%d)"`, c.R, c.G, c.B)
		_, err := cdp.Call(chrometest.Context(t), frame.Session, runtime.Evaluate, runtime.EvaluateParams{Expression: paint})
		chrometest.Must(t, err)
		if find(decode(t, captureOne(t, p, &Options{Budget: small})), c).Empty() {
			t.Errorf("capture %d is stale", i)
		}
	}
}

func TestAThinStripIsCaptured(t *testing.T) {
	p := chrometest.Page(t, "text")
	for _, region := range slices.Repeat([]Rect{{Y: 9, Width: 1200, Height: 20}, {Width: 2, Height: 700}, {Y: 300, Width: 1200, Height: 1}}, 3) {
		images, err := Capture(chrometest.Context(t), p, &Options{Region: &region})
		chrometest.Must(t, err)
		if got := images[0].Area; got.X > region.X || got.Y > region.Y || got.Width < region.Width || got.Height < region.Height {
			t.Fatalf("%v does not hold %v", got, region)
		}
	}
}
