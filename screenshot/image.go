package screenshot

import (
	"context"

	"github.com/axdrive/axdrive/internal/dom"
)

// Image is a picture of part of a page.
//
// Its viewport coordinates are those that input takes: CSS pixels from the top
// left of what is on screen, also under a pinch. They hold for the scroll
// position that Capture found and left, so a tile can lie outside the viewport.
type Image struct {
	Data          []byte
	MIME          string
	Width, Height int

	// Area is what the image shows, in viewport coordinates.
	Area Rect
	// Scroll is the position of the viewport in the page.
	Scroll Point
	// Marks are the labels that were drawn.
	Marks []string
	// Masked counts the boxes that were painted over.
	Masked int
	// Cut is set on the last image if some of the page or element is in none:
	// Below CSS pixels under it, or Beside CSS pixels to the sides.
	Cut           bool
	Below, Beside float64

	origin origin
}

// origin is the state of the page for which an image's coordinates hold.
type origin struct {
	doc   *dom.Doc
	view  view
	panes [][3]float64
}

// ToViewport maps a position in the image to viewport coordinates.
func (m *Image) ToViewport(x, y float64) Point {
	return Point{X: m.Area.X + x*m.Area.Width/float64(m.Width), Y: m.Area.Y + y*m.Area.Height/float64(m.Height)}
}

// ToPage maps a position in the image to CSS pixels from the page's origin.
func (m *Image) ToPage(x, y float64) Point {
	p := m.ToViewport(x, y)
	return Point{X: p.X + m.Scroll.X, Y: p.Y + m.Scroll.Y}
}

// FromViewport maps viewport coordinates to a position in the image.
func (m *Image) FromViewport(p Point) (x, y float64) {
	return (p.X - m.Area.X) * float64(m.Width) / m.Area.Width, (p.Y - m.Area.Y) * float64(m.Height) / m.Area.Height
}

// Moved reports whether ToViewport is out of date: the page or one of its main
// panes has scrolled, or the tab has been zoomed, resized or navigated.
func (m *Image) Moved(ctx context.Context) (bool, error) {
	doc := m.origin.doc
	if doc == nil {
		return true, nil
	}
	ctx, cancel := bounded(ctx)
	defer cancel()
	panes := doc.Send("panesMoved", m.origin.panes)
	now, err := m.origin.view.askAgain(doc)(ctx)
	var moved bool
	if err == nil {
		err = panes.Wait(ctx, &moved)
	}
	if dom.Gone(err) {
		return true, nil
	}
	return moved || now != m.origin.view, err
}
