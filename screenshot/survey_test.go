package screenshot

import (
	"net/http"
	"slices"
	"testing"

	"github.com/chromedp/cdproto/runtime"

	"github.com/axdrive/axdrive/cdp"
	"github.com/axdrive/axdrive/internal/chrometest"
	"github.com/axdrive/axdrive/internal/dom"
)

// In these pages what is secret is magenta, and what must stay is lime.
const (
	secretField = `<input type=password value=hunter22 style="background:#f0f;border:0;width:120px;height:30px">`
	publicField = `<input value=mug style="background:#0f0;border:0;margin:20px;height:30px">`
)

func checkMasked(t *testing.T, p *cdp.Page, opts Options) {
	t.Helper()
	for _, show := range []bool{true, false} {
		opts.ShowSecrets = show
		tiles := captureAll(t, p, &opts)
		secret, _ := tilesWith(t, tiles, magenta)
		public, _ := tilesWith(t, tiles, lime)
		if len(secret) > 0 != show || len(public) == 0 {
			t.Errorf("with ShowSecrets %t, the secret is in tiles %v and the rest in %v", show, secret, public)
		}
	}
}

func TestSecretsArePaintedOver(t *testing.T) {
	t.Parallel()
	for name, html := range map[string]string{
		"field":       secretField + publicField,
		"empty field": secretField + `<input type=password style="background:#0f0;margin:20px;height:30px">`,
		"frames":      `<iframe src="{{other}}/outer" width=600 height=400 style="margin:60px;border:9px solid;padding:11px;transform:scale(.8) rotate(5deg)"></iframe>`,
		"sandbox":     `<iframe sandbox src="{{other}}/inner"></iframe>`,
		"perspective": `<iframe src=/inner style="transform:perspective(200px) rotateY(40deg);margin:90px"></iframe><p>` + publicField,
		"closed root": `<div id=host></div><script>host.attachShadow({mode: "closed"}).innerHTML = '` + secretField + `'</script>` + publicField,
		"known text":  `<p style="font:bold 60px sans-serif">Key: <span style="color:#f0f">tango-<i>lima</i>-77</span></p>` + publicField,
		"moving": `<style>@keyframes go{to{translate:500px 100px}} input[type=password]{animation:go .3s infinite alternate linear}</style>` +
			secretField + `<p style="margin-top:400px">` + publicField,
	} {
		t.Run(name, func(t *testing.T) {
			p := chrometest.Shared().Open(t, chrometest.Serve(t, chrometest.Routes{
				"/": html, "/outer": `<iframe src="{{self}}/inner" width=500 height=300></iframe>`, "/inner": secretField + "<p>" + publicField,
			}).URL)
			dom.Secrets(p).Add("tango-lima-77")
			checkMasked(t, p, Options{Budget: small})
		})
	}
}

func TestSecretsInTilesAndRegions(t *testing.T) {
	t.Parallel()
	p := chrometest.Page(t, `<div style="height:1000px"></div><form>`+secretField+publicField+`</form>`)
	checkMasked(t, p, Options{FullPage: true, Budget: small})
	checkMasked(t, p, Options{Element: element(t, p, "form")})
	chrometest.Eval(t, p, "scrollTo(0, 9999)")
	checkMasked(t, p, Options{Region: &Rect{X: 50, Y: 500, Width: 300, Height: 400}, Budget: small})
}

func TestAFrameThatCannotBeAskedIsPaintedOver(t *testing.T) {
	t.Parallel()
	p := chrometest.Shared().Open(t, chrometest.Serve(t, chrometest.Routes{
		// Frames of one site share a process across tabs, so the one that hangs has a site of its own.
		"/":      `<iframe id=f></iframe><script>f.src = "{{other}}/frame".replace("//", "//hangs.")</script>` + publicField,
		"/frame": `<body style="background:#f0f">`,
	}).URL)
	element(t, p, "body") // on a busy machine, the first contact with a frame can be slow
	if find(decode(t, captureOne(t, p, &Options{Budget: small})), magenta).Empty() {
		t.Fatal("a frame without secrets is painted over")
	}
	defer hang(t, p.Frames()[1].Session)()
	if picture := decode(t, captureOne(t, p, &Options{Budget: small})); !find(picture, magenta).Empty() || find(picture, lime).Empty() {
		t.Error("the frame is shown, or the page is not")
	}
}

// hang blocks a frame's thread on a request that is answered on release.
func hang(t *testing.T, frame *cdp.Session) (release func()) {
	arrived, released := make(chan struct{}), make(chan struct{})
	site := chrometest.Serve(t, chrometest.Routes{"/": func(http.ResponseWriter, *http.Request) {
		close(arrived)
		<-released
	}})
	cdp.Send(frame, runtime.Evaluate, runtime.EvaluateParams{Expression: `const x = new XMLHttpRequest(); x.open("GET", "` + site.URL + `", false); x.send()`})
	select {
	case <-arrived:
	case <-chrometest.Context(t).Done():
		t.Fatal("the frame never hung")
	}
	return func() { close(released) }
}

func TestMarksAreDrawnOnWhatCanBeSeen(t *testing.T) {
	t.Parallel()
	p := chrometest.Shared().Open(t, chrometest.Serve(t, chrometest.Routes{
		"/": `<button id=plain style="position:absolute;left:500px;top:300px;width:100px;height:50px"></button>
			<button id=hidden hidden></button><button id=far style="position:absolute;top:3000px">a</button>
			<div style="height:30px;overflow:auto"><button id=clipped style="margin-top:80px">a</button></div>
			<div style="position:relative"><button id=covered>a</button><div style="position:absolute;inset:0;background:#fff"></div></div>
			<iframe src="{{other}}/frame" style="position:absolute;left:100px;top:400px;border:10px solid"></iframe>
			<script>new MutationObserver(() => seen.push("mutation")).observe(document.body, {subtree: true, attributes: true})</script>`,
		"/frame": `<button id=framed style="position:absolute;left:40px;top:50px;width:80px;height:40px"></button>`,
	}).URL)
	var marks []Mark
	for _, id := range []string{"plain", "hidden", "far", "clipped", "covered", "framed"} {
		marks = append(marks, Mark{id, element(t, p, "#"+id)})
	}
	img := captureOne(t, p, &Options{Marks: marks, Format: PNG})
	if !slices.Equal(img.Marks, []string{"plain", "framed"}) {
		t.Errorf("drew %v", img.Marks)
	}
	picture := decode(t, img)
	if left, right := picture.RGBAAt(499, 340), picture.RGBAAt(230, 490); left != markColours[0] || right != markColours[1] {
		t.Errorf("the boxes' edges are %v and %v", left, right)
	}
	if got := chrometest.Eval(t, p, "seen.join()"); got != "" {
		t.Errorf("the page noticed: %s", got)
	}
}
