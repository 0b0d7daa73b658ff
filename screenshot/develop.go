package screenshot

import (
	"bytes"
	"fmt"
	"image"
	"image/draw"
	"image/jpeg"
	"image/png"
	"math"

	"github.com/disintegration/imaging"
)

const (
	lowestQuality = 40 // below it, a smaller image is easier to read
	smallestEdge  = 64
)

// develop finishes the picture in m.Data. It is decoded only if something has to change.
func (m *Image) develop(opts *Options, masks []Rect, marks []markBox) error {
	size, format, err := image.DecodeConfig(bytes.NewReader(m.Data))
	if err != nil {
		return fmt.Errorf("reading Chrome's screenshot: %w", err)
	}
	m.MIME = "image/" + string(opts.Format)
	m.Width, m.Height = opts.Budget.Fit(size.Width, size.Height)
	fits := m.Width == size.Width && m.Height == size.Height
	if fits && Format(format) == opts.Format && len(m.Data) <= opts.MaxBytes && len(masks)+len(marks) == 0 {
		return nil
	}
	picture, _, err := image.Decode(bytes.NewReader(m.Data))
	if err != nil {
		return fmt.Errorf("reading Chrome's screenshot: %w", err)
	}
	canvas := resized(picture, m.Width, m.Height)
	m.Masked = paintMasks(canvas, m.pixelBoxes(masks))
	labels := make([]label, len(marks))
	for i, mark := range marks {
		labels[i] = label{text: opts.Marks[mark.index].Label, box: m.pixelBox(mark.box)}
		m.Marks = append(m.Marks, labels[i].text)
	}
	paintMarks(canvas, labels)
	return m.encode(canvas, opts)
}

// pixelBox returns the pixels that a box in viewport coordinates touches.
func (m *Image) pixelBox(r Rect) image.Rectangle {
	r = overlap(r, m.Area)
	x0, y0 := m.FromViewport(Point{X: r.X, Y: r.Y})
	x1, y1 := m.FromViewport(Point{X: r.X + r.Width, Y: r.Y + r.Height})
	return image.Rect(int(x0), int(y0), int(math.Ceil(x1)), int(math.Ceil(y1))).Intersect(image.Rect(0, 0, m.Width, m.Height))
}

func (m *Image) pixelBoxes(masks []Rect) []image.Rectangle {
	boxes := make([]image.Rectangle, len(masks))
	for i, mask := range masks {
		boxes[i] = m.pixelBox(grow(mask, 1.5, 1.5)) // glyphs overhang their boxes
	}
	return boxes
}

// resized returns a picture at a size as an RGBA, which may be the picture itself.
func resized(picture image.Image, width, height int) *image.RGBA {
	if picture.Bounds().Size() != image.Pt(width, height) {
		picture = imaging.Resize(picture, width, height, imaging.CatmullRom)
	}
	if canvas, ok := picture.(*image.RGBA); ok {
		return canvas
	}
	canvas := image.NewRGBA(image.Rect(0, 0, width, height))
	draw.Draw(canvas, canvas.Rect, picture, picture.Bounds().Min, draw.Src)
	return canvas
}

// encode gives up quality, and then size, until the image is within its cap.
func (m *Image) encode(canvas *image.RGBA, opts *Options) error {
	for picture, quality := canvas, opts.Quality; ; {
		var out bytes.Buffer
		var err error
		if opts.Format == PNG {
			err = (&png.Encoder{CompressionLevel: png.BestSpeed}).Encode(&out, picture)
		} else {
			err = jpeg.Encode(&out, picture, &jpeg.Options{Quality: quality})
		}
		m.Data = out.Bytes()
		switch {
		case err != nil || out.Len() <= opts.MaxBytes:
			return err
		case opts.Format == JPEG && quality > lowestQuality:
			quality = max(lowestQuality, quality-25)
		case max(m.Width, m.Height) <= smallestEdge:
			return fmt.Errorf("no readable image fits in %d bytes; allow more", opts.MaxBytes)
		default:
			factor := max(.3, .95*math.Sqrt(float64(opts.MaxBytes)/float64(out.Len())))
			m.Width, m.Height = max(1, int(float64(m.Width)*factor)), max(1, int(float64(m.Height)*factor))
			picture = resized(canvas, m.Width, m.Height)
		}
	}
}
