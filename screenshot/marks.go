package screenshot

import (
	"cmp"
	"image"
	"image/color"
	"slices"
)

var (
	maskColour = color.RGBA{71, 78, 92, 255}
	// markColours all carry white text, and show on light and dark pages.
	markColours = []color.RGBA{
		{217, 38, 74, 255}, {31, 105, 235, 255}, {13, 135, 72, 255}, {146, 62, 226, 255}, {200, 84, 0, 255}, {0, 128, 148, 255},
	}
)

// paintMasks paints over boxes, and says on each why, so that it is not taken for
// part of the page. It returns how many there are, less those within another.
func paintMasks(canvas *image.RGBA, boxes []image.Rectangle) int {
	slices.SortStableFunc(boxes, func(a, b image.Rectangle) int { return cmp.Compare(pixelsIn(b), pixelsIn(a)) })
	var painted []image.Rectangle
	p := newPen(12)
	const word = "redacted"
	for _, box := range boxes {
		if slices.ContainsFunc(painted, box.In) {
			continue
		}
		painted = append(painted, box)
		fill(canvas, box, maskColour)
		if spare := box.Dx() - p.width(word); spare >= 4 && box.Dy() >= 13 {
			p.write(canvas, box.Add(image.Pt(spare/2, 0)), word, white)
		}
	}
	return len(painted)
}

func pixelsIn(box image.Rectangle) int { return box.Dx() * box.Dy() }

const (
	tagHeight  = 16
	tagPadding = 3
)

// label is a mark in pixels: a box, and a tag with the text.
type label struct {
	text     string
	box, tag image.Rectangle
}

func paintMarks(canvas *image.RGBA, labels []label) {
	p := newPen(13)
	for i := range labels {
		l := &labels[i]
		l.text = p.fit(l.text, 160)
		l.box = l.box.Inset(-2).Intersect(canvas.Rect)
		l.tag = image.Rect(0, 0, p.width(l.text)+2*tagPadding, tagHeight)
	}
	placeTags(labels, canvas.Rect)
	colour := func(i int) color.RGBA { return markColours[i%len(markColours)] }
	for i, l := range labels {
		outline(canvas, l.box, 2, colour(i))
		if !l.tag.Inset(-1).Overlaps(l.box) {
			from := l.tag.Min.Add(l.tag.Max).Div(2)
			to := Point{X: float64(max(l.box.Min.X, min(from.X, l.box.Max.X))), Y: float64(max(l.box.Min.Y, min(from.Y, l.box.Max.Y)))}
			stroke(canvas, Point{X: float64(from.X), Y: float64(from.Y)}, to, 1.5, colour(i))
		}
	}
	for i, l := range labels {
		fillRounded(canvas, l.tag, 3, colour(i))
		p.write(canvas, l.tag.Add(image.Pt(tagPadding, 0)), l.text, white)
	}
}

// placeTags moves each tag to its box. No tag overlaps another while the image
// has room, and as little as may be of the small boxes is covered.
func placeTags(labels []label, bounds image.Rectangle) {
	// Small boxes have the fewest good places, so they choose first.
	order := make([]*label, len(labels))
	for i := range labels {
		order[i] = &labels[i]
	}
	slices.SortStableFunc(order, func(a, b *label) int { return cmp.Compare(pixelsIn(a.box), pixelsIn(b.box)) })
	taken := image.NewAlpha(bounds)
	for _, l := range order {
		l.tag = freeSpot(l, labels, taken)
		for y := l.tag.Min.Y; y < l.tag.Max.Y; y++ {
			for x := l.tag.Min.X; x < l.tag.Max.X; x++ {
				taken.SetAlpha(x, y, color.Alpha{255})
			}
		}
	}
}

// freeSpot tries the corners and sides of a box, and then ever wider rings around it.
func freeSpot(l *label, all []label, taken *image.Alpha) image.Rectangle {
	bounds, w, h := taken.Rect, l.tag.Dx(), l.tag.Dy()
	at := func(x, y int) image.Rectangle {
		return l.tag.Add(image.Pt(max(0, min(x, bounds.Max.X-w)), max(0, min(y, bounds.Max.Y-h))))
	}
	b := l.box
	middle := (b.Min.Y + b.Max.Y - h) / 2
	spots := []image.Rectangle{
		at(b.Min.X, b.Min.Y-h+2), at(b.Max.X-w, b.Min.Y-h+2), at(b.Min.X-w+2, middle), at(b.Max.X-2, middle),
		at(b.Min.X, b.Max.Y-2), at(b.Max.X-w, b.Max.Y-2), at(b.Max.X-w, b.Min.Y), at(b.Max.X-w-4, b.Min.Y), at(b.Min.X, b.Min.Y),
	}
	if b.Dy() > 4*h { // a tag within a large box hides little, and cannot be taken for a neighbour's
		spots = slices.Insert(spots, 0, at(b.Min.X, b.Min.Y))
	} else if b.Dx() > 5*w { // above a wide field is its caption
		spots[0], spots[1] = spots[1], spots[0]
	}
	fallback := spots[0]
	for reach := h; ; reach += h {
		best, least := fallback, -1
		for _, spot := range spots {
			if !isFree(taken, spot) {
				continue
			}
			if cost := hiddenBy(spot, l.box, all); least < 0 || cost < least {
				best, least = spot, cost
			}
		}
		if least >= 0 || reach > max(bounds.Dx(), bounds.Dy()) {
			return best
		}
		spots = spots[:0]
		left, top, right, bottom := b.Min.X-w-reach, b.Min.Y-h-reach, b.Max.X+reach, b.Max.Y+reach
		for x := max(left, 0); x <= min(right, bounds.Max.X); x += h {
			spots = append(spots, at(x, top), at(x, bottom))
		}
		for y := max(top, 0); y <= min(bottom, bounds.Max.Y); y += h {
			spots = append(spots, at(left, y), at(right, y))
		}
	}
}

// isFree looks along a spot's top and bottom only, since all tags have one height.
func isFree(taken *image.Alpha, spot image.Rectangle) bool {
	for x := spot.Min.X; x < spot.Max.X; x++ {
		if taken.AlphaAt(x, spot.Min.Y).A != 0 || taken.AlphaAt(x, spot.Max.Y-1).A != 0 {
			return false
		}
	}
	return true
}

// hiddenBy counts the pixels of small boxes that a spot would cover. Those of
// another box count more, since the tag would seem to be its own.
func hiddenBy(spot, own image.Rectangle, all []label) (pixels int) {
	for _, l := range all {
		covered := pixelsIn(spot.Intersect(l.box.Inset(3)))
		switch {
		case l.box.Dy() > 4*tagHeight:
		case l.box == own:
			pixels += covered
		default:
			pixels += 4 * covered
		}
	}
	return pixels
}
