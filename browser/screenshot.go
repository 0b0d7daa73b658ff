package browser

import (
	"cmp"
	"context"

	"github.com/axdrive/axdrive/a11y"
	"github.com/axdrive/axdrive/cdp"
	"github.com/axdrive/axdrive/screenshot"
)

// ScreenshotOptions choose what to capture. nil is the viewport, as a JPEG
// within the Browser's budget. Set at most one of Target, Region and FullPage.
type ScreenshotOptions struct {
	Target Target
	// Region is a part of the viewport in CSS pixels, zoomed up to the budget.
	Region   *screenshot.Rect
	FullPage bool
	// Marks draws a numbered box on each control. The numbers are those of the refs.
	Marks bool

	Format   screenshot.Format
	Quality  int
	MaxBytes int
	MaxTiles int // for Tiles; 10 by default
	Budget   screenshot.Budget
	// ShowSecrets leaves secret fields unpainted.
	ShowSecrets bool
	// HideExtensions leaves out what browser extensions have added to the page.
	HideExtensions bool
}

// Screenshot takes one image within the token budget, with secrets painted over.
// Of something taller than a screen it takes the top, and sets Image.Cut; see Tiles.
func (t *Tab) Screenshot(ctx context.Context, opts *ScreenshotOptions) (*screenshot.Image, error) {
	return read(ctx, t, "screenshot", func(ctx context.Context, _ *cdp.Page) (*screenshot.Image, error) {
		images, err := t.capture(ctx, cmp.Or(opts, &ScreenshotOptions{}), 1)
		if err != nil {
			return nil, err
		}
		return images[0], nil
	})
}

// Tiles is Screenshot for a tall page or element, which comes as readable images
// from top to bottom, each within the budget.
func (t *Tab) Tiles(ctx context.Context, opts *ScreenshotOptions) ([]*screenshot.Image, error) {
	opts = cmp.Or(opts, &ScreenshotOptions{FullPage: true})
	return do(ctx, t, call{name: "screenshot", readOnly: true, timeout: navigationTimeout}, func(ctx context.Context, _ *Step) ([]*screenshot.Image, error) {
		return lookAt(ctx, t, func(ctx context.Context, _ *cdp.Page) ([]*screenshot.Image, error) {
			return t.capture(ctx, opts, opts.MaxTiles)
		})
	})
}

// Scale returns how many pixels of a viewport screenshot make one CSS pixel.
func (t *Tab) Scale(ctx context.Context) (float64, error) {
	return read(ctx, t, "scale", func(ctx context.Context, p *cdp.Page) (float64, error) {
		return screenshot.Scale(ctx, p, t.browser.opts.Budget)
	})
}

func (t *Tab) capture(ctx context.Context, o *ScreenshotOptions, tiles int) ([]*screenshot.Image, error) {
	opts := screenshot.Options{
		Region: o.Region, FullPage: o.FullPage, MaxTiles: tiles, Format: o.Format, Quality: o.Quality, MaxBytes: o.MaxBytes,
		Budget: cmp.Or(o.Budget, t.browser.opts.Budget), ShowSecrets: o.ShowSecrets, HideExtensions: o.HideExtensions,
	}
	if o.Target != nil {
		node, err := t.find(ctx, o.Target, nil, newRetrier(ctx))
		if err != nil {
			return nil, err
		}
		opts.Element = node.Element()
	}
	if o.Marks {
		var err error
		if opts.Marks, err = t.marks(ctx, o.FullPage || o.Target != nil); err != nil {
			return nil, err
		}
	}
	return screenshot.Capture(ctx, t.page, &opts)
}

// marks labels the controls in the viewport, or in the whole page.
func (t *Tab) marks(ctx context.Context, whole bool) ([]screenshot.Mark, error) {
	filter := a11y.Viewport
	if whole {
		filter = a11y.All
	}
	snap, err := a11y.Take(ctx, t.page, &a11y.Options{Filter: filter, Depth: 1000, MaxChars: 10_000_000})
	if err != nil {
		return nil, err
	}
	var marks []screenshot.Mark
	for node := range snap.All() {
		if node.Ref != "" && node.Interactive {
			marks = append(marks, screenshot.Mark{Label: node.Ref[len("ref_"):], Element: node.Element()})
		}
	}
	return marks, nil
}
