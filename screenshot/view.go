package screenshot

import (
	"cmp"
	"context"
	"errors"
	"math"

	"github.com/chromedp/cdproto/page"

	"github.com/axdrive/axdrive/cdp"
	"github.com/axdrive/axdrive/internal/dom"
)

// view is the main frame's viewport. Lengths are CSS pixels.
type view struct {
	Port   Rect    `json:"port"`   // what is on screen, within the layout viewport and without scrollbars
	Window Point   `json:"window"` // the size of the layout viewport, with scrollbars
	Scroll Point   `json:"scroll"` // of Port, within the page
	Ratio  float64 `json:"ratio"`  // device pixels to one CSS pixel, browser zoom included
	Pinch  float64 `json:"pinch"`

	zoom   float64 // the browser's
	corner Point   // Scroll, but from the top left of the content even in a right-to-left page
	screen Rect    // what is on screen, with scrollbars, in viewport coordinates
}

type viewWait func(context.Context) (view, error)

// askView sends the questions, and returns the wait for their answers.
func askView(d *dom.Doc) viewWait {
	script := d.Send("captureView")
	layout := cdp.Send(d.Page.Session, page.GetLayoutMetrics, cdp.None{}) // scripts cannot see the zoom
	return func(ctx context.Context) (v view, err error) {
		if err := script.Wait(ctx, &v); err != nil {
			return v, err
		}
		metrics, err := layout.Wait(ctx)
		if err != nil {
			return v, err
		}
		if metrics.CSSVisualViewport == nil || metrics.CSSLayoutViewport == nil || isEmpty(v.Port) {
			return v, errors.New("the tab has no area to photograph; restore or enlarge its window")
		}
		v.zoom = cmp.Or(metrics.CSSVisualViewport.Zoom, 1)
		fromEdge := func(scroll, offset float64, edge int64) float64 {
			if origin := float64(edge) - (scroll - offset); origin > 1 { // less is rounding
				return scroll + origin
			}
			return scroll
		}
		v.corner.X = fromEdge(v.Scroll.X, v.Port.X, metrics.CSSLayoutViewport.PageX)
		v.corner.Y = fromEdge(v.Scroll.Y, v.Port.Y, metrics.CSSLayoutViewport.PageY)
		scrollbar := func(outer float64, inner int64) float64 {
			if bar := outer - float64(inner); bar > 1 { // less is rounding
				return bar / v.Pinch
			}
			return 0
		}
		v.screen.Width = v.Port.Width + scrollbar(v.Window.X, metrics.CSSLayoutViewport.ClientWidth)
		v.screen.Height = v.Port.Height + scrollbar(v.Window.Y, metrics.CSSLayoutViewport.ClientHeight)
		return v, nil
	}
}

// askAgain is askView for a look after v. It asks the script alone, to which a
// zoom shows as a change of ratio, so only the script's part of a change is right.
func (v view) askAgain(d *dom.Doc) viewWait {
	script := d.Send("captureView")
	return func(ctx context.Context) (view, error) {
		now := v
		err := script.Wait(ctx, &now)
		return now, err
	}
}

// fromLayout turns a rectangle of the main document into viewport coordinates.
func (v view) fromLayout(r Rect) Rect { return shift(r, -v.Port.X, -v.Port.Y) }

// density is the device pixels to one CSS pixel on the screen.
func (v view) density() float64 { return v.Ratio * v.Pinch }

// framing is how one area is to be captured.
type framing struct {
	area          Rect
	width, height int
	clip          *page.Viewport // nil for the screen as it is
}

// frame plans an image of an area, at a density or the highest that the budget allows.
func (v view) frame(area Rect, density float64, b Budget) framing {
	// Chrome never finishes a capture so thin that the screencast of Page.Wake comes to no pixels.
	const mostOblong = 20
	widen := func(at, length *float64, least, room float64) {
		if least = min(least, room); *length < least {
			*at, *length = min(max(*at-(least-*length)/2, 0), room-least), least
		}
	}
	widen(&area.Y, &area.Height, area.Width/mostOblong, v.screen.Height)
	widen(&area.X, &area.Width, area.Height/mostOblong, v.screen.Width)

	// Clips are in units of the window, which ignore zoom and pinch. Older versions of Chrome need whole ones.
	x, y := math.Round(area.X*v.zoom), math.Round(area.Y*v.zoom)
	w, h := max(1, math.Round((area.X+area.Width)*v.zoom)-x), max(1, math.Round((area.Y+area.Height)*v.zoom)-y)
	pixels := func(length float64) int { return int(max(1, min(math.Round(length*density), math.MaxInt32))) }
	if area == v.screen && b.holds(pixels(area.Width), pixels(area.Height)) && density == v.density() {
		return framing{area: area, width: pixels(area.Width), height: pixels(area.Height)}
	}
	f := framing{area: Rect{X: x / v.zoom, Y: y / v.zoom, Width: w / v.zoom, Height: h / v.zoom}}
	if f.width, f.height = pixels(f.area.Width), pixels(f.area.Height); !b.holds(f.width, f.height) {
		f.width, f.height = b.largest(w, h)
		// A hair less, so that a short edge of n and a half does not round up and out of the budget.
		density = float64(max(f.width, f.height)) / max(f.area.Width, f.area.Height) * (1 - 1e-6)
	}
	// Chrome ignores a clip that starts below zero, scale and all.
	f.clip = &page.Viewport{X: max(0, v.corner.X*v.zoom+x), Y: max(0, v.corner.Y*v.zoom+y), Width: w, Height: h, Scale: density / v.Ratio}
	return f
}

// scale is the image pixels to one CSS pixel in a capture of the viewport.
func (v view) scale(b Budget) float64 {
	f := v.frame(v.screen, v.density(), b)
	return float64(f.width) / f.area.Width
}

// Scale returns the image pixels to one CSS pixel that a capture of the viewport
// would have now. Dividing a position in such an image by it gives viewport coordinates.
func Scale(ctx context.Context, p *cdp.Page, b Budget) (float64, error) {
	if err := b.check(); err != nil {
		return 0, err
	}
	ctx, cancel := bounded(ctx)
	defer cancel()
	return onDocument(ctx, p, func(d *dom.Doc) (float64, error) {
		v, err := askView(d)(ctx)
		if err != nil {
			return 0, err
		}
		return v.scale(b), nil
	})
}
