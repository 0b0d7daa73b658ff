package cdp_test

import (
	"net/url"
	"strings"
	"testing"

	"github.com/axdrive/axdrive/cdp"
	"github.com/axdrive/axdrive/internal/chrometest"
)

// outline gives each frame's path, with a star where it is in another process than its parent.
func outline(p *cdp.Page) string {
	var parts []string
	for _, f := range p.Frames() {
		u, _ := url.Parse(f.URL)
		if parent, ok := p.Frame(f.Parent); ok && parent.Session != f.Session {
			u.Path += "*"
		}
		parts = append(parts, u.Path)
	}
	return strings.Join(parts, " ")
}

func TestFramesAreFollowedAcrossProcesses(t *testing.T) {
	site := chrometest.Serve(t, chrometest.Routes{
		"/": `<iframe id=f src="/near"></iframe>`, "/near": "near", "/inner": "inner", "/away": "away",
		"/far": `<iframe src="{{self}}/inner"></iframe>`,
	})
	p := chrometest.Shared().Open(t, site.URL)
	for _, step := range [][2]string{
		{``, "/ /near"},
		{`f.src = "` + site.Other + `/far"`, "/ /far* /inner*"},
		{`f.src = "/near"`, "/ /near"},
		{`f.src = "` + site.Other + `/far"`, "/ /far* /inner*"},
		{`f.after(Object.assign(f.cloneNode(), {src: "/near", id: "g"}))`, "/ /far* /near /inner*"},
		{`location = "/away"`, "/away"},
		{`history.back()`, "/ /far* /near /inner*"},
		{`f.remove()`, "/ /near"},
	} {
		chrometest.Eval(t, p, "void setTimeout(() => {"+step[0]+"})")
		chrometest.Eventually(t, step[0]+" gives "+step[1], func() bool { return sameWords(outline(p), step[1]) })
		chrometest.Until(t, p, `document.readyState === "complete"`)
	}
}

func sameWords(a, b string) bool {
	words := strings.Fields(a)
	for _, word := range words {
		if !strings.Contains(" "+b+" ", " "+word+" ") {
			return false
		}
	}
	return len(words) == len(strings.Fields(b))
}

func TestAttachFindsTheFramesThatAreThere(t *testing.T) {
	site := chrometest.Serve(t, chrometest.Routes{"/": `<iframe src="{{other}}/far"></iframe>`, "/far": `<iframe src="/inner"></iframe>`, "/inner": "inner"})
	p, err := chrometest.Shared().Conn.Attach(chrometest.Context(t), chrometest.Shared().Open(t, site.URL).ID())
	must(t, err)
	chrometest.Eventually(t, "all frames are known", func() bool { return outline(p) == "/ /far* /inner" })
}

func TestAWokenBackgroundTabDrawsFrames(t *testing.T) {
	p := chrometest.Page(t, "")
	defer p.Wake()()
	// At one frame a second, this would outlast the test's patience.
	if got := chrometest.Eval(t, p, `(async () => { for (let i = 0; i < 70; i++) await new Promise(requestAnimationFrame); return "drawn" })()`); got != "drawn" {
		t.Error(got)
	}
}
