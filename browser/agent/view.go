package agent

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/axdrive/axdrive/browser"
	"github.com/axdrive/axdrive/screenshot"
)

// view is the pictures of a tab that a model may be reading pixels from.
type view struct {
	// screen is the latest screenshot of the viewport.
	screen *screenshot.Image
	// others are the latest images shown since: a region, an element or tiles.
	others []*screenshot.Image
	// width and height take in all such images, the earlier ones too.
	width, height int
	// cleared are pixels that the model has been asked about.
	cleared [][2]float64
}

func (ts *tabSet) viewOf(t *browser.Tab) view {
	ts.mu.Lock()
	defer ts.mu.Unlock()
	return ts.add(t.ID()).view
}

func (ts *tabSet) changeView(t *browser.Tab, change func(*view)) {
	ts.mu.Lock()
	defer ts.mu.Unlock()
	change(&ts.add(t.ID()).view)
}

// geometry is an image without its bytes.
func geometry(image *screenshot.Image) *screenshot.Image {
	kept := *image
	kept.Data = nil
	return &kept
}

func (r *Request) toViewport(ctx context.Context, x, y float64) (browser.Point, error) {
	screen := r.set.tabs.viewOf(r.Tab).screen
	if screen == nil {
		scale, err := r.Tab.Scale(ctx)
		if err != nil {
			return browser.Point{}, err
		}
		return browser.Point{X: x / scale, Y: y / scale}, nil
	}
	if !covers(screen, x, y) {
		return browser.Point{}, fmt.Errorf("%g,%g is outside the screenshot, which is %dx%d", x, y, screen.Width, screen.Height)
	}
	return browser.Point(screen.ToViewport(x, y)), nil
}

func covers(image *screenshot.Image, x, y float64) bool {
	return x >= 0 && y >= 0 && x <= float64(image.Width) && y <= float64(image.Height)
}

// checkPixel refuses a pixel that may not be where the model thinks it is.
func (r *Request) checkPixel(ctx context.Context, x, y float64) error {
	v := r.set.tabs.viewOf(r.Tab)
	if v.screen == nil && v.others == nil || r.Tab.Dialog() != nil { // the action itself tells of the dialog
		return nil
	}
	if v.screen == nil {
		return errors.New("nothing was done: x,y are pixels of a viewport screenshot, and so far there are only other pictures; take one, or use a ref")
	}
	ctx, cancel := context.WithTimeout(ctx, 10*time.Second)
	defer cancel()
	if moved, err := v.screen.Moved(ctx); err != nil {
		return err
	} else if moved {
		return errors.New("nothing was done: the page has scrolled, resized or navigated since the last viewport screenshot; take a new one, or use a ref")
	}
	if slices.Contains(v.cleared, [2]float64{x, y}) || x >= float64(v.width) || y >= float64(v.height) {
		return nil
	}
	cleared, meant := [][2]float64{{x, y}}, "scroll there and take a viewport screenshot"
	if len(v.others) == 1 && covers(v.others[0], x, y) {
		sx, sy := v.screen.FromViewport(v.others[0].ToViewport(x, y))
		if sx, sy = math.Round(sx), math.Round(sy); covers(v.screen, sx, sy) {
			cleared, meant = append(cleared, [2]float64{sx, sy}), fmt.Sprintf("use %g,%g", sx, sy)
		}
	}
	r.set.tabs.changeView(r.Tab, func(v *view) { v.cleared = slices.Concat(v.cleared, cleared) })
	return fmt.Errorf("nothing was done: x,y are pixels of the viewport screenshot, and a later picture was not one. "+
		"If you read %g,%g off the latest picture, %s; if off the viewport screenshot, repeat this call", x, y, meant)
}
