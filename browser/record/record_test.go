package record_test

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"image"
	"image/color"
	"image/draw"
	"image/gif"
	"strings"
	"testing"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/page"

	"github.com/axdrive/axdrive/browser"
	"github.com/axdrive/axdrive/browser/overlay"
	"github.com/axdrive/axdrive/browser/record"
	"github.com/axdrive/axdrive/cdp"
	"github.com/axdrive/axdrive/internal/chrometest"
	"github.com/axdrive/axdrive/screenshot"
)

func TestMain(m *testing.M) { chrometest.Main(m) }

var must = chrometest.Must

func open(t *testing.T, html string) (context.Context, *browser.Tab) {
	ctx := chrometest.Context(t)
	b, err := browser.Connect(ctx, chrometest.Shared().Address, nil)
	must(t, err)
	t.Cleanup(func() { b.Close() })
	tab, err := b.Attach(ctx, string(chrometest.Page(t, html).ID()))
	must(t, err)
	// Small pictures keep the race detector quick.
	must(t, cdp.Send(tab.Page().Session, emulation.SetDeviceMetricsOverride, emulation.SetDeviceMetricsOverrideParams{Width: 360, Height: 260, DeviceScaleFactor: 1}).Err(ctx))
	return ctx, tab
}

func css(selector string) browser.Query { return browser.Query{Selector: selector} }

// frames returns what a viewer sees at each frame.
func frames(t *testing.T, data *bytes.Buffer) (all []*image.RGBA) {
	t.Helper()
	decoded, err := gif.DecodeAll(data)
	must(t, err)
	bounds := image.Rect(0, 0, decoded.Config.Width, decoded.Config.Height)
	for i, frame := range decoded.Image {
		all = append(all, image.NewRGBA(bounds))
		draw.Draw(all[i], bounds, all[max(i-1, 0)], image.Point{}, draw.Src)
		draw.Draw(all[i], bounds, frame, image.Point{}, draw.Over)
	}
	return all
}

func isAccent(c color.RGBA) bool { return c.R > 220 && c.G > 70 && c.G < 150 && c.B < 110 }
func isWhite(c color.RGBA) bool  { return min(c.R, c.G, c.B) > 245 }
func isGreen(c color.RGBA) bool  { return c.G > 200 && c.R < 60 }

func TestFramesAndHistory(t *testing.T) {
	ctx, tab := open(t, `<style>input, button { position: fixed; width: 200px; height: 60px; left: 20px; border: 0 }</style>
		<input type=password aria-label=Password style="top:10px;background:#0f0">
		<button style="top:80px" onclick="document.body.style.background = '#0f0'">Go</button>`)
	defer overlay.Start(tab.Browser(), nil).Close()
	_, err := tab.Snapshot(ctx, nil)
	must(t, err)
	chrometest.Until(t, tab.Page(), `document.querySelector("html > div")`)

	var out bytes.Buffer
	recording := record.Start(tab.Browser(), &out, nil)
	_, err1 := tab.Fill(ctx, css("input"), "hunter2-plum")
	_, err2 := tab.Snapshot(ctx, nil)
	_, err3 := tab.Drag(ctx, browser.Point{X: 240, Y: 40}, browser.Point{X: 340, Y: 40}, nil)
	_, err4 := tab.Click(ctx, css("button"), nil)
	must(t, errors.Join(err1, err2, err3, err4, recording.Close(), recording.Close()))

	seen := frames(t, &out)
	if len(seen) != 4 {
		t.Fatalf("three steps and a result make %d frames", len(seen))
	}
	for what, holds := range map[string]bool{
		"the password is painted over":          !isGreen(seen[0].RGBAAt(200, 20)),
		"the drag has its path":                 isAccent(seen[1].RGBAAt(290, 40)),
		"the click has its ring":                isAccent(seen[2].RGBAAt(137, 110)),
		"the ring is on the page as it was":     isWhite(seen[2].RGBAAt(300, 160)),
		"the last frame shows the click's work": isGreen(seen[3].RGBAAt(300, 160)),
		"the overlay's border is left out":      isWhite(seen[2].RGBAAt(1, 160)),
		"the overlay's bar is left out":         isWhite(seen[2].RGBAAt(200, 208)),
	} {
		if !holds {
			t.Errorf("not so: %s", what)
		}
	}

	history := recording.History()
	data, err := json.Marshal(history)
	must(t, err)
	if len(history) != 3 || bytes.Contains(data, []byte("hunter2")) {
		t.Fatalf("the history is %s", data)
	}
	if fill := history[0]; fill.Action != "fill" || !strings.HasPrefix(fill.Element, `textbox "Password"`) || fill.URL != tab.URL() ||
		!strings.Contains(fill.Outcome, "[value redacted]") || fill.Time.IsZero() {
		t.Errorf("the first step is %+v", fill)
	}
}

func TestStepsThatCannotBePhotographed(t *testing.T) {
	ctx, tab := open(t, `<input onkeydown="alert('Halt')">`)
	var out bytes.Buffer
	recording := record.Start(tab.Browser(), &out, nil)
	_, err1 := tab.Click(ctx, css("input"), nil)
	_, err2 := tab.Press(ctx, "a", nil)
	_, err3 := tab.AnswerDialog(ctx, true, "")
	must(t, errors.Join(err1, err2, err3))

	cdp.Send(tab.Page().Session, page.Crash, cdp.None{})
	chrometest.Eventually(t, "the crash", func() bool { return tab.Page().Err() != nil })
	if _, err := tab.Click(ctx, css("input"), nil); !errors.Is(err, browser.ErrTabCrashed) {
		t.Errorf("a click on a crashed tab: %v", err)
	}
	must(t, recording.Close())
	history := recording.History()
	if n := len(frames(t, &out)); n != 4 || len(history) != 4 || !strings.Contains(history[1].Outcome, "Halt") || !strings.Contains(history[3].Error, "crashed") {
		t.Errorf("%d frames for %+v", n, history)
	}
}

func TestHistoryAloneForgetsLaterSecrets(t *testing.T) {
	ctx, tab := open(t, `<input>`)
	recording := record.Start(tab.Browser(), nil, &record.Options{Reads: true})
	_, err1 := tab.Fill(ctx, css("input"), "soon-a-secret")
	_, err2 := tab.Snapshot(ctx, nil)
	_, err3 := tab.Fill(ctx, css("input"), strings.Repeat("é", 3000))
	must(t, errors.Join(err1, err2, err3, recording.Close()))
	tab.Browser().AddSecrets("soon-a-secret")
	history := recording.History()
	data, err := json.Marshal(history)
	must(t, err)
	if len(history) != 3 || bytes.Contains(data, []byte("soon-a")) || len(history[2].Detail) > 2000 {
		t.Errorf("the history is %s", data)
	}
}

func TestNothingRecorded(t *testing.T) {
	_, tab := open(t, "")
	var out bytes.Buffer
	if err := record.Start(tab.Browser(), &out, nil).Close(); !errors.Is(err, screenshot.ErrNoFrames) || out.Len() > 0 {
		t.Errorf("%d bytes and %v", out.Len(), err)
	}
}
