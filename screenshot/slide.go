package screenshot

import (
	"image"
	"image/color"
	"image/draw"
	"math"
	"strconv"
)

// A slide is a frame as it is shown: the picture, a progress bar and a caption.
const (
	narrowestGIF   = 320
	progressHeight = 4
	captionHeight  = 42
)

var (
	captionColour = color.RGBA{22, 25, 31, 255}
	trackColour   = color.RGBA{58, 64, 77, 255}
	accentColour  = color.RGBA{255, 106, 61, 255}
)

func slideBounds(picture image.Point, width int) image.Rectangle {
	size := shrunk(picture, image.Pt(width, 2*width))
	return image.Rect(0, 0, max(size.X, narrowestGIF), size.Y+progressHeight+captionHeight)
}

// shrunk returns a size, made smaller if it does not fit in room.
func shrunk(size, room image.Point) image.Point {
	scale := min(1, float64(room.X)/float64(size.X), float64(room.Y)/float64(size.Y))
	return image.Pt(max(1, int(math.Round(float64(size.X)*scale))), max(1, int(math.Round(float64(size.Y)*scale))))
}

func drawSlide(bounds image.Rectangle, picture image.Image, frame Frame, number int) *image.RGBA {
	slide := image.NewRGBA(bounds)
	fill(slide, bounds, captionColour)
	room := image.Pt(bounds.Dx(), bounds.Dy()-progressHeight-captionHeight)
	size := shrunk(picture.Bounds().Size(), room)
	place := image.Rectangle{Max: size}.Add(room.Sub(size).Div(2))
	draw.Draw(slide, place, resized(picture, size.X, size.Y), image.Point{}, draw.Over)

	fitted := Image{Width: size.X, Height: size.Y, Area: frame.Image.Area}
	if isEmpty(fitted.Area) {
		fitted.Area = Rect{Width: float64(picture.Bounds().Dx()), Height: float64(picture.Bounds().Dy())}
	}
	locate := func(points ...Point) (located []Point) {
		for _, p := range points {
			if x, y := fitted.FromViewport(p); math.Hypot(x, y) < 1e6 { // which a NaN is not
				located = append(located, Point{X: x + float64(place.Min.X), Y: y + float64(place.Min.Y)})
			}
		}
		return located
	}
	stage, _ := slide.SubImage(place).(*image.RGBA)
	drawDrag(stage, locate(frame.Drag...))
	if frame.Click != nil {
		for _, p := range locate(*frame.Click) {
			drawClick(stage, p)
		}
	}
	drawCaption(slide, image.Rect(0, bounds.Max.Y-captionHeight, bounds.Max.X, bounds.Max.Y), number, frame.Caption)
	return slide
}

// drawClick leaves the middle clear enough to read what was clicked.
func drawClick(canvas *image.RGBA, at Point) {
	glow := color.NRGBA{accentColour.R, accentColour.G, accentColour.B, 56}
	stroke(canvas, at, at, 54, glow)
	ring(canvas, at, 17, 6, white)
	ring(canvas, at, 17, 3.5, accentColour)
	stroke(canvas, at, at, 7, white)
	stroke(canvas, at, at, 5, accentColour)
}

func drawDrag(canvas *image.RGBA, path []Point) {
	if len(path) < 2 {
		return
	}
	// The head points along the last stretch that is long enough to have a direction.
	tip, tail := path[len(path)-1], path[0]
	for _, p := range path {
		if math.Hypot(tip.X-p.X, tip.Y-p.Y) > 12 {
			tail = p
		}
	}
	back := math.Atan2(tail.Y-tip.Y, tail.X-tip.X)
	// A white edge keeps the line apart from any page.
	for _, layer := range []struct {
		width  float64
		colour color.RGBA
	}{{7, white}, {4, accentColour}} {
		stroke(canvas, path[0], path[0], layer.width+10, layer.colour)
		for i := range path[1:] {
			stroke(canvas, path[i], path[i+1], layer.width, layer.colour)
		}
		for _, angle := range []float64{back - .55, back + .55} {
			stroke(canvas, tip, Point{X: tip.X + 16*math.Cos(angle), Y: tip.Y + 16*math.Sin(angle)}, layer.width, layer.colour)
		}
	}
}

func drawCaption(canvas *image.RGBA, bar image.Rectangle, number int, caption string) {
	const margin, badgeHeight = 14, 22
	small, large := newPen(13), newPen(16)
	digits := strconv.Itoa(number)
	badge := image.Rect(0, 0, max(badgeHeight, small.width(digits)+12), badgeHeight).Add(image.Pt(margin, bar.Min.Y+(bar.Dy()-badgeHeight)/2))
	fillRounded(canvas, badge, badgeHeight/2, trackColour)
	small.write(canvas, badge.Add(image.Pt((badge.Dx()-small.width(digits))/2, 0)), digits, white)
	bar.Min.X = badge.Max.X + 10
	large.write(canvas, bar, large.fit(caption, bar.Dx()-margin), white)
}

func drawProgress(slide *image.Paletted, done float64) {
	bottom := slide.Rect.Max.Y - captionHeight
	for y := bottom - progressHeight; y < bottom; y++ {
		for x := range slide.Rect.Dx() {
			index := uint8(trackIndex)
			if float64(x) < done*float64(slide.Rect.Dx()) {
				index = accentIndex
			}
			slide.SetColorIndex(x, y, index)
		}
	}
}
