package screenshot

import (
	"image"
	"image/color"
	"image/draw"
	"math"
	"strings"
	"sync"
	"unicode"

	"golang.org/x/image/font"
	"golang.org/x/image/font/gofont/gomedium"
	"golang.org/x/image/font/opentype"
	"golang.org/x/image/math/fixed"
	"golang.org/x/text/unicode/norm"
)

var white = color.RGBA{255, 255, 255, 255}

func fill(canvas *image.RGBA, box image.Rectangle, c color.Color) {
	draw.Draw(canvas, box, image.NewUniform(c), image.Point{}, draw.Over)
}

// outline draws a line of a width along the inside of a box.
func outline(canvas *image.RGBA, box image.Rectangle, width int, c color.Color) {
	in := box.Inset(width)
	fill(canvas, image.Rect(box.Min.X, box.Min.Y, box.Max.X, in.Min.Y), c)
	fill(canvas, image.Rect(box.Min.X, in.Max.Y, box.Max.X, box.Max.Y), c)
	fill(canvas, image.Rect(box.Min.X, in.Min.Y, in.Min.X, in.Max.Y), c)
	fill(canvas, image.Rect(in.Max.X, in.Min.Y, box.Max.X, in.Max.Y), c)
}

// shade paints, with a smooth edge, the pixels of a box whose distance from a shape is negative.
func shade(canvas *image.RGBA, box image.Rectangle, c color.Color, distance func(x, y float64) float64) {
	box = box.Intersect(canvas.Rect)
	mask := image.NewAlpha(box)
	for y := box.Min.Y; y < box.Max.Y; y++ {
		for x := box.Min.X; x < box.Max.X; x++ {
			mask.SetAlpha(x, y, color.Alpha{uint8(255 * max(0, min(1, .5-distance(float64(x)+.5, float64(y)+.5))))})
		}
	}
	draw.DrawMask(canvas, box, image.NewUniform(c), image.Point{}, mask, box.Min, draw.Over)
}

func fillRounded(canvas *image.RGBA, box image.Rectangle, radius int, c color.Color) {
	core := box.Inset(radius)
	shade(canvas, box, c, func(x, y float64) float64 {
		dx, dy := max(float64(core.Min.X)-x, x-float64(core.Max.X), 0), max(float64(core.Min.Y)-y, y-float64(core.Max.Y), 0)
		return math.Hypot(dx, dy) - float64(radius)
	})
}

// around returns the pixels within a distance of the box that two points span.
func around(a, b Point, reach float64) image.Rectangle {
	return image.Rect(int(a.X), int(a.Y), int(b.X), int(b.Y)).Inset(-int(reach) - 2)
}

// stroke draws a line with round ends, or a disc if they are the same.
func stroke(canvas *image.RGBA, a, b Point, width float64, c color.Color) {
	dx, dy := b.X-a.X, b.Y-a.Y
	shade(canvas, around(a, b, width), c, func(x, y float64) float64 {
		along := max(0, min(1, ((x-a.X)*dx+(y-a.Y)*dy)/max(dx*dx+dy*dy, 1e-9)))
		return math.Hypot(x-a.X-along*dx, y-a.Y-along*dy) - width/2
	})
}

func ring(canvas *image.RGBA, centre Point, radius, width float64, c color.Color) {
	shade(canvas, around(centre, centre, radius+width), c, func(x, y float64) float64 {
		return math.Abs(math.Hypot(x-centre.X, y-centre.Y)-radius) - width/2
	})
}

var typeface = sync.OnceValue(func() *opentype.Font {
	parsed, _ := opentype.Parse(gomedium.TTF) // the font is embedded, and sound
	return parsed
})

// pen writes one line of text at one size. It is not safe for concurrent use.
type pen struct{ face font.Face }

func newPen(size float64) pen {
	face, _ := opentype.NewFace(typeface(), &opentype.FaceOptions{Size: size, DPI: 72, Hinting: font.HintingFull}) // it never fails
	return pen{face}
}

func (p pen) width(text string) int { return font.MeasureString(p.face, text).Ceil() }

// write starts text at the left of a box, halfway down.
func (p pen) write(canvas *image.RGBA, box image.Rectangle, text string, c color.Color) {
	baseline := (box.Min.Y + box.Max.Y + p.face.Metrics().CapHeight.Round()) / 2
	(&font.Drawer{Dst: canvas, Src: image.NewUniform(c), Face: p.face, Dot: fixed.P(box.Min.X, baseline)}).DrawString(text)
}

// fit returns text as one line that the font can draw within a width. A letter
// that the font lacks loses its accents, and a run of others becomes "[…]".
func (p pen) fit(text string, width int) string {
	const gap, longest = "[…]", 400
	has := func(r rune) bool {
		index, err := typeface().GlyphIndex(nil, r)
		return err == nil && index != 0 && r != unicode.ReplacementChar
	}
	var line []rune
	for _, r := range norm.NFC.String(text) {
		if len(line) >= longest {
			break
		}
		base := []rune(norm.NFKD.String(string(r)))[0]
		switch {
		case unicode.IsSpace(r):
			if len(line) > 0 && line[len(line)-1] != ' ' {
				line = append(line, ' ')
			}
		case unicode.In(r, unicode.Cc, unicode.Cf, unicode.Mn, unicode.Me):
		case has(r):
			line = append(line, r)
		case has(base):
			line = append(line, base)
		default:
			if sofar := strings.TrimRight(string(line), " "); strings.HasSuffix(sofar, gap) {
				line = []rune(sofar)
			} else {
				line = append(line, []rune(gap)...)
			}
		}
	}
	text = strings.TrimRight(string(line), " ")
	for len(line) > 0 && p.width(text) > width {
		line = line[:len(line)-1]
		text = strings.TrimRight(string(line), " ") + "…"
	}
	if p.width(text) > width {
		return ""
	}
	return text
}
