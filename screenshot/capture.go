package screenshot

import (
	"bytes"
	"context"
	"errors"
	"image"
	_ "image/jpeg" // for DecodeConfig
	"math"

	"github.com/chromedp/cdproto/page"

	"github.com/axdrive/axdrive/cdp"
	"github.com/axdrive/axdrive/internal/dom"
)

// Point is a position in CSS pixels.
type Point struct{ X, Y float64 }

// Rect is a rectangle in CSS pixels.
type Rect struct{ X, Y, Width, Height float64 }

// Format is an image encoding.
type Format string

// The formats.
const (
	JPEG Format = "jpeg"
	PNG  Format = "png"
)

// Mark is a labelled box around an element.
type Mark struct {
	Label   string
	Element dom.Element
}

// Options say what to capture.
type Options struct {
	Element        dom.Element
	Region         *Rect
	FullPage       bool
	Format         Format
	Quality        int
	MaxBytes       int
	Budget         Budget
	Marks          []Mark
	ShowSecrets    bool
	HideExtensions bool
}

// Image is a picture of part of a page.
type Image struct {
	Data          []byte
	MIME          string
	Width, Height int
	Area          Rect
	Scroll        Point
	Cut           bool

	page *cdp.Page
}

// ToViewport maps a pixel of the image to CSS pixels of the viewport.
func (m *Image) ToViewport(x, y float64) Point {
	return Point{X: m.Area.X + x*m.Area.Width/float64(m.Width), Y: m.Area.Y + y*m.Area.Height/float64(m.Height)}
}

// ToPage maps a pixel of the image to CSS pixels of the document.
func (m *Image) ToPage(x, y float64) Point {
	p := m.ToViewport(x, y)
	return Point{X: p.X + m.Scroll.X, Y: p.Y + m.Scroll.Y}
}

// Moved reports whether the page has scrolled since the image was taken.
func (m *Image) Moved(ctx context.Context) (bool, error) {
	now, err := look(ctx, m.page)
	return now.Scroll != m.Scroll, err
}

type view struct {
	Width, Height, Ratio float64
	Scroll               Point
}

func look(ctx context.Context, p *cdp.Page) (v view, err error) {
	d, err := dom.Main(ctx, p)
	if err != nil {
		return v, err
	}
	err = d.Call(ctx, &v, "captureView")
	return v, err
}

// Scale returns the image pixels per CSS pixel that a viewport capture would have now.
func Scale(ctx context.Context, p *cdp.Page, b Budget) (float64, error) {
	v, err := look(ctx, p)
	w, _ := b.Fit(int(math.Round(v.Width*v.Ratio)), int(math.Round(v.Height*v.Ratio)))
	return float64(w) / v.Width, err
}

// Capture takes a picture of the page.
func Capture(ctx context.Context, p *cdp.Page, opts *Options) ([]*Image, error) {
	if opts == nil {
		opts = &Options{}
	}
	if opts.FullPage || opts.Region != nil || opts.Element.Doc != nil || opts.Marks != nil {
		return nil, errors.ErrUnsupported
	}
	if err := opts.Budget.check(); err != nil {
		return nil, err
	}
	defer p.Wake()()
	v, err := look(ctx, p)
	if err != nil {
		return nil, err
	}
	w, _ := opts.Budget.Fit(int(math.Round(v.Width*v.Ratio)), int(math.Round(v.Height*v.Ratio)))
	params := page.CaptureScreenshotParams{Format: page.CaptureScreenshotFormatJpeg}
	if scale := float64(w) / v.Width / v.Ratio; scale < 1 {
		params.Clip = &page.Viewport{X: v.Scroll.X, Y: v.Scroll.Y, Width: v.Width, Height: v.Height, Scale: scale}
	}
	got, err := cdp.Call(ctx, p.Session, page.CaptureScreenshot, params)
	if err != nil {
		return nil, err
	}
	size, _, err := image.DecodeConfig(bytes.NewReader(got.Data))
	return []*Image{{Data: got.Data, MIME: "image/jpeg", Width: size.Width, Height: size.Height, Area: Rect{Width: v.Width, Height: v.Height}, Scroll: v.Scroll, page: p}}, err
}
