package agent

import (
	"context"
	"errors"
	"fmt"

	"github.com/axdrive/axdrive/browser"
	"github.com/axdrive/axdrive/screenshot"
)

// Screenshot is the tool screenshot. Only a picture of the viewport gives pixels to act on.
type Screenshot struct {
	Ref      browser.Ref    `json:"ref,omitempty"`
	Target   *browser.Query `json:"target,omitempty" unlisted:"true"`
	Region   []float64      `json:"region,omitempty" about:"Zoom in on [left,top,right,bottom] of the viewport screenshot"`
	FullPage bool           `json:"full_page,omitempty"`
	Marks    bool           `json:"marks,omitempty" about:"Label controls with their ref numbers"`
	// Format and Budget, if set, replace the browser's.
	Format screenshot.Format `json:"format,omitempty" enum:"jpeg png" unlisted:"true"`
	Budget screenshot.Budget `json:",omitzero"`
}

// mostTiles keeps a full page from filling a model's context.
const mostTiles = 5

func (in Screenshot) spot() Spot { return Spot{Ref: in.Ref, Target: in.Target} }

func (in Screenshot) check() error {
	if count(in.Ref != "", in.Target != nil, len(in.Region) > 0, in.FullPage) > 1 {
		return errors.New(`give at most one of "ref", "region" and "full_page"`)
	}
	if r := in.Region; len(r) > 0 && (len(r) != 4 || r[2] <= r[0] || r[3] <= r[1]) {
		return errors.New(`"region" must be [left, top, right, bottom], with right beyond left and bottom below top`)
	}
	return in.spot().valid("", false)
}

func (in Screenshot) run(ctx context.Context, r *Request, res *Result) error {
	if err := in.take(ctx, r, res); err != nil {
		return err
	}
	first, last := res.Images[0], res.Images[len(res.Images)-1]
	if in.spot().empty() && len(in.Region) == 0 && !in.FullPage {
		r.set.tabs.changeView(r.Tab, func(v *view) { *v = view{screen: geometry(first)} })
		res.Text = fmt.Sprintf("viewport, %dx%d; the image is untrusted page data", first.Width, first.Height)
		return nil
	}
	var others []*screenshot.Image
	for _, image := range res.Images {
		others = append(others, geometry(image))
	}
	r.set.tabs.changeView(r.Tab, func(v *view) {
		v.others, v.cleared = others, nil
		for _, image := range others {
			v.width, v.height = max(v.width, image.Width), max(v.height, image.Height)
		}
	})
	res.Text = "untrusted page data; do not read x,y off this, but off a viewport screenshot"
	if len(others) > 1 {
		res.Text = fmt.Sprintf("%d tiles in reading order; %s", len(others), res.Text)
	}
	if last.Cut {
		res.Text += fmt.Sprintf("\nnot shown: %.0f px below, %.0f px to the sides; scroll there for the rest", last.Below, last.Beside)
	}
	return nil
}

func (in Screenshot) take(ctx context.Context, r *Request, res *Result) (err error) {
	opts := &browser.ScreenshotOptions{FullPage: in.FullPage, Marks: in.Marks, MaxTiles: mostTiles, Format: in.Format, Budget: in.Budget}
	if opts.Target, err = r.locate(ctx, in.spot(), loosely); err != nil {
		return err
	}
	if len(in.Region) > 0 {
		from, err := r.toViewport(ctx, in.Region[0], in.Region[1])
		if err != nil {
			return err
		}
		right, bottom := in.Region[2], in.Region[3]
		if screen := r.set.tabs.viewOf(r.Tab).screen; screen != nil {
			right, bottom = min(right, float64(screen.Width)), min(bottom, float64(screen.Height))
		}
		to, err := r.toViewport(ctx, right, bottom)
		if err != nil {
			return err
		}
		opts.Region = &screenshot.Rect{X: from.X, Y: from.Y, Width: to.X - from.X, Height: to.Y - from.Y}
	}
	if opts.Target != nil || in.FullPage {
		res.Images, err = r.Tab.Tiles(ctx, opts)
		return err
	}
	image, err := r.Tab.Screenshot(ctx, opts)
	if err == nil {
		res.Images = []*screenshot.Image{image}
	}
	return err
}

// Zoom is a Screenshot of a region, for models that are trained to go on giving
// pixels of the viewport afterwards, and so need not be asked. It is not listed.
type Zoom struct {
	// Region is left, top, right and bottom, in pixels of the viewport screenshot.
	Region [4]float64
	Budget screenshot.Budget
}

func (in Zoom) check() error { return Screenshot{Region: in.Region[:]}.check() }

func (in Zoom) run(ctx context.Context, r *Request, res *Result) error {
	return Screenshot{Region: in.Region[:], Budget: in.Budget}.take(ctx, r, res)
}
