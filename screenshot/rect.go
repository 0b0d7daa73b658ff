package screenshot

import "github.com/axdrive/axdrive/internal/dom"

// Point is a position: X and Y.
type Point = dom.Point

// Rect is a rectangle: X, Y, Width and Height.
type Rect = dom.Rect

// isEmpty is also true of a rectangle with a size that is not a number.
func isEmpty(r Rect) bool { return !(r.Width > 0 && r.Height > 0) }

func overlap(a, b Rect) Rect {
	x, y := max(a.X, b.X), max(a.Y, b.Y)
	return Rect{X: x, Y: y, Width: max(0, min(a.X+a.Width, b.X+b.Width)-x), Height: max(0, min(a.Y+a.Height, b.Y+b.Height)-y)}
}

func hull(a, b Rect) Rect {
	x, y := min(a.X, b.X), min(a.Y, b.Y)
	return Rect{X: x, Y: y, Width: max(a.X+a.Width, b.X+b.Width) - x, Height: max(a.Y+a.Height, b.Y+b.Height) - y}
}

func shift(r Rect, x, y float64) Rect {
	r.X, r.Y = r.X+x, r.Y+y
	return r
}

func grow(r Rect, x, y float64) Rect {
	return Rect{X: r.X - x, Y: r.Y - y, Width: r.Width + 2*x, Height: r.Height + 2*y}
}

// shareOf gives part in fractions of whole.
func shareOf(part, whole Rect) Rect {
	return Rect{
		X: (part.X - whole.X) / whole.Width, Y: (part.Y - whole.Y) / whole.Height,
		Width: part.Width / whole.Width, Height: part.Height / whole.Height,
	}
}
