package screenshot

import (
	"bytes"
	"image"
	"image/color"
	"math"
	"testing"

	"github.com/chromedp/cdproto/runtime"

	"github.com/axdrive/axdrive/cdp"
	"github.com/axdrive/axdrive/internal/chrometest"
	"github.com/axdrive/axdrive/internal/dom"
)

func TestMain(m *testing.M) { chrometest.Main(m) }

var (
	magenta = color.RGBA{255, 0, 255, 255}
	lime    = color.RGBA{0, 255, 0, 255}
	cyan    = color.RGBA{0, 255, 255, 255}
)

func captureAll(t *testing.T, p *cdp.Page, opts *Options) []*Image {
	t.Helper()
	images, err := Capture(chrometest.Context(t), p, opts)
	chrometest.Must(t, err)
	return images
}

func captureOne(t *testing.T, p *cdp.Page, opts *Options) *Image {
	t.Helper()
	images := captureAll(t, p, opts)
	if len(images) != 1 {
		t.Fatalf("got %d images, want one", len(images))
	}
	return images[0]
}

func decode(t *testing.T, img *Image) *image.RGBA {
	t.Helper()
	picture, format, err := image.Decode(bytes.NewReader(img.Data))
	chrometest.Must(t, err)
	if size := picture.Bounds().Size(); size != image.Pt(img.Width, img.Height) || img.MIME != "image/"+format {
		t.Fatalf("a %s of %v is called an %s of %dx%d", format, size, img.MIME, img.Width, img.Height)
	}
	return resized(picture, img.Width, img.Height)
}

// find returns the bounds of the pixels that are close to a colour.
func find(picture *image.RGBA, c color.RGBA) (bounds image.Rectangle) {
	want := rgb{int32(c.R), int32(c.G), int32(c.B)}
	for i := range len(picture.Pix) / 4 {
		if picture.Pix[4*i+1]^c.G < 64 && rgbAt(picture.Pix, i).distance(want) < 3600 {
			x, y := i%picture.Rect.Dx(), i/picture.Rect.Dx()
			bounds = bounds.Union(image.Rect(x, y, x+1, y+1))
		}
	}
	return bounds
}

func centre(box image.Rectangle) (x, y float64) {
	return float64(box.Min.X+box.Max.X) / 2, float64(box.Min.Y+box.Max.Y) / 2
}

func near(p Point, x, y float64) bool { return math.Hypot(p.X-x, p.Y-y) <= 2 }

// element finds an element in the last frame that has one to match.
func element(t *testing.T, p *cdp.Page, selector string) (found dom.Element) {
	t.Helper()
	ctx := chrometest.Context(t)
	for _, frame := range p.Frames() {
		d, err := dom.Open(ctx, p, frame.ID)
		chrometest.Must(t, err)
		object, err := d.Object(ctx, "document")
		chrometest.Must(t, err)
		if id := query(t, d, object, selector); id != 0 {
			found = dom.Element{Doc: d, ID: id}
		}
	}
	if found.Doc == nil {
		t.Fatalf("nothing matches %s", selector)
	}
	return found
}

func query(t *testing.T, d *dom.Doc, document runtime.RemoteObjectID, selector string) (id int) {
	ctx := chrometest.Context(t)
	arguments, err := dom.Arguments([]any{selector})
	chrometest.Must(t, err)
	got, err := cdp.Call(ctx, d.Frame.Session, runtime.CallFunctionOn, runtime.CallFunctionOnParams{
		FunctionDeclaration: "function(s){return this.querySelector(s)}", ObjectID: document, Arguments: arguments,
	})
	chrometest.Must(t, err)
	if got.Result.ObjectID != "" {
		chrometest.Must(t, d.Call(ctx, &id, "identify", got.Result.ObjectID))
	}
	return id
}
