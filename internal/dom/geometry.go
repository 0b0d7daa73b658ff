package dom

import "context"

// Point is a position in CSS pixels, from the top left of a viewport.
type Point struct {
	X float64 `json:"x"`
	Y float64 `json:"y"`
}

// Rect is a rectangle in CSS pixels, from the top left of a viewport.
type Rect struct {
	X      float64 `json:"x"`
	Y      float64 `json:"y"`
	Width  float64 `json:"width"`
	Height float64 `json:"height"`
}

// Projection maps a frame's viewport to that of a frame around it. It holds the
// six numbers of a CSS matrix().
type Projection [6]float64

// Point maps a point.
func (m Projection) Point(p Point) Point {
	return Point{m[0]*p.X + m[2]*p.Y + m[4], m[1]*p.X + m[3]*p.Y + m[5]}
}

// Rect returns the bounds of a mapped rectangle.
func (m Projection) Rect(r Rect) Rect {
	lo := m.Point(Point{r.X, r.Y})
	hi := lo
	for _, corner := range []Point{{r.X + r.Width, r.Y}, {r.X, r.Y + r.Height}, {r.X + r.Width, r.Y + r.Height}} {
		p := m.Point(corner)
		lo, hi = Point{min(lo.X, p.X), min(lo.Y, p.Y)}, Point{max(hi.X, p.X), max(hi.Y, p.Y)}
	}
	return Rect{lo.X, lo.Y, hi.X - lo.X, hi.Y - lo.Y}
}

// then returns the projection that applies m and then outer.
func (m Projection) then(outer Projection) Projection {
	origin := outer.Point(Point{m[4], m[5]})
	return Projection{
		outer[0]*m[0] + outer[2]*m[1], outer[1]*m[0] + outer[3]*m[1],
		outer[0]*m[2] + outer[2]*m[3], outer[1]*m[2] + outer[3]*m[3],
		origin.X, origin.Y,
	}
}

// back maps a point of the outer viewport into the frame.
func (m Projection) back(p Point) Point {
	x, y, det := p.X-m[4], p.Y-m[5], m[0]*m[3]-m[1]*m[2]
	if det == 0 {
		return Point{}
	}
	return Point{(m[3]*x - m[2]*y) / det, (m[0]*y - m[1]*x) / det}
}

// Projection maps d's viewport to the main frame's, through borders, padding,
// zoom and flat transforms. It costs one round trip, and none for the main frame.
func (d *Doc) Projection(ctx context.Context) (Projection, error) {
	whole := Projection{1, 0, 0, 1, 0, 0}
	owners, err := d.Owners(ctx)
	if err != nil {
		return whole, err
	}
	asked := make([]Pending, len(owners))
	for i, owner := range owners {
		asked[i] = owner.Send("frameProjection")
	}
	for _, answer := range asked {
		var step Projection
		if err := answer.Wait(ctx, &step); err != nil {
			return whole, err
		}
		whole = whole.then(step)
	}
	return whole, nil
}
